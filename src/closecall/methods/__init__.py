"""Methods propose points and learn from outcomes. They know numbers only: no ROS, no cars, no files."""
