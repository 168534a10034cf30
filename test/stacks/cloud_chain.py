"""A user's stack of several processes that pass the whole cloud along, best-effort, as Autoware's filters do.

With no argument it starts them all. The last one reports the middle of the points that stand above the road.
"""

import subprocess
import sys

import numpy as np
import rclpy
from geometry_msgs.msg import Point, Pose, PoseArray
from rclpy.executors import ExternalShutdownException
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import PointCloud2

TOPICS = ["sensors/lidar/points", "cropped", "filtered"]
ABOVE_THE_ROAD = -1.5  # m, in the lidar's frame


def found_in(cloud):
    points = np.frombuffer(cloud.data, "<f4").reshape(-1, cloud.point_step // 4)[:, :3]
    upright, found = points[points[:, 2] > ABOVE_THE_ROAD], PoseArray(header=cloud.header)
    if len(upright):
        found.poses = [Pose(position=Point(x=float(upright[:, 0].mean()), y=float(upright[:, 1].mean())))]
    return found


def run(stage):
    rclpy.init(args=["--ros-args", "-p", "use_sim_time:=true"])
    node, is_last = rclpy.create_node(f"stage_{stage}"), stage == len(TOPICS) - 1
    if is_last:
        output = node.create_publisher(PoseArray, "found", 10)
    else:
        output = node.create_publisher(PointCloud2, TOPICS[stage + 1], qos_profile_sensor_data)

    def answer(cloud):
        output.publish(found_in(cloud) if is_last else cloud)

    node.create_subscription(PointCloud2, TOPICS[stage], answer, qos_profile_sensor_data, raw=not is_last)
    rclpy.spin(node)


try:
    if sys.argv[1:]:
        run(int(sys.argv[1]))
    else:
        for process in [subprocess.Popen([sys.executable, __file__, str(n)]) for n in range(len(TOPICS))]:
            process.wait()
except (KeyboardInterrupt, ExternalShutdownException):
    pass
