"""Actors are the rows of an array; the car under test is row 0. Metres, seconds, radians; x forward, y left."""

import math

import numpy as np
from numpy.typing import NDArray

Actors = NDArray[np.float64]  # (n, COLUMNS)
Actor = NDArray[np.float64]  # one row

ID, KIND, X, Y, YAW, VX, VY, LENGTH, WIDTH, HEIGHT = range(10)
COLUMNS = 10
UNKNOWN, CAR, PEDESTRIAN = range(3)
EGO = 0


def no_actors() -> Actors:
    return np.empty((0, COLUMNS))


def mounted(ego: Actor, x: float, y: float, yaw: float) -> tuple[float, float, float]:
    """The map pose of something fixed to the car at (x, y, yaw) from its centre."""
    cos, sin = math.cos(ego[YAW]), math.sin(ego[YAW])
    return ego[X] + cos * x - sin * y, ego[Y] + sin * x + cos * y, ego[YAW] + yaw


def out_of_frame(objects: Actors, x: float, y: float, yaw: float) -> Actors:
    """Objects given in a frame that lies at (x, y, yaw), in that frame's parent. Velocities are over the ground."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    moved = objects.copy()
    for n in range(len(objects)):
        moved[n, X] = x + cos * objects[n, X] - sin * objects[n, Y]
        moved[n, Y] = y + sin * objects[n, X] + cos * objects[n, Y]
        moved[n, VX] = cos * objects[n, VX] - sin * objects[n, VY]
        moved[n, VY] = sin * objects[n, VX] + cos * objects[n, VY]
        moved[n, YAW] += yaw
    return moved
