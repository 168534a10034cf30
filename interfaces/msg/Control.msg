# The command for the tick that follows.
std_msgs/Header header
uint64 attempt
int32 tick
# Along the car's path, in m/s^2. Negative brakes; 0 holds the speed.
float64 acceleration
# As in Detections.
bool warming_up
float64 response_time
