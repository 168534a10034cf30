# The world at one tick, in the map frame.
std_msgs/Header header
uint64 attempt
# From 0. Negative while an external stack warms up.
int32 tick
# Seconds since the scenario began.
float64 time
bool last
# The command that drove the car to this tick, in m/s^2.
float64 commanded_acceleration
# The car under test comes first.
Actor[] actors
# Samples since the last tick. Empty unless the profile has a sample period.
Sample[] samples
