"""The built-in simulator's motion: a car along x, a pedestrian along a straight line, and parked cars.

A plan has one row for each actor: an actor's columns, then the columns below.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from closecall.scene.actors import COLUMNS, EGO, VX, VY, YAW, Actors, X, Y

Plan = NDArray[np.float64]

SPEED, WAIT, RUN_UP = range(COLUMNS, COLUMNS + 3)
PLAN_COLUMNS = COLUMNS + 3
WALKER = 1  # the pedestrian's row


class Profile(NamedTuple):
    """How a simulator departs from the scenario that it was given."""

    sample_period: float = 0.0  # s; 0 measures in closed form
    pedestrian_dx: float = 0.0
    pedestrian_dy: float = 0.0
    car_dx: float = 0.0
    settles_at: float = 0.0  # m/s that the car drifts to; 0 holds its speed
    speeds_up_by: float = 0.0  # m/s²
    slows_down_by: float = 0.0
    road_end: float = math.inf  # m driven


# The last two are fits to the 800 scenarios of Borg et al. (ICST 2021).
PROFILES = {
    "ideal": Profile(),
    "prescan": Profile(0.005, pedestrian_dx=0.11, pedestrian_dy=1.2005, road_end=100.0),
    "prosivic": Profile(0.04, car_dx=0.5, settles_at=10.35, speeds_up_by=2.7, slows_down_by=4.15, road_end=100.0),
}


def start(plan: Plan, profile: Profile, actors: Actors) -> None:
    """Fill `actors` with the world at time 0."""
    for n in range(len(plan)):
        for column in range(COLUMNS):
            actors[n, column] = plan[n, column]
    actors[EGO, X] += profile.car_dx
    actors[EGO, VX] = plan[EGO, SPEED]
    _walk(plan, profile, 0.0, actors)


def step(plan: Plan, profile: Profile, before: Actors, command: float, dt: float, time: float, after: Actors) -> None:
    """Move the car on by `dt` to `time`, under an acceleration `command`. `after` begins as any earlier state."""
    speed = before[EGO, VX]
    if command != 0.0:
        acceleration, limit = command, 0.0 if command < 0.0 else max(speed, plan[EGO, SPEED])
    elif profile.settles_at and speed > 0.0:
        limit = profile.settles_at
        acceleration = profile.speeds_up_by if speed < limit else -profile.slows_down_by
    else:
        acceleration, limit = 0.0, speed
    changing = min(dt, (limit - speed) / acceleration) if acceleration else 0.0
    final = limit if changing < dt else speed + acceleration * dt
    after[EGO, X] = before[EGO, X] + (speed + final) / 2.0 * changing + final * (dt - changing)
    after[EGO, VX] = final
    _walk(plan, profile, time, after)


def samples_until(time: float, period: float) -> int:
    """How many samples are taken up to and including `time`; the first is at 0."""
    return int(time / period + 1e-6) + 1


def _walk(plan: Plan, profile: Profile, time: float, actors: Actors) -> None:
    speed, run_up = plan[WALKER, SPEED], plan[WALKER, RUN_UP]
    walking = time - plan[WALKER, WAIT]
    if walking < 0.0:
        speed = distance = 0.0
    elif speed * walking < 2.0 * run_up:
        speed *= speed * walking / (2.0 * run_up)
        distance = speed * walking / 2.0
    else:
        distance = speed * walking - run_up
    cos, sin = math.cos(plan[WALKER, YAW]), math.sin(plan[WALKER, YAW])
    actors[WALKER, X] = plan[WALKER, X] + profile.pedestrian_dx + distance * cos
    actors[WALKER, Y] = plan[WALKER, Y] + profile.pedestrian_dy + distance * sin
    actors[WALKER, VX], actors[WALKER, VY] = speed * cos, speed * sin
