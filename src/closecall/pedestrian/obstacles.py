"""The bodies besides the car and the pedestrian. They stand still, at any heading, and the car drives along x."""

import math

from closecall.pedestrian.motion import WALKER
from closecall.scene.actors import EGO, LENGTH, WIDTH, YAW, Actor, Actors, X, Y
from closecall.scene.boxes import interval_within


def touching_between(ego: Actor, body: Actor) -> tuple[float, float]:
    """The car's x at its first and at its last contact with the body; (inf, -inf) if it passes clear.

    Two boxes touch when their shadows overlap on all four of their axes.
    """
    cos, sin, left = math.cos(body[YAW]), math.sin(body[YAW]), ego[Y] - body[Y]
    a, b, length, width = ego[LENGTH] / 2.0, ego[WIDTH] / 2.0, body[LENGTH] / 2.0, body[WIDTH] / 2.0
    if abs(left) > b + length * abs(sin) + width * abs(cos):
        return math.inf, -math.inf
    along_road = a + length * abs(cos) + width * abs(sin)
    lengthwise = interval_within(left * sin, cos, length + a * abs(cos) + b * abs(sin))
    crosswise = interval_within(left * cos, -sin, width + a * abs(sin) + b * abs(cos))
    return (
        body[X] + max(-along_road, lengthwise[0], crosswise[0]),
        body[X] + min(along_road, lengthwise[1], crosswise[1]),
    )


def blocked_at(actors: Actors) -> float:
    """The car's x at its first contact with a body in its way; infinite if the way is free."""
    nearest = math.inf
    for n in range(WALKER + 1, len(actors)):
        first, last = touching_between(actors[EGO], actors[n])
        if last >= actors[EGO, X]:
            nearest = min(nearest, first)
    return nearest
