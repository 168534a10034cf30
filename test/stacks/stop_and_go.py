"""Brakes that ask for far more than a car can do: to brake, to speed up from 1 s, and to brake again from 2 s."""

import rclpy
from closecall_msgs.msg import GroundTruth
from geometry_msgs.msg import AccelStamped
from rclpy.executors import ExternalShutdownException


def answer(truth):
    command = AccelStamped(header=truth.header)
    command.accel.linear.x = 0.0 if truth.tick < 0 else 100.0 if 20 <= truth.tick < 40 else -100.0
    commands.publish(command)


rclpy.init()
node = rclpy.create_node("stop_and_go")
commands = node.create_publisher(AccelStamped, "command", 10)
node.create_subscription(GroundTruth, "ground_truth", answer, 10)
try:
    rclpy.spin(node)
except (KeyboardInterrupt, ExternalShutdownException):
    rclpy.try_shutdown()
