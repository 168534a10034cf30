"""The topics that the bridge makes for an actor when it registers it."""

import math
from collections.abc import Callable
from typing import Any

from carla_msgs.msg import CarlaCollisionEvent, CarlaEgoVehicleControl, CarlaEgoVehicleStatus, CarlaWalkerControl
from derived_object_msgs.msg import ObjectArray
from geometry_msgs.msg import Pose, Twist
from rclpy.node import Node
from rclpy.qos import QoSProfile
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from std_msgs.msg import Bool, Header

from closecall.ros.link import Inbox
from closecall.standins.carla import reports
from closecall.standins.carla.server import SIZES, Actor, Server

# The bridge's launch file joins the names into one string, and the bridge then looks for a part of it.
EGO_NAMES = "heroego_vehicle" + "".join(f"hero{n}" for n in range(10))
SENSORS = {
    "sensor.lidar.ray_cast": (PointCloud2, "", reports.lidar),
    "sensor.other.radar": (PointCloud2, "", reports.radar),
    "sensor.camera.rgb": (Image, "/image", reports.camera),
}


class Fatal(Exception):
    """The real bridge would raise here, and serve nothing more."""


def carla_pose(pose: Pose) -> tuple[float, float, float, float]:
    turn = pose.orientation
    return pose.position.x, -pose.position.y, pose.position.z, -math.degrees(2 * math.atan2(turn.z, turn.w))


class Registered:
    """An actor or a pseudo actor, with its topics."""

    def __init__(
        self, node: Node, server: Server, kind: str, name: str, parent: "Registered | None", actor: Any
    ) -> None:
        self._node, self._server, self.parent = node, server, parent
        self.actor: Actor = actor  # None for a pseudo actor
        self.path: str = f"{parent.path}/{name}" if parent else name
        self.is_ego = kind.startswith("vehicle") and name in EGO_NAMES
        self.entry = reports.new_entry(actor) if kind in SIZES else None
        self.commands: dict[Inbox, Callable[[Any], None]] = {}
        self._reports: list[tuple[Any, Callable[[Header, list[Registered]], list[Any]]]] = []
        self._late_control = CarlaEgoVehicleControl()
        if self.is_ego:
            self._listen(CarlaEgoVehicleControl, "/vehicle_control_cmd", self._control)
            self._listen(Bool, "/enable_autopilot", lambda it: setattr(actor, "on_autopilot", it.data))
            self._tell(CarlaEgoVehicleStatus, "/vehicle_status", lambda at, _: [reports.vehicle_status(actor, at)])
        elif kind.startswith("walker"):
            self._listen(CarlaWalkerControl, "/walker_control_cmd", self._walk)
        elif kind in SENSORS:
            message, suffix, measure = SENSORS[kind]
            if message is Image:
                self._tell(CameraInfo, "/camera_info", lambda at, _: [reports.camera_info(actor, self._own(at))])
            self._tell(message, suffix, lambda at, _: [measure(server, actor, self._own(at))])
        elif kind == "sensor.other.collision":
            self._tell(CarlaCollisionEvent, "", self._collisions)
        elif kind == "sensor.pseudo.objects":
            self._tell(ObjectArray, "", self._objects)
        elif kind == "actor.pseudo.control":
            self._listen(Pose, "/set_transform", self._teleport)
            self._listen(Twist, "/set_target_velocity", self._set_velocity)
        elif actor is None:
            raise Fatal(f"the pseudo actor {kind} is misspelt, or one that the stand-in lacks")

    def report(self, header: Header, everything: list["Registered"]) -> None:
        for outbox, report in self._reports:
            for message in report(header, everything):
                outbox.publish(message)

    def destroy(self) -> None:
        if self.is_ego and "crash-on-destroy" in self._server.faults:
            raise Fatal("cannot use Destroyable because destruction was requested")
        for inbox in self.commands:
            self._node.destroy_subscription(inbox.subscription)
        for outbox, _ in self._reports:
            self._node.destroy_publisher(outbox)
        if self.actor:
            del self._server.actors[self.actor.id]

    def _listen(self, kind: Any, suffix: str, obey: Callable[[Any], None]) -> None:
        self.commands[Inbox(self._node, kind, f"/carla/{self.path}{suffix}", QoSProfile(depth=10))] = obey

    def _tell(self, kind: Any, suffix: str, report: Callable[[Header, list["Registered"]], list[Any]]) -> None:
        self._reports.append((self._node.create_publisher(kind, f"/carla/{self.path}{suffix}", 10), report))

    def _own(self, header: Header) -> Header:
        return Header(stamp=header.stamp, frame_id=self.path)

    def _objects(self, header: Header, everything: list["Registered"]) -> list[ObjectArray]:
        entries = [reports.refresh(it.entry, it.actor) for it in everything if it.entry and it is not self.parent]
        return [ObjectArray(header=header, objects=entries)]

    def _collisions(self, header: Header, _: object) -> list[CarlaCollisionEvent]:
        hits = self.parent.actor.hits if self.parent else []
        return [CarlaCollisionEvent(header=self._own(header), other_actor_id=other) for other in hits]

    def _control(self, control: CarlaEgoVehicleControl) -> None:
        if "late-control" in self._server.faults:
            control, self._late_control = self._late_control, control
        self.actor.throttle, self.actor.brake, self.actor.steer = control.throttle, control.brake, control.steer

    def _walk(self, control: CarlaWalkerControl) -> None:
        self.actor.walk = control.direction.x * control.speed, -control.direction.y * control.speed

    def _teleport(self, pose: Pose) -> None:
        if self.parent:
            body = self.parent.actor
            body.x, body.y, body.z, body.yaw = carla_pose(pose)

    def _set_velocity(self, twist: Twist) -> None:
        if not (self.parent and self.parent.is_ego):
            raise Fatal(f"/carla/{self.path}/set_target_velocity works for an ego vehicle alone")
        (cos, sin), ahead, right = self.parent.actor.forward, twist.linear.x, -twist.linear.y
        self._server.set_speed(self.parent.actor, cos * ahead - sin * right, sin * ahead + cos * right)
