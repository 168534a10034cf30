"""What the ROS engine and the nodes share: the graph as data, its network, its processes and its topics."""
