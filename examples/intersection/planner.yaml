# A planner of your own in the ego's seat.
scene: intersection
cases: ../../config/intersection_ladder
driver:
  name: external
  command: python planner.py
  topic: command
  type: geometry_msgs/msg/AccelStamped
  latency: 0.1
