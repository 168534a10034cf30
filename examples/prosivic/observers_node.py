"""The crossing of print_observers.py as a ROS 2 node, which publishes both observers as points.

python examples/prosivic/observers_node.py --ros-args -p host:=127.0.0.1 -p port:=4444 -p domain:=15
"""

import os
import sys

import rclpy
from geometry_msgs.msg import Point, PointStamped
from print_observers import crossing
from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import Header

from closecall.errors import RunError
from closecall.ros.middleware import loopback_environment


class Observers(Node):
    def __init__(self) -> None:
        super().__init__("prosivic_observers")
        defaults = {"host": "127.0.0.1", "port": 4444, "domain": 15}
        self._steps = crossing(*(self.declare_parameter(name, value).value for name, value in defaults.items()))
        self._outputs = [self.create_publisher(PointStamped, topic, 10) for topic in ("car", "pedestrian")]
        self.finished = rclpy.Future()
        self.create_timer(0.04, self._step)

    def _step(self) -> None:
        if (step := next(self._steps, None)) is None:
            self.finished.set_result(None)
            return
        time, *places = step
        header = Header(stamp=Time(seconds=time).to_msg(), frame_id="prosivic")
        for output, (x, y) in zip(self._outputs, places, strict=True):
            output.publish(PointStamped(header=header, point=Point(x=x, y=y)))
        self.get_logger().info(f"{time:.2f} s: the pedestrian is {places[0][0] - places[1][0]:.2f} m ahead of the axle")


if __name__ == "__main__":
    os.environ.update(loopback_environment())  # without this, other machines can read the points
    os.environ.setdefault("AMENT_PREFIX_PATH", sys.prefix)  # a ROS install sets it, and the wheels do not
    rclpy.init()
    node = Observers()
    try:
        rclpy.spin_until_future_complete(node, node.finished)
    except RunError as error:
        sys.exit(str(error))
