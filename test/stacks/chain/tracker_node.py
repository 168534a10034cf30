"""Alpha-beta tracker in the map frame. Uses odometry, so that it needs no tf2_msgs."""

import math

import numpy as np
from common import secs, spin
from geometry_msgs.msg import Point, Pose, PoseArray
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from visualization_msgs.msg import Marker, MarkerArray


class Tracker(Node):
    def __init__(self):
        super().__init__("tracker")

        def p(n, v):
            return self.declare_parameter(n, v).value

        self.confirm, self.alpha, self.beta = p("confirm", 6), p("alpha", 0.5), p("beta", 0.1)
        qos = qos_profile_sensor_data if p("best_effort", True) else 10
        self.pub = self.create_publisher(PoseArray, "/perception/objects", qos)
        self.full = self.create_publisher(MarkerArray, "/perception/tracks", 10)
        self.create_subscription(Odometry, "/odom", self.on_odom, qos_profile_sensor_data)
        self.create_subscription(PoseArray, "/perception/clusters", self.on_clusters, 10)
        self.tf, self.static, self.pending, self.tracks, self.last, self.n = {}, {}, [], [], None, 0

    def on_odom(self, m):
        self.tf[round(secs(m.header.stamp), 3)] = (m.pose.pose.position.x, m.pose.pose.position.y, 0.0)
        while len(self.tf) > 500:
            del self.tf[next(iter(self.tf))]
        self.drain()

    def lookup(self, frame, t):
        return self.tf.get(round(t, 3))

    def on_clusters(self, m):
        self.pending = [*self.pending[-4:], m]
        self.drain()

    def drain(self):
        for m in list(self.pending):
            T = self.lookup(m.header.frame_id, secs(m.header.stamp))
            if T:
                self.pending = [p for p in self.pending if secs(p.header.stamp) > secs(m.header.stamp)]
                self.step(m, T)

    def step(self, m, T):
        t = secs(m.header.stamp)
        dt = t - self.last if self.last else 0.05
        self.last = t
        if not 0 < dt < 1:
            self.tracks, dt = [], 0.05
        c, s = math.cos(T[2]), math.sin(T[2])
        zs = [
            np.array([T[0] + c * p.position.x - s * p.position.y, T[1] + s * p.position.x + c * p.position.y])
            for p in m.poses
        ]
        for k in self.tracks:
            k["p"] = k["p"] + k["v"] * dt
            k["miss"] += 1
            if zs:
                i = min(range(len(zs)), key=lambda i: np.linalg.norm(zs[i] - k["p"]))
                r = zs[i] - k["p"]
                if np.linalg.norm(r) < 1.5:
                    zs.pop(i)
                    k["p"] += self.alpha * r
                    k["v"] += self.beta * r / dt
                    k["hits"] += 1
                    k["miss"] = 0
        self.tracks = [k for k in self.tracks if k["miss"] < 5]
        for z in zs:
            self.n += 1
            self.tracks.append({"p": z, "v": np.zeros(2), "hits": 1, "miss": 0, "id": self.n})
        out, full = PoseArray(), MarkerArray()
        out.header.stamp, out.header.frame_id = m.header.stamp, "map"
        full.markers.append(Marker(header=out.header, action=Marker.DELETEALL))
        for k in self.tracks:
            if k["hits"] >= self.confirm:
                pose = Pose(position=Point(x=float(k["p"][0]), y=float(k["p"][1])))
                out.poses.append(pose)
                full.markers.append(
                    Marker(
                        header=out.header,
                        id=k["id"],
                        pose=pose,
                        points=[Point(), Point(x=float(k["v"][0]), y=float(k["v"][1]))],
                    )
                )
        self.pub.publish(out)
        self.full.publish(full)


if __name__ == "__main__":
    spin(Tracker)
