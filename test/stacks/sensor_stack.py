"""A user's stack in miniature: the image shows the pedestrian, the radar gives the range, and it keeps notes."""

import json
import math
import sys
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import Point, Pose, PoseArray
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import CameraInfo, Image, PointCloud2

KINDS = {
    "lidar/points": PointCloud2,
    "radar/points": PointCloud2,
    "camera/image": Image,
    "camera/camera_info": CameraInfo,
}
NOTES = Path(sys.argv[1])
heard = {}


def column(cloud, name):
    offset = next(it.offset for it in cloud.fields if it.name == name)
    return np.frombuffer(cloud.data, "<f4")[offset // 4 :: cloud.point_step // 4].astype(float)


def hear(topic, message):
    stamp = message.header.stamp
    at_once = heard.setdefault((stamp.sec, stamp.nanosec), {})
    at_once[topic] = message
    if len(at_once) == len(KINDS):
        heard.clear()
        answer(*(at_once[topic] for topic in KINDS))


def answer(lidar, radar, image, info):
    pixels = np.frombuffer(image.data, np.uint8).reshape(image.height, image.width, 3)
    red = np.flatnonzero((pixels[..., image.encoding.index("r")] > 200).any(axis=0))
    found = PoseArray(header=radar.header)
    if len(red) and radar.width:
        found.poses = [Pose(position=Point(x=column(radar, "x")[0], y=column(radar, "y")[0]))]
        upright = column(lidar, "z") > column(lidar, "z").min() + 0.3
        if upright.any() and not NOTES.exists():
            notes = {
                "frames": [it.header.frame_id for it in (lidar, radar, image, info)],
                "lidar_fields": [it.name for it in lidar.fields],
                "lidar_y": column(lidar, "y")[upright].mean(),
                "radar_y": found.poses[0].position.y,
                "radar_velocity": column(radar, "Velocity")[0],
                "camera_bearing": math.degrees(math.atan((info.k[2] - red.mean()) / info.k[0])),
            }
            NOTES.write_text(json.dumps(notes))
    output.publish(found)


rclpy.init()
node = rclpy.create_node("sensor_stack")
output = node.create_publisher(PoseArray, "found", 10)
for name, kind in KINDS.items():
    node.create_subscription(kind, f"sensors/{name}", lambda message, name=name: hear(name, message), 10)
try:
    rclpy.spin(node)
except (KeyboardInterrupt, ExternalShutdownException):
    sys.exit(0)
