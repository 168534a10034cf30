"""Includes the bridge's own launch file, with the arguments that the relay needs."""

import time
from pathlib import Path
from typing import Any

from ament_index_python.packages import PackageNotFoundError, get_package_share_directory
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction, RegisterEventHandler
from launch.event_handlers import OnProcessExit
from launch.launch_description_sources import PythonLaunchDescriptionSource
from rclpy.duration import Duration

from closecall.errors import BadInput, CannotFinish
from closecall.nodes.launching import flag, launched_campaign
from closecall.nodes.link import message_class, ros_node
from closecall.scene.clock import TICK
from closecall.simulators.carla import Carla

PATIENCE = 3.0  # s, for the bridge to take its last command


def bridge_actions(graph: list[Any]) -> list[Any]:
    """Around those of `graph_actions`. The bridge comes last, so that it starts in the graph's network."""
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
    settings = launched_campaign(context).simulator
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
        "synchronous_mode_wait_for_vehicle_control_command": True,
        "register_all_sensors": False,
    }
    source, pairs = PythonLaunchDescriptionSource(str(file)), [(name, str(it)) for name, it in arguments.items()]
    return [
        RegisterEventHandler(OnProcessExit(on_exit=_unpause)),
        IncludeLaunchDescription(source, launch_arguments=pairs),
    ]


def _unpause(event: Any, context: Any) -> None:
    """A paused bridge hangs when it is shut down, and by then it hears no command. So this blocks until it runs."""
    if not event.process_name.startswith("coordinator") or context.is_shutdown:
        return
    control = message_class("carla_msgs/msg/CarlaControl")
    with ros_node("unpause", ["--disable-external-lib-logs"]) as node:
        commands, deadline = node.create_publisher(control, "/carla/control", 10), time.monotonic() + PATIENCE
        while not commands.get_subscription_count() and time.monotonic() < deadline:
            time.sleep(0.02)
        commands.publish(control(command=control.PLAY))
        commands.wait_for_all_acked(Duration(seconds=PATIENCE))
