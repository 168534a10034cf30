"""Includes the bridge's own launch file, with the arguments that the relay needs."""

import shlex
import sys
from pathlib import Path
from typing import Any

from ament_index_python.packages import PackageNotFoundError, get_package_share_directory
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.logging import launch_config

from closecall.errors import BadInput, CannotFinish
from closecall.nodes.launching import flag, launched_campaign
from closecall.scene.clock import TICK
from closecall.simulators.carla import Carla


def bridge_actions(graph: list[Any]) -> list[Any]:
    """Around those of `graph_actions`. The bridge comes last, so that it gets the graph's environment."""
    *arguments, start = graph
    more = {
        "host": ("localhost", "The CARLA server"),
        "port": ("2000", "Its port"),
        "bridge": ("true", "false, if you start the bridge yourself"),
    }
    arguments += [DeclareLaunchArgument(name, default_value=it[0], description=it[1]) for name, it in more.items()]

    def start_both(context: Any) -> list[Any]:
        return [start, *_bridge(context)]

    return [*arguments, OpaqueFunction(function=start_both)]


def _bridge(context: Any) -> list[Any]:
    campaign = launched_campaign(context)
    settings = campaign.simulator
    if not isinstance(settings, Carla):
        raise BadInput(f"this campaign's simulator is {settings.name}: add simulator.name:=carla")
    if settings.stand_in or settings.restart_command or not flag(context, "bridge"):
        return []  # somebody else starts it
    try:
        file = next(Path(get_package_share_directory("carla_ros_bridge")).rglob("carla_ros_bridge.launch.py"))
    except (PackageNotFoundError, StopIteration):
        raise CannotFinish(
            "carla_ros_bridge is not installed: source its workspace, or rehearse with simulator.stand_in:=true"
        ) from None
    arguments = {
        "town": settings.town,
        "timeout": round(settings.startup_timeout),  # its own 2 s do not suffice to load a town
        "passive": False,
        "synchronous_mode": True,
        "fixed_delta_seconds": TICK,
        # A car on autopilot gets no control, and the bridge would wait a second for one at each tick.
        "synchronous_mode_wait_for_vehicle_control_command": campaign.simulator_node() == settings.node,
        "register_all_sensors": False,
    }
    source, pairs = PythonLaunchDescriptionSource(str(file)), [(name, str(it)) for name, it in arguments.items()]
    keeper = shlex.join([sys.executable, "-m", "closecall.nodes.carla.keeper", f"{launch_config.log_dir}/bridge.log"])
    include = IncludeLaunchDescription(source, launch_arguments=pairs)
    return [GroupAction([include], launch_configurations={"launch-prefix": keeper})]
