"""What a built-in driver knows: the map and everyone's route, and at each tick where the vehicles are now."""

import math
from typing import NamedTuple

import shapely

from closecall.intersection.case import Case, Vehicle, through_arms
from closecall.intersection.generate.sweep import Geometry, Sweep
from closecall.scene.actors import VX, VY, YAW, Actor, X, Y

HALF_LANE = 1.75  # m
SAME_WAY = math.radians(45)  # a vehicle that is turned no further from a path is driving along it


class Seen(NamedTuple):
    """A vehicle at one tick, in the map's frame."""

    x: float
    y: float
    heading: float  # rad
    speed: float

    @classmethod
    def of(cls, actor: Actor) -> "Seen":
        return cls(float(actor[X]), float(actor[Y]), float(actor[YAW]), math.hypot(actor[VX], actor[VY]))


class Placed(NamedTuple):
    """A vehicle relative to a path."""

    distance: float  # along it
    aside: float  # from it
    turned: float  # rad between its heading and the path's, 0 to pi


class Way:
    """One vehicle's route. Cars signal their turns, so a driver knows theirs, but not how they will be timed."""

    def __init__(self, vehicle: Vehicle, sweep: Sweep) -> None:
        self.vehicle, self.sweep = vehicle, sweep
        self._line = shapely.LineString([pose[:2] for pose in vehicle.path])

    def place(self, seen: Seen) -> Placed:
        distance = float(shapely.line_locate_point(self._line, shapely.points(seen.x, seen.y)))
        x, y, heading = self.sweep.body.pose(distance)
        turned = abs(math.remainder(seen.heading - heading, math.tau))
        return Placed(distance, math.hypot(seen.x - x, seen.y - y), turned)


class Site:
    """A case without its motions."""

    def __init__(self, case: Case) -> None:
        self.frame, self.geometry = case.frame, Geometry(case.frame)
        self.ego, *self.cars = (Way(each, self.geometry.sweep(each)) for each in (case.frame.ego, *case.cars))
        self.through_arms = through_arms(case.frame.connectors)
        self.connector = case.frame.connector(case.frame.ego.route)

    def view(self, ego: Seen, cars: dict[int, Seen]) -> "View":
        """`cars` are those in the scene, by their place in the case's list."""
        others = [Other(index, self.cars[index], seen, self.ego.place(seen)) for index, seen in cars.items()]
        return View(ego, self.ego.place(ego).distance, others)


class Other(NamedTuple):
    """A car as the ego sees it."""

    number: int  # its place in the case's list
    way: Way
    seen: Seen
    placed: Placed  # on the ego's path


class View(NamedTuple):
    ego: Seen
    distance: float  # the ego's, along its path
    others: list[Other]
