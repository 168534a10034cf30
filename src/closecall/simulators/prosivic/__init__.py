"""The client side of Pro-SiVIC: its command channel and its DDS topics. Nothing here needs ROS."""
