"""A small perception stack: it finds pedestrian-sized clusters in a lidar's points. It knows nothing of closecall.

Its weakness is a real one: it wants several returns from a pedestrian, which a sparse lidar gives only at short range.
"""

import numpy as np
import rclpy
from geometry_msgs.msg import Point, Pose, PoseArray
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from sensor_msgs.msg import PointCloud2

CLUSTER_GAP = 0.5  # m between neighbouring points of one object
CELL = 0.05  # m; a body at arm's length returns thousands of points, too many to pair
WIDEST = 1.0  # m; anything wider is not a pedestrian


class ClusterNode(Node):
    def __init__(self) -> None:
        super().__init__("lidar_clusters")
        self.ground = self.declare_parameter("ground", -1.55).value  # m; lower points are the road
        self.min_points = self.declare_parameter("min_points", 6).value
        self.output = self.create_publisher(PoseArray, "pedestrians", 10)
        self.create_subscription(PointCloud2, "points", self.on_cloud, qos_profile_sensor_data)

    def on_cloud(self, cloud: PointCloud2) -> None:
        offsets = {field.name: field.offset for field in cloud.fields}
        count = cloud.width * cloud.height
        x, y, z = (np.ndarray(count, "<f4", cloud.data, offsets[axis], cloud.point_step) for axis in "xyz")
        above = z > self.ground
        centres = self.pedestrians(np.column_stack([x[above], y[above]]))
        poses = [Pose(position=Point(x=x, y=y)) for x, y in centres]
        # Always answer, with the input's header: an empty array says that nothing was seen.
        self.output.publish(PoseArray(header=cloud.header, poses=poses))

    def pedestrians(self, points: np.ndarray) -> list[list[float]]:
        if len(points) < self.min_points:
            return []
        cells, cell_of = np.unique(np.round(points / CELL) * CELL, axis=0, return_inverse=True)
        near = KDTree(cells).query_pairs(CLUSTER_GAP, output_type="ndarray")
        count, labels = connected_components(coo_array((np.ones(len(near)), near.T), [len(cells)] * 2), directed=False)
        clusters = (points[labels[cell_of.ravel()] == label] for label in range(count))
        fitting = (it for it in clusters if len(it) >= self.min_points and np.ptp(it, axis=0).max() <= WIDEST)
        return [cluster.mean(axis=0).tolist() for cluster in fitting]


def main() -> None:
    rclpy.init()
    try:
        rclpy.spin(ClusterNode())
    except (KeyboardInterrupt, ExternalShutdownException):
        rclpy.try_shutdown()


if __name__ == "__main__":
    main()
