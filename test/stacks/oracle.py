"""A stack for tests. It reads the ground truth and answers in any supported type, with faults on request.

It does its own conversions, so a sign error in an adapter cannot cancel out.
"""

import argparse
import importlib
import math
import sys
import time

import rclpy
import rclpy.node
from closecall_msgs.msg import GroundTruth
from geometry_msgs.msg import Point, Pose, Quaternion
from rclpy.executors import ExternalShutdownException

FAULTS = ["blind", "phantom", "mute", "wall_time", "exit", "wants_images", "latch", "freeze"]
COMMANDS = ["AccelStamped", "Twist", "TwistStamped", "AckermannDriveStamped", "Control", "CarlaEgoVehicleControl"]
parser = argparse.ArgumentParser()
parser.add_argument("type")
parser.add_argument("--frame", default="map")
parser.add_argument("--sleep", type=float, default=0, help="on each frame with a pedestrian")
parser.add_argument("--timer", type=float, help="publish on a timer with this period")
parser.add_argument("--remember", type=int, default=0, help="frames for which a lost pedestrian is still reported")
parser.add_argument("--fault", choices=FAULTS)
parser.add_argument("--at-speed", type=float, help="the fault shows only at this speed of the car")
parser.add_argument("--unclassified", action="store_true", help="a pedestrian's class is unknown")
parser.add_argument("--by-velocity", action="store_true", help="a Control gives no acceleration")
options, _ = parser.parse_known_args()
package, _, name = options.type.split("/")
messages = importlib.import_module(f"{package}.msg")
LIDAR_X, LIDAR_YAW, BASE_X = 1.0, math.radians(90), -1.3  # as the tests mount them


def pose_of(walker, car):
    x, y, yaw = walker.x, walker.y, walker.yaw
    if options.frame == "base_link":
        x -= car.x + BASE_X
    elif options.frame == "lidar":
        x, y, yaw = y, -(x - car.x - LIDAR_X), yaw - LIDAR_YAW
    elif options.frame == "camera_optical":
        return Pose(position=Point(x=-y, y=0.4, z=x - car.x - 0.5))
    return Pose(position=Point(x=x, y=y), orientation=Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2)))


def add(output, walker, car, is_pedestrian):
    pose, speed = pose_of(walker, car), math.hypot(walker.vx, walker.vy)
    if name == "PoseArray":
        output.poses += [pose] * is_pedestrian
    elif package == "vision_msgs":
        found, result = getattr(messages, name.removesuffix("Array"))(), messages.ObjectHypothesisWithPose()
        result.hypothesis.class_id, result.hypothesis.score = "Person" if is_pedestrian else "car", 0.9
        found.results = [] if options.unclassified and is_pedestrian else [result]
        if name == "Detection3DArray":
            found.bbox.center = pose
        elif pose.position.z > 1:
            scale = 400 / math.tan(math.radians(30)) / pose.position.z
            found.bbox.center.position.x, found.bbox.center.position.y = (
                400 + pose.position.x * scale,
                300 + 0.4 * scale,
            )
            found.bbox.size_y = 1.8 * scale
        output.detections.append(found)
    elif package == "derived_object_msgs":
        found = messages.Object(id=walker.id, detection_level=1, pose=pose, object_classified=True)
        found.classification, found.twist.linear.x, found.twist.linear.y = (
            4 if is_pedestrian else 6,
            walker.vx,
            walker.vy,
        )
        found.object_classified = not (options.unclassified and is_pedestrian)
        found.classification *= found.object_classified
        output.objects.append(found)
    else:
        found = getattr(messages, name.removesuffix("s"))()
        label = (0 if options.unclassified else 7) if is_pedestrian else 1
        found.classification = [messages.ObjectClassification(label=label, probability=0.9)]
        prefix = "initial_" if name == "PredictedObjects" else ""
        getattr(found.kinematics, f"{prefix}pose_with_covariance").pose = pose
        getattr(found.kinematics, f"{prefix}twist_with_covariance").twist.linear.x = speed
        if name == "DetectedObjects":
            found.kinematics.has_twist = True
        else:
            found.object_id.uuid[0] = walker.id
        output.objects.append(found)


def command(output, walkers, car, fault):
    brakes = fault == "phantom" or any(it.x - car.x < 25 and it.vy > 0 and it.y < 0 for it in walkers)
    if brakes and fault == "latch":
        options.fault = "phantom"
    if name == "AccelStamped":
        output.accel.linear.x = -100.0 * brakes
    elif name == "Twist":
        output.linear.x = 0.0 if brakes else car.vx
    elif name == "TwistStamped":
        output.twist.linear.x = 0.0 if brakes else car.vx
    elif name == "AckermannDriveStamped":
        output.drive.speed = 0.0 if brakes else car.vx
    elif name == "Control" and options.by_velocity:
        output.longitudinal.velocity = 0.0 if brakes else car.vx
    elif name == "Control":
        output.longitudinal.acceleration = -100.0 * brakes
    else:
        output.brake = float(brakes)


class Oracle(rclpy.node.Node):
    def __init__(self):
        super().__init__("oracle")
        self.output, self.truth, self.memory = self.create_publisher(getattr(messages, name), "seen", 10), None, []
        self.create_subscription(GroundTruth, "ground_truth", self.on_truth, 10)
        if options.timer:
            self.create_timer(options.timer, lambda: self.truth and self.answer())
        if options.fault == "wants_images":
            self.create_subscription(importlib.import_module("sensor_msgs.msg").Image, "image", print, 1)

    def on_truth(self, truth):
        if options.fault != "freeze" or self.truth is None or self.truth.tick < 8:
            self.truth = truth
        if not options.timer:
            self.answer()

    def answer(self):
        car, *walkers = self.truth.actors
        is_due = options.at_speed is None or (options.at_speed == car.vx and self.truth.tick > 3)
        fault = options.fault if is_due else None
        if fault == "exit":
            sys.exit("out of memory")
        if fault in ("mute", "wants_images"):
            return
        time.sleep(options.sleep * len(walkers))
        self.memory = walkers * options.remember if walkers else self.memory[1:]
        walkers = [] if fault == "blind" else walkers or self.memory[:1]
        output = getattr(messages, name)()
        if name == "Control":
            output.stamp = self.truth.header.stamp
        elif name != "Twist":
            output.header.frame_id = options.frame
            output.header.stamp = self.get_clock().now().to_msg() if fault == "wall_time" else self.truth.header.stamp
        if name in COMMANDS:
            command(output, walkers, car, fault)
        else:
            ahead = type(car)(id=9, x=car.x + 2.5, y=0.0)
            for walker, is_pedestrian in [*((it, True) for it in walkers), (ahead, fault == "phantom")]:
                add(output, walker, car, is_pedestrian)
        self.output.publish(output)


rclpy.init()
try:
    rclpy.spin(Oracle())
except (KeyboardInterrupt, ExternalShutdownException):
    rclpy.try_shutdown()
