# The pedestrians that the detector reports at one tick, in the map frame. Empty means that it sees none.
std_msgs/Header header
uint64 attempt
int32 tick
bool last
# Seconds since the scenario began.
float64 time
Actor ego
Actor[] objects
# The detector's own estimate, in seconds. 4 means that it sees no danger.
float64 time_to_collision
# True while an external stack is not yet ready for the scenario to begin.
bool warming_up
# Wall seconds for which an external stack held this tick. NaN if it did not answer at this tick.
float64 response_time
