"""The pedestrian as a point against the car's box, grown by the pedestrian's size. The car heads along x."""

import math

from closecall.scene.actors import LENGTH, VX, VY, WIDTH, YAW, Actor, Actors, X, Y
from closecall.scene.base import NO_DANGER
from closecall.scene.boxes import entry_time

STANDSTILL = 0.01  # m/s


def reach(ego: Actor, other: Actor) -> tuple[float, float]:
    """How near the centres are, along x and y, at contact. The pedestrian is an ellipse, boxed in the car's axes."""
    length, width = other[LENGTH], other[WIDTH]
    if length != width:
        cos, sin = math.cos(other[YAW]), math.sin(other[YAW])
        length, width = _norm(length * cos, width * sin), _norm(length * sin, width * cos)
    return (ego[LENGTH] + length) / 2.0, (ego[WIDTH] + width) / 2.0


def time_to_contact(ego: Actor, other: Actor, a: float, b: float) -> float:
    """If both keep their velocities; infinite if they miss."""
    return entry_time(other[X] - ego[X], other[Y] - ego[Y], other[VX] - ego[VX], other[VY] - ego[VY], a, b)


def time_to_collision(ego: Actor, objects: Actors) -> float:
    least = NO_DANGER
    for n in range(len(objects)):
        a, b = reach(ego, objects[n])
        least = min(least, time_to_contact(ego, objects[n], a, b))
    return least


def _norm(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)
