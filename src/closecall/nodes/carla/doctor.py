"""Whether CARLA can be reached, and is the one that the campaign means."""

import importlib.util
import os
import time
from collections.abc import Iterator

from closecall.campaign.settings import Campaign
from closecall.ros.middleware import loopback_environment
from closecall.simulators.base import Finding
from closecall.simulators.carla import Carla

LOOK = 5.0  # s of listening for the bridge


def missing_messages() -> str:
    missing = [name for name in ("carla_msgs", "derived_object_msgs") if not importlib.util.find_spec(name)]
    cure = "source the workspace of carla-ros-bridge, or see docs/carla.md"
    return f"CARLA needs the message package {' and '.join(missing)}: {cure}" if missing else ""


def findings(settings: Carla, campaign: Campaign) -> Iterator[Finding]:
    """It only listens, where the campaign's graph will."""
    missing = missing_messages()
    yield not missing, missing or "carla_msgs and derived_object_msgs are installed"
    if missing or settings.stand_in is True:
        return
    from carla_msgs.msg import CarlaWorldInfo

    from closecall.nodes.carla.bridge import LATCHED
    from closecall.ros.link import Inbox, ros_node

    graph = campaign.graph_settings()
    if graph.discovery == "localhost":
        os.environ.update(loopback_environment())
    if graph.domain is not None:
        os.environ["ROS_DOMAIN_ID"] = str(graph.domain)
    with ros_node("doctor", ["--disable-external-lib-logs"]) as node:
        worlds, deadline = Inbox(node, CarlaWorldInfo, "/carla/world_info", LATCHED), time.monotonic() + LOOK
        while not (world := worlds.take()) and time.monotonic() < deadline:
            time.sleep(0.05)
        where = f"in ROS domain {node.context.get_domain_id()}"
        if world is None:
            yield settings.absent(f"CARLA's bridge is not running {where}")
            return
        fault = settings.wrong_world(world.map_name)
        yield not fault, fault or f"CARLA's bridge is running {where}, on {world.map_name}"
        if not node.count_subscribers("/carla/control"):
            yield False, "the bridge cannot be stepped: start it with synchronous_mode:=True passive:=False"
