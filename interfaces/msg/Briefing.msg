# What a driver would know of an intersection case. It has the stamp of the route that goes with it.
std_msgs/Header header
# all_way_stop, open_four_way, t_junction or y_junction.
string rules
# Seconds within which the ego must be through the junction.
float64 horizon
# Whether the ego's approach has one.
bool stop_sign
# The ego's, in m/s and metres.
float64 speed_limit
float64 length
float64 width
# Metres that the ego's centre has come along the route when it arrives at the junction, enters it, and is through.
float64 arrive
float64 enter
float64 exit
# Each vehicle's turn signal: left, straight or right. The index is its object id, and 0 is the ego.
string[] signals
