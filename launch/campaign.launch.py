"""Run one campaign, end the graph with it, and exit with an error if it did not finish cleanly."""

from pathlib import Path

from closecall.nodes.launching import graph_actions
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(graph_actions(Path(__file__).parents[1] / "config/pedestrian.yaml"))
