"""python -m closecall.nodes.carla.keeper LOG COMMAND...: runs the bridge, again whenever it ends, and ends it gently.

The bridge destroys topics on one thread while another waits on them, which now and then kills it between two runs.
"""

import sys
import time
from pathlib import Path

from rclpy.duration import Duration

from closecall.nodes.external.process import Process
from closecall.ros.link import message_class, ros_node
from closecall.ros.middleware import make_room_for_large_messages
from closecall.signals import stop_on_signals

PAUSE = 1.0  # s between two starts
PATIENCE = 1.5  # s for each half of the last command; `ros2 launch` allows 5 s in all


def keep(log: Path, command: list[str]) -> None:
    print(f"The bridge logs to {log}", flush=True)
    make_room_for_large_messages()
    with stop_on_signals() as stop:
        bridge = Process(command, ".", log)
        while not stop():
            if ending := bridge.how_it_ended():
                print(f"The bridge {ending}; starting it again", flush=True)
                bridge.end()
                time.sleep(PAUSE)
                bridge = Process(command, ".", log)
            time.sleep(0.1)
        _unpause()
        bridge.end()


def _unpause() -> None:
    """A paused bridge hangs when it is shut down, and by then it hears no command."""
    control = message_class("carla_msgs/msg/CarlaControl")
    with ros_node("bridge_keeper", ["--disable-external-lib-logs"]) as node:
        commands, deadline = node.create_publisher(control, "/carla/control", 10), time.monotonic() + PATIENCE
        while not commands.get_subscription_count() and time.monotonic() < deadline:
            time.sleep(0.02)
        commands.publish(control(command=control.PLAY))
        commands.wait_for_all_acked(Duration(seconds=PATIENCE))


if __name__ == "__main__":
    keep(Path(sys.argv[1]), sys.argv[2:])
