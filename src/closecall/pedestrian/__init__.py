"""A car on a straight road and one pedestrian."""
