"""The reference emergency brake: it waits for the last moment at which it can stop, then brakes to a standstill."""

import math
from typing import NamedTuple

from closecall.pedestrian.contact import STANDSTILL, reach, time_to_contact
from closecall.scene.actors import VX, Actor, Actors, X
from closecall.scene.actuator import follow
from closecall.scene.clock import TICK


class Brake(NamedTuple):
    """The fields of ReferenceBrakes, for compiled code."""

    delay: float
    jerk: float
    max_deceleration: float
    lead_time: float
    reserve: float
    side_buffer: float


def command(
    brake: Brake, bites_at: float, acceleration: float, time: float, ego: Actor, objects: Actors
) -> tuple[float, float]:
    """The next state: when the brakes bite (infinite until they are triggered), and the acceleration."""
    if bites_at == math.inf:
        wait = _time_to_spare(brake, ego, objects)
        if wait < TICK:  # timed within the tick, so that the margin does not jump with the tick
            bites_at = time + max(wait, 0.0) + brake.delay
    share = min(max((time + TICK - bites_at) / TICK, 0.0), 1.0)
    return bites_at, follow(acceleration, -brake.max_deceleration, brake.jerk, share)


def _time_to_spare(brake: Brake, ego: Actor, objects: Actors) -> float:
    speed, least = ego[VX], math.inf
    if speed <= STANDSTILL:
        return least
    needed = speed * (brake.lead_time + speed / (2.0 * brake.max_deceleration)) + brake.reserve
    for n in range(len(objects)):
        a, b = reach(ego, objects[n])
        ttc = time_to_contact(ego, objects[n], a, b + brake.side_buffer)
        if ttc < math.inf:
            to_conflict = objects[n, X] + objects[n, VX] * ttc - ego[X] - a
            least = min(least, (to_conflict - needed) / speed)
    return least
