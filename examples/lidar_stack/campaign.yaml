# The example stack on a 16-channel lidar, with the reference brakes.
label: example lidar clustering
detector:
  name: external
  topic: pedestrians
  type: geometry_msgs/msg/PoseArray
  latency: 0.1
  command: python cluster_node.py --ros-args -r points:=sensors/lidar/points -p use_sim_time:=true
budget: {runs: 40}
