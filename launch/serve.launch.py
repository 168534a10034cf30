"""Keep the graph up, in the caller's ROS domain, and run a campaign for each goal on run_campaign."""

from pathlib import Path

from closecall.nodes.launching import graph_actions
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(graph_actions(Path(__file__).parents[1] / "config/pedestrian.yaml", serve=True))
