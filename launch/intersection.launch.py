"""Drive a ladder of intersection cases: cases:=DIR, and driver.rss:=true or a campaign:=FILE with your planner."""

from pathlib import Path

from closecall.nodes.launching import graph_actions
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(graph_actions(Path(__file__).parents[1] / "config/intersection.yaml"))
