"""A stack of two nodes for tests: `eyes` passes the true pedestrians on, and `brakes` acts on them on a timer."""

import argparse
import itertools
import time
from pathlib import Path

import rclpy
from closecall_msgs.msg import GroundTruth, ObjectList
from geometry_msgs.msg import AccelStamped, Pose, PoseArray
from rclpy.executors import ExternalShutdownException
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Bool

parser = argparse.ArgumentParser()
parser.add_argument("role", choices=["eyes", "brakes"])
parser.add_argument("--sleep", type=float, default=0, help="on each frame, as if it waited for a GPU")
parser.add_argument("--every", type=int, default=1, help="it answers only so many ticks apart")
parser.add_argument("--fault", choices=["mute", "events_only", "dies_once", "optional_input", "polls", "latched"])
parser.add_argument("--joins-in-run", type=int, default=-1, help="from then on `eyes` also reads the radar")
options, _ = parser.parse_known_args()
rclpy.init()
node, runs = rclpy.create_node(options.role), itertools.count()


def on_truth(truth):
    car, *walkers = truth.actors
    if truth.tick == 3 and next(runs) == options.joins_in_run:
        node.create_subscription(ObjectList, "sensors/radar/objects", lambda _: None, 10)
    if options.fault == "dies_once" and truth.tick == 5 and not Path("died").exists():
        Path("died").touch()
        raise MemoryError("the GPU is full")
    if truth.tick % options.every or options.fault == "mute" or (options.fault == "events_only" and not walkers):
        return
    time.sleep(options.sleep)
    seen = PoseArray(header=truth.header, poses=[Pose() for _ in walkers])
    for pose, walker in zip(seen.poses, walkers, strict=True):
        pose.position.x = walker.x - car.x
    output.publish(seen)


def on_timer():
    command = AccelStamped()
    command.header.stamp = now = node.get_clock().now().to_msg()
    is_near = any(pose.position.x < 12 for it in latest if now.sec - it.header.stamp.sec < 2 for pose in it.poses)
    command.accel.linear.x = -8.0 * is_near
    output.publish(command)


def on_walkers(message):
    latest[:] = [message]


if options.role == "eyes":
    output = node.create_publisher(PoseArray, "walkers", 10)
    node.create_subscription(GroundTruth, "ground_truth", on_truth, 10)
    if options.fault == "latched":
        kept = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        node.create_publisher(Bool, "override", kept).publish(Bool())
else:
    output, latest = node.create_publisher(AccelStamped, "command", 10), []
    node.create_subscription(PoseArray, "walkers", on_walkers, 10)
    node.create_timer(0.05, on_timer)
    if options.fault == "optional_input":
        node.create_subscription(Bool, "override", print, 10)
try:
    while True:
        rclpy.spin_once(node, timeout_sec=0 if options.fault == "polls" else None)
except (KeyboardInterrupt, ExternalShutdownException):
    rclpy.try_shutdown()
