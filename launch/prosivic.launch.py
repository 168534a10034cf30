"""Run one campaign on Pro-SiVIC, which must be running: simulator.host:=ADDRESS says where."""

from pathlib import Path

from closecall.nodes.launching import graph_actions
from launch import LaunchDescription


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(graph_actions(Path(__file__).parents[1] / "config/prosivic.yaml"))
