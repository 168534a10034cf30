"""TTC-threshold emergency brake."""

from common import secs, spin
from geometry_msgs.msg import AccelStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from visualization_msgs.msg import MarkerArray


class Aeb(Node):
    def __init__(self):
        super().__init__("aeb")

        def p(n, v):
            return self.declare_parameter(n, v).value

        self.ttc, self.decel, self.half, self.hold = (
            p("ttc_brake", 1.3),
            p("decel", 8.0),
            p("corridor", 1.5),
            p("hold", 1.0),
        )
        self.pub = self.create_publisher(
            AccelStamped, "/control/accel", qos_profile_sensor_data if p("best_effort", True) else 10
        )
        self.create_subscription(Odometry, "/odom", self.on_odom, qos_profile_sensor_data)
        self.create_subscription(MarkerArray, "/perception/tracks", self.on_tracks, 10)
        self.odom, self.until = None, -1.0

    def on_odom(self, m):
        self.odom = m

    def on_tracks(self, m):
        self.decide(m)
        self.command(m.markers[0].header.stamp)

    def decide(self, m):
        h = m.markers[0].header
        t = secs(h.stamp)
        if self.odom:  # the latest odometry, as most nodes do
            ex, v = self.odom.pose.pose.position.x, self.odom.twist.twist.linear.x
            for k in m.markers[1:]:
                gap, closing = k.pose.position.x - ex - 2.0, v - k.points[1].x
                if gap > -1 and closing > 0.1:
                    ttc = max(gap, 0) / closing
                    if ttc < self.ttc and abs(k.pose.position.y + k.points[1].y * ttc) < self.half:
                        self.until = t + self.hold

    def command(self, stamp):
        out = AccelStamped()
        out.header.stamp, out.header.frame_id = stamp, "base_link"
        out.accel.linear.x = -self.decel if secs(stamp) < self.until else 0.0
        self.pub.publish(out)


if __name__ == "__main__":
    spin(Aeb)
