# What a radar or a camera reports, in the sensor's frame. The stamp is the time of delivery.
std_msgs/Header header
uint64 attempt
int32 tick
# Seconds from measurement to delivery.
float64 age
# The sensor's pose in the map frame at the time of measurement. Metres, radians.
float64 sensor_x
float64 sensor_y
float64 sensor_yaw
# Ids are 0: the sensors do not track. An intersection's planner gets the true cars, in the map frame, with their ids.
Actor[] objects
