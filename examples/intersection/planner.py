"""A small planner as an ordinary ROS node. It halts at the line, and goes once no car is near the junction."""

import math
from contextlib import suppress
from typing import Any

import numpy as np
import rclpy
from closecall_msgs.msg import Briefing, ObjectList
from geometry_msgs.msg import AccelStamped
from nav_msgs.msg import Odometry, Path
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

ACCELERATION, BRAKING = 3.0, 2.5  # m/s²
GAP = 4.0  # s before a car reaches the junction that are enough to go


class Planner(Node):
    def __init__(self) -> None:
        super().__init__("planner")
        self.latest: dict[str, Any] = {}
        self.going = False
        self.control = self.create_publisher(AccelStamped, "command", 10)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.create_subscription(Path, "route", self.on_route, latched)
        self.create_subscription(Briefing, "junction", lambda it: self.keep("junction", it), latched)
        self.create_subscription(Odometry, "odometry", lambda it: self.keep("odometry", it), 10)
        self.create_subscription(ObjectList, "objects", lambda it: self.keep("objects", it), 10)

    def on_route(self, route: Path) -> None:
        """A new route begins a new run."""
        self.points = np.array([complex(it.pose.position.x, it.pose.position.y) for it in route.poses])
        self.along = np.append(0, abs(np.diff(self.points)).cumsum())
        self.going = False
        self.keep("route", route)

    def keep(self, name: str, message: Any) -> None:
        """The world waits for an answer that carries its stamp, so answer once the inputs belong together."""
        self.latest[name] = message
        stamps = {topic: it.header.stamp for topic, it in self.latest.items()}
        if len(stamps) == 4 and stamps["route"] == stamps["junction"] and stamps["odometry"] == stamps["objects"]:
            odometry, objects = self.latest.pop("odometry"), self.latest.pop("objects")
            command = AccelStamped(header=odometry.header)
            command.accel.linear.x = float(self.plan(self.latest["junction"], odometry, objects.objects))
            self.control.publish(command)

    def plan(self, junction: Briefing, odometry: Odometry, cars: list[Any]) -> float:
        position, speed = odometry.pose.pose.position, odometry.twist.twist.linear.x
        distance = self.along[abs(self.points - complex(position.x, position.y)).argmin()]
        to_line = junction.enter - 1.5 - distance
        if to_line < 1 and speed < 0.1 and not any(self.is_near(car, junction) for car in cars):
            self.going = True
        target = 0.9 * junction.speed_limit
        if not self.going:
            target = min(target, math.sqrt(2 * BRAKING * max(to_line - 0.5 * speed, 0)))
        return min(max(2 * (target - speed), -2 * BRAKING), ACCELERATION)

    def is_near(self, car: Any, junction: Briefing) -> bool:
        entry, leaving = np.interp([junction.enter, junction.exit], self.along, self.points)
        offset = (entry + leaving) / 2 - complex(car.x, car.y)
        approaching = offset.real * math.cos(car.yaw) + offset.imag * math.sin(car.yaw) > 0
        reach = abs(leaving - entry) + GAP * math.hypot(car.vx, car.vy) if approaching else abs(leaving - entry) / 2
        return abs(offset) < reach


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Planner())
