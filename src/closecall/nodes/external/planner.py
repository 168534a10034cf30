"""A user's planner at an intersection: it is told its route before each run, and the other cars at every tick."""

from typing import Any

from closecall_msgs.msg import Briefing, ObjectList
from geometry_msgs.msg import Point, Pose, PoseStamped
from nav_msgs.msg import Path
from rclpy.qos import DurabilityPolicy, QoSProfile

from closecall.intersection.drive.briefing import briefing, waypoints
from closecall.intersection.drive.scene import case_of
from closecall.nodes.external.controller import ExternalControllerNode
from closecall.nodes.standard import turned
from closecall.scene.base import Scenario

ROUTE, JUNCTION, OBJECTS = "route", "junction", "objects"


class PlannerNode(ExternalControllerNode):
    def set_up(self) -> None:
        super().set_up()
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._route = self.node.create_publisher(Path, ROUTE, latched)
        self._junction = self.node.create_publisher(Briefing, JUNCTION, latched)
        self._objects = self.node.create_publisher(ObjectList, OBJECTS, 10)

    def run(self, scenario: Scenario) -> None:
        self._case, self._briefed = case_of(scenario.case), False
        super().run(scenario)

    def before_waiting(self, seen: Any) -> None:
        header = seen.header
        if not self._briefed:
            poses = [
                PoseStamped(header=header, pose=Pose(position=Point(x=x, y=y), orientation=turned(yaw)))
                for x, y, yaw in waypoints(self._case)
            ]
            self._junction.publish(Briefing(header=header, **briefing(self._case)))
            self._route.publish(Path(header=header, poses=poses))
            self._briefed = True
        self._objects.publish(ObjectList(header=header, attempt=seen.attempt, tick=seen.tick, objects=seen.actors[1:]))
