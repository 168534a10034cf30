# A body standing on the ground, as a box about its centre. Metres, seconds, radians.
uint8 UNKNOWN=0
uint8 CAR=1
uint8 PEDESTRIAN=2

uint32 id
uint8 kind
float64 x
float64 y
float64 yaw
# NaN where the velocity is not measured.
float64 vx
float64 vy
float64 length
float64 width
float64 height
