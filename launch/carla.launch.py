"""Run one campaign on a CARLA server, with carla-ros-bridge started for it."""

from pathlib import Path

from closecall.nodes.carla.launching import bridge_actions
from closecall.nodes.launching import graph_actions
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(bridge_actions(graph_actions(Path(__file__).parents[1] / "config/carla.yaml")))
