"""Rosbags: written by the recorder, and read with no ROS installed."""
