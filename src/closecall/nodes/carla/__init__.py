"""The relay to CARLA, through carla-ros-bridge in synchronous mode."""
