"""Stages an intersection case in CARLA, with CARLA's own autopilot in the ego."""

import math
from collections.abc import Iterator

import numpy as np
from geometry_msgs.msg import Pose
from std_msgs.msg import Bool

from closecall.errors import RunError, Unavailable
from closecall.intersection.case import Connector
from closecall.intersection.drive.observed import has_junction
from closecall.intersection.drive.scene import case_of
from closecall.intersection.drive.world import Traffic
from closecall.nodes.carla import convert
from closecall.nodes.carla.convert import CAR_DROP, EGO_NAME
from closecall.nodes.carla.session import CarlaSession
from closecall.scene.actors import EGO, ID, VX, VY, YAW, Actor, Actors, X, Y
from closecall.scene.base import Frame, Scenario
from closecall.scene.clock import TICK, TICK_RATE

OUT_OF_THE_WAY = 200.0  # m up, for a car that has left the scene
PARKING_GAP = 10.0  # m between such cars
MISPLACED = 0.3  # m from its place at which a vehicle spoils the run


class IntersectionRelay(CarlaSession):
    """The other cars are put in their places at every tick, so they cannot react, not even to a crash."""

    _known: list[Connector] | None = None  # of the junction that the world was last found to have

    def run(self, scenario: Scenario) -> None:
        case = case_of(scenario.case)
        if case.frame.connectors != self._known and not has_junction(self.bridge.world.opendrive, case.frame):
            raise Unavailable(
                f"CARLA's world lacks the case's junction: start the bridge with town:={case.frame.map.file}"
            )
        self._known, self._traffic, self._tick = case.frame.connectors, Traffic(case), 0
        self._names = [EGO_NAME, *(f"car{id}" for id in range(1, len(case.cars) + 1))]
        self._models = [vehicle.model or self.settings.car for vehicle in (case.frame.ego, *case.cars)]
        self._autopilot = self.bridge.outbox(Bool, f"{EGO_NAME}/enable_autopilot")
        self._places = {name: self.bridge.outbox(Pose, f"{name}/control/set_transform") for name in self._names[1:]}
        super().run(scenario)

    def warm_up(self, scenario: Scenario) -> Iterator[Frame]:
        raise AssertionError("only an external stack is warmed up, and none drives here")

    def begin(self, scenario: Scenario) -> Frame:
        start, height = self.scene.start(scenario).frame.actors, self.settings.road.z + CAR_DROP
        for name, model, body in zip(self._names, self._models, start, strict=True):
            self.bridge.spawn(model, name, convert.pose(body[X], body[Y], height, body[YAW]))
            if name != EGO_NAME:
                self.bridge.spawn("actor.pseudo.control", f"{name}/control")
        self.bridge.register()
        for _ in range(TICK_RATE):  # to land
            self.bridge.step(brake=1.0)
        self.bridge.step(brake=0.0)
        frame = Frame(0, 0.0, self._seen(list(start[1:])))
        self._refuse_misplaced(EGO_NAME, frame.actors[EGO], start[EGO])
        self._autopilot.publish(Bool(data=True))
        return frame

    def advance(self, acceleration: float) -> Frame:
        self._tick += 1
        due = self._traffic.at(self._tick)
        poses = {name: convert.pose(PARKING_GAP * n, 0, OUT_OF_THE_WAY, 0) for n, name in enumerate(self._places)}
        for car in due:
            name = self._names[int(car[ID])]
            poses[name] = convert.pose(car[X], car[Y], self.bridge.objects[name].pose.position.z, car[YAW])
        for name, pose in poses.items():
            self._places[name].publish(pose)
        self.bridge.step(brake=None)  # a control of ours would replace the autopilot's
        return Frame(self._tick, self._tick * TICK, self._seen(due))

    def _seen(self, due: list[Actor]) -> Actors:
        """The ego and the cars that are in the scene. CARLA sees no speed in a car, so that is the case's."""
        objects = self.bridge.objects
        if strange := sorted(objects.keys() ^ set(self._names)):
            raise RunError(f"{strange[0]} is a stranger to the case, or has vanished from CARLA's world")
        names = [EGO_NAME, *(self._names[int(car[ID])] for car in due)]
        actors = convert.actors_of(objects[name] for name in names)
        for name, seen, car in zip(names[1:], actors[1:], due, strict=True):
            self._refuse_misplaced(name, seen, car)
            seen[[ID, VX, VY]] = car[[ID, VX, VY]]
        return actors

    def _refuse_misplaced(self, name: str, seen: Actor, due: Actor) -> None:
        if not (off := math.hypot(*np.subtract(seen, due)[[X, Y]])) <= MISPLACED:  # NaN too
            raise RunError(f"{name} is {off:.1f} m from its place in CARLA at {self._tick * TICK:.2f} s")
