"""The ROS 2 graph. A node is a thin shell: decode, call a step function, publish."""
