import rclpy
from rclpy.executors import ExternalShutdownException


def secs(s):
    return s.sec + s.nanosec * 1e-9


def spin(cls):
    rclpy.init()
    try:
        rclpy.spin(cls())
    except (KeyboardInterrupt, ExternalShutdownException):
        rclpy.try_shutdown()
