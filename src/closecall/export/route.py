"""The ego's route, as a player needs it to find the way itself.

A player snaps each position to a road. In a junction several roads overlap, and it may snap to the wrong one. So there
are only two waypoints, each on an ordinary road, and a start inside a neighbouring junction is given by its lane.
"""

from typing import NamedTuple

import numpy as np
import shapely

from closecall.intersection.roads.curves import distances_along
from closecall.intersection.roads.junction import RUN_OUT, Junction
from closecall.intersection.roads.network import Lane
from closecall.intersection.roads.road import Strip

MARGIN = 1.0  # m from the end of a lane, where the next road begins
FURTHEST = 200.0  # m by which a waypoint may move to get out of a neighbouring junction

Pose = tuple[float, float, float]  # x, y and the heading in radians


class LanePosition(NamedTuple):
    lane: Lane
    s: float  # m along the road's reference line
    offset: float  # m from the lane's centre line, to the left of the reference line


class Route(NamedTuple):
    waypoints: tuple[Pose, Pose]
    start: LanePosition | None  # if that is inside a neighbouring junction


def route_from(junction: Junction, name: str, start: complex, before: float) -> Route:
    """For a car whose reference point is at `start`, about `before` metres of road before the junction."""
    approach, *_, exit = junction.chains[name]
    waypoints = _waypoint(junction, approach, before, ahead=False), _waypoint(junction, exit, RUN_OUT, ahead=True)
    network, lane = junction.network, junction.follow(approach, before, ahead=False)[-1]
    if network.roads[lane.road].junction not in network.junctions:
        return Route(waypoints, None)
    strip = network.strip(lane)
    along = shapely.LineString(strip.centre).project(shapely.Point(start.real, start.imag))
    x, y, heading = _pose_at(strip, along)
    left = float(((start - complex(x, y)) * np.exp(-1j * heading)).imag)
    s = float(np.interp(along, distances_along(*strip.centre.T), strip.s))
    return Route(waypoints, LanePosition(lane, s, left if lane.id < 0 else -left))


def _waypoint(junction: Junction, edge: Lane, distance: float, *, ahead: bool) -> Pose:
    """The pose `distance` metres from the junction, or the next one beyond that is in no junction."""
    network, lane, into_lane = junction.network, edge, distance
    for onward in junction.follow(edge, distance + FURTHEST, ahead=ahead):
        length = network.strip(onward).length
        if network.roads[onward.road].junction not in network.junctions and length > MARGIN:
            lane, into_lane = onward, distance
            if distance <= length:
                break
        distance -= length
    strip = network.strip(lane)
    margin = min(MARGIN, strip.length / 2)
    return _pose_at(strip, min(max(into_lane if ahead else strip.length - into_lane, margin), strip.length - margin))


def _pose_at(strip: Strip, along: float) -> Pose:
    samples = distances_along(*strip.centre.T)
    x, y, heading = (float(np.interp(along, samples, each)) for each in (*strip.centre.T, np.unwrap(strip.heading)))
    return x, y, heading
