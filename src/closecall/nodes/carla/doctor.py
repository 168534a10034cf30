"""Whether CARLA can be reached, and is the one that the campaign means."""

import importlib.util
import os
import time
from collections.abc import Iterator

from closecall.simulators.base import Finding
from closecall.simulators.carla import Carla

STAND_IN_MAPS = "StandIn/"  # how the stand-in's map names begin
LOOK = 5.0  # s


def missing_messages() -> str:
    missing = [name for name in ("carla_msgs", "derived_object_msgs") if not importlib.util.find_spec(name)]
    cure = "source the workspace of carla-ros-bridge, or see docs/carla.md"
    return f"CARLA needs the message package {' and '.join(missing)}: {cure}" if missing else ""


def wrong_world(settings: Carla, map_name: str) -> str:
    loaded = map_name.rpartition("/")[2]
    if not settings.town.endswith(".xodr") and loaded != settings.town.rpartition("/")[2]:
        return f"CARLA has loaded {loaded}, not {settings.town}: start the bridge with town:={settings.town}"
    return settings.mistaken_identity(map_name.startswith(STAND_IN_MAPS))


def findings(settings: Carla) -> Iterator[Finding]:
    """It only listens, in the caller's ROS domain."""
    missing = missing_messages()
    yield not missing, missing or "carla_msgs and derived_object_msgs are installed"
    if missing or settings.stand_in is True:
        return
    from carla_msgs.msg import CarlaWorldInfo

    from closecall.nodes.carla.bridge import LATCHED
    from closecall.ros.link import Inbox, ros_node

    os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")
    with ros_node("doctor", ["--disable-external-lib-logs"]) as node:
        worlds, deadline = Inbox(node, CarlaWorldInfo, "/carla/world_info", LATCHED), time.monotonic() + LOOK
        while not (world := worlds.take()) and time.monotonic() < deadline:
            time.sleep(0.05)
        where = f"in ROS domain {node.context.get_domain_id()}"
        if world is None:
            later = "; restart_command will start it" if settings.restart_command else ""
            yield bool(later), f"CARLA's bridge is not running {where}{later}"
            return
        fault = wrong_world(settings, world.map_name)
        yield not fault, fault or f"CARLA's bridge is running {where}, on {world.map_name}"
        if not node.count_subscribers("/carla/control"):
            yield False, "the bridge cannot be stepped: start it with synchronous_mode:=True passive:=False"
