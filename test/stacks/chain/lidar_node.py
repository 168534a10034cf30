"""Ground removal and grid clustering."""

import numpy as np
from common import spin
from geometry_msgs.msg import Point, Pose, PoseArray
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from scipy import ndimage
from sensor_msgs.msg import PointCloud2


class Lidar(Node):
    def __init__(self):
        super().__init__("lidar_clusters")
        self.ground = self.declare_parameter("ground_z", -1.55).value
        self.min_points = self.declare_parameter("min_points", 8).value
        self.pub = self.create_publisher(PoseArray, "/perception/clusters", 10)
        self.create_subscription(PointCloud2, "/lidar/points", self.cloud, qos_profile_sensor_data)

    def cloud(self, m):
        off = {f.name: f.offset for f in m.fields}
        n = m.width * m.height
        x, y, z = (np.ndarray(n, "<f4", m.data, off[a], m.point_step) for a in "xyz")
        k = (z > self.ground) & (x > 0) & (x < 80) & (abs(y) < 20)
        x, y = x[k], y[k]
        out = PoseArray(header=m.header)
        if len(x):
            i, j = (x / 0.4).astype(int), ((y + 20) / 0.4).astype(int)
            g = np.zeros((201, 101), bool)
            g[i, j] = True
            lab, c = ndimage.label(g, np.ones((3, 3)))
            lab = lab[i, j]
            for label in range(1, c + 1):
                s = lab == label
                if s.sum() >= self.min_points and max(np.ptp(x[s]), np.ptp(y[s])) < 1.0:
                    out.poses.append(Pose(position=Point(x=float(x[s].mean()), y=float(y[s].mean()))))
        self.pub.publish(out)


if __name__ == "__main__":
    spin(Lidar)
