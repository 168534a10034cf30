"""Between actors and the bridge's messages. Its `map` frame is right-handed already, so no sign changes here."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Pose

from closecall.nodes.standard import turned
from closecall.scene.actors import CAR, COLUMNS, PEDESTRIAN, Actors

EGO_NAME = "ego_vehicle"  # the bridge takes any part of an ego's name for an ego too, so other cars are car1, car2, ...
CAR_DROP, WALKER_DROP = 0.3, 1.2  # m above the ground; any lower, and a spawn meets the road's mesh


def pose(x: float, y: float, z: float, yaw: float) -> Pose:
    return Pose(position=Point(x=float(x), y=float(y), z=float(z)), orientation=turned(yaw))


def actors_of(objects: Iterable[Any]) -> Actors:
    """From entries of /carla/objects, in `map`. Each gets its row's number as its id."""
    rows = []
    for row, it in enumerate(objects):
        place, turn, velocity = it.pose.position, it.pose.orientation, it.twist.linear
        yaw = math.atan2(2 * (turn.w * turn.z + turn.x * turn.y), 1 - 2 * (turn.y**2 + turn.z**2))
        kind = PEDESTRIAN if it.classification == it.CLASSIFICATION_PEDESTRIAN else CAR
        rows.append((row, kind, place.x, place.y, yaw, velocity.x, velocity.y, *it.shape.dimensions))
    return np.array(rows, float).reshape(-1, COLUMNS)
