"""Tells roundabouts from other junctions. Few maps mark them, so it mostly goes by their shape."""

import math

import numpy as np
import shapely

from closecall.intersection.roads.chains import Chain
from closecall.intersection.roads.network import Lane, Network

SMALLEST_ISLAND = 10.0  # m²; smaller holes are slivers between connectors
SWERVE = math.radians(45)  # that a route round an island turns to each side
LONGEST_RING = 200.0  # m; a one-way loop up to this long is a roundabout, not a city block
LONGEST_STRAIGHT = 10.0  # m on a roundabout; the loops of a divided highway have longer ones
STRAIGHT = math.radians(5)


def is_roundabout(network: Network, junction: str, chains: list[Chain], area: shapely.Geometry) -> bool:
    """Also true of each junction on the ring of one that is drawn as several."""
    return (
        junction in network.roundabouts
        or (_has_an_island(area) and any(_swerves(network, chain) for chain in chains))
        or any(_closes_a_ring(network, junction, chain) for chain in chains)
    )


def _has_an_island(area: shapely.Geometry) -> bool:
    holes = (shapely.Polygon(ring) for part in shapely.get_parts(area) for ring in part.interiors)
    return any(hole.area > SMALLEST_ISLAND for hole in holes)


def _swerves(network: Network, chain: Chain) -> bool:
    turns = np.diff(np.unwrap(np.concatenate([network.strip(lane).heading for lane in chain[1:-1]])))
    return bool(min(turns[turns > 0].sum(), -turns[turns < 0].sum()) > SWERVE)


def _closes_a_ring(network: Network, junction: str, chain: Chain) -> bool:
    """Whether a short way leads from this route's exit to its own approach, so that a car could go round and round.

    A way back to another approach is no ring: the turning loop of a dead end has one.
    """
    reached: dict[Lane, float] = {}
    pending = [(chain[-1], 0.0)]
    while pending:
        lane, distance = pending.pop()
        is_shorter = distance < reached.get(lane, LONGEST_RING)
        if is_shorter and network.roads[lane.road].junction != junction and _could_be_on_a_ring(network, lane):
            reached[lane] = distance
            distance += network.strip(lane).length
            if lane == chain[0] and distance < LONGEST_RING:
                return True
            pending += [(onward, distance) for onward in network.neighbours(lane, ahead=True)]
    return False


def _could_be_on_a_ring(network: Network, lane: Lane) -> bool:
    road, strip = network.roads[lane.road], network.strip(lane)
    two_way = road.junction == "-1" and any(id * lane.id < 0 for id in road.drivable(lane.section))
    straight = strip.length > LONGEST_STRAIGHT and np.ptp(np.unwrap(strip.heading)) < STRAIGHT
    return not (two_way or straight)
