"""Events and contact, recomputed from the motions."""

import math
from collections.abc import Callable

import numpy as np
import shapely

from closecall.arrays import Floats
from closecall.intersection.case import ARRIVAL, OVERLAP, STOPPED, Frame
from closecall.intersection.check.intervals import NEVER, Bracket, first_touch
from closecall.intersection.motion import Body, Motion, Trip

GLANCE = 0.05  # s between the samples that find where two vehicles come nearest


class Survey:
    """Finds events in one frame. Their distances depend on the body alone, so each is found once."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self._regions = {connector.route: connector.polygon() for connector in frame.connectors}
        self._regions[""] = shapely.union_all(list(self._regions.values()))  # the junction's area
        self._distances: dict[tuple[object, ...], Bracket] = {}
        self._overlaps: dict[tuple[str, str], bool] = {}

    def overlap(self, first: str, second: str) -> bool:
        """Of two routes' connectors."""
        if (first, second) not in self._overlaps:
            shared = self._regions[first].intersection(self._regions[second]).area
            self._overlaps[first, second] = first == second or shared > OVERLAP
        return self._overlaps[first, second]

    def time(self, trip: Trip, kind: str, route: str = "") -> Bracket:
        """When an event happens. `route` names the connector of `on` and `off`."""
        if kind == "stop":
            arrive, enter = self.time(trip, "arrive"), self.time(trip, "enter")
            return Bracket(_slow(trip.motion, arrive.low, enter.high), _slow(trip.motion, arrive.high, enter.low))
        return Bracket(*trip.motion.time(self.distance(trip.body, kind, route)).tolist())

    def distance(self, body: Body, kind: str, route: str = "") -> Bracket:
        """How far along the path an event lies."""
        key = (tuple(body.vehicle.path), body.vehicle.length, body.vehicle.width, kind, route)
        if key not in self._distances:
            self._distances[key] = _locate(body, kind, self._regions[route])
        return self._distances[key]


def _locate(body: Body, kind: str, region: shapely.Geometry) -> Bracket:
    if kind == "arrive":
        return first_touch(
            lambda s: shapely.distance(region, shapely.points(body.bumper(s))) - ARRIVAL, body.travel, body.end
        )
    gap = _gap_to(region, body)
    if kind in ("enter", "on"):
        return first_touch(gap, body.travel, body.end)
    # The last touch is the first one on the way back. An event that the path does not outlast never happens.
    back = first_touch(lambda s: gap(body.end - s), lambda s: body.travel(body.end - s), body.end)
    if back == NEVER or back.high == 0:
        return NEVER
    return Bracket(max(body.end - back.high, 0), body.end - back.low if back.high < math.inf else math.inf)


def _gap_to(region: shapely.Geometry, body: Body) -> Callable[[Floats], Floats]:
    return lambda s: shapely.distance(region, shapely.polygons(body.corners(s)))


def _slow(motion: Motion, start: float, end: float) -> float:
    """The first instant from `start` to `end` at which the vehicle counts as stopped."""
    if start > min(end, motion.times[-1]):
        return math.inf
    if motion.speed(start) <= STOPPED:
        return start
    knots = np.flatnonzero((motion.times > start) & (motion.speeds <= STOPPED))
    if not len(knots):
        return math.inf
    piece = knots[0] - 1
    time = float(motion.times[piece] + (STOPPED - motion.speeds[piece]) / motion.accelerations[piece])
    return time if time <= end else math.inf


def gaps(first: Trip, second: Trip, times: Floats) -> Floats:
    """Metres between two vehicles, whether or not they are still in the scene."""
    shapes = (shapely.polygons(trip.body.corners(trip.motion.distance(times))) for trip in (first, second))
    return shapely.distance(*shapes)


def _together_until(first: Trip, second: Trip) -> float:
    """When one of the two leaves the scene, or its motion ends."""
    return min(min(float(trip.motion.time(trip.body.end)), trip.motion.times[-1]) for trip in (first, second))


def contact(first: Trip, second: Trip) -> Bracket:
    """When two vehicles first touch."""

    def travel(times: Floats) -> Floats:
        return first.body.travel(first.motion.distance(times)) + second.body.travel(second.motion.distance(times))

    return first_touch(lambda times: gaps(first, second, times), travel, _together_until(first, second))


def clearance(first: Trip, second: Trip) -> float:
    """The least metres between two vehicles while both are in the scene, sampled to the millisecond around it."""
    end = _together_until(first, second)
    coarse = np.append(np.arange(0, end, GLANCE), end)
    nearest = coarse[gaps(first, second, coarse).argmin()]
    return float(gaps(first, second, np.clip(nearest + np.linspace(-GLANCE, GLANCE, 101), 0, end)).min())
