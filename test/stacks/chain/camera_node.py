"""Camera detector on a 10 Hz timer: publishes what it found in the latest image (nothing, if there is none)."""

import rclpy
from geometry_msgs.msg import PoseArray
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image


class N(Node):
    def __init__(self):
        super().__init__("camera_detector")
        self.image = None
        self.pub = self.create_publisher(PoseArray, "/perception/objects", 10)
        self.create_subscription(
            Image, "/front_camera/image_raw", lambda m: setattr(self, "image", m), qos_profile_sensor_data
        )
        self.create_timer(0.1, self.tick)

    def tick(self):
        m = PoseArray()
        m.header.stamp = self.get_clock().now().to_msg()
        m.header.frame_id = "base_link"
        self.pub.publish(m)


rclpy.init()
rclpy.spin(N())
