"""python -m closecall.nodes.carla.keeper LOG COMMAND...: runs the bridge, again if it dies at work, and ends it gently.

The bridge destroys topics on one thread while another waits on them, which now and then kills it between two runs.
"""

import re
import sys
import time
from pathlib import Path

from carla_msgs.msg import CarlaControl, CarlaWorldInfo
from rclpy.duration import Duration
from rclpy.node import Node

from closecall.errors import CannotFinish
from closecall.nodes.carla.bridge import LATCHED
from closecall.nodes.external.process import Process
from closecall.ros.link import Inbox, ros_node
from closecall.ros.middleware import make_room_for_large_messages
from closecall.signals import stop_on_signals

PAUSE = 1.0  # s between two starts
PATIENCE = 1.5  # s for each half of the last command; `ros2 launch` allows 5 s in all


def keep(log: Path, command: list[str]) -> int:
    """A bridge that ends before it has announced its world would only end again, so it is not started again."""
    print(f"The bridge logs to {log}", flush=True)
    make_room_for_large_messages()
    log.touch()
    with stop_on_signals() as stop, ros_node("_bridge_keeper", ["--disable-external-lib-logs"]) as node:
        worlds = Inbox(node, CarlaWorldInfo, "/carla/world_info", LATCHED, raw=True)
        logged_before, bridge, has_run = log.stat().st_size, Process(command, ".", log), False
        while not stop():
            ending = bridge.how_it_ended()
            if worlds.take():
                print("The bridge is running", flush=True)
                has_run = True
            if ending:
                bridge.end()
                if not has_run:
                    cause = _complaint(log, logged_before) or f"it {ending}"
                    print(f"closecall: CARLA's bridge did not start: {cause}", file=sys.stderr)
                    return CannotFinish.exit_status
                print(f"The bridge {ending}; starting it again", flush=True)
                time.sleep(PAUSE)
                logged_before, bridge, has_run = log.stat().st_size, Process(command, ".", log), False
            time.sleep(0.1)
        _unpause(node)
        bridge.end()
    return 0


def _complaint(log: Path, offset: int) -> str:
    """The first error that the bridge has logged. What follows it is often only the trouble of shutting down."""
    printed = re.sub(r"\x1b\[[\d;]*m", "", log.read_bytes()[offset:].decode(errors="replace"))
    found = re.search(r"^\[(?:FATAL|ERROR)\].*?\]: (.+)", printed, re.MULTILINE)
    return found[1].strip() if found else ""


def _unpause(node: Node) -> None:
    """A paused bridge hangs when it is shut down, and by then it hears no command."""
    commands, deadline = node.create_publisher(CarlaControl, "/carla/control", 10), time.monotonic() + PATIENCE
    while not commands.get_subscription_count() and time.monotonic() < deadline:
        time.sleep(0.02)
    commands.publish(CarlaControl(command=CarlaControl.PLAY))
    commands.wait_for_all_acked(Duration(seconds=PATIENCE))


if __name__ == "__main__":
    sys.exit(keep(Path(sys.argv[1]), sys.argv[2:]))
