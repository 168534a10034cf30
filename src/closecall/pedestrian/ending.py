"""When a run is over."""

import math
from typing import NamedTuple

from closecall.pedestrian import obstacles
from closecall.pedestrian.contact import STANDSTILL, reach
from closecall.pedestrian.motion import WALKER
from closecall.scene.actors import EGO, VX, Actors, X, Y

HORIZON = 100.0  # s
# Beyond contact. With the default bodies these give the study's lines, 2 m to the side and 3.6 m behind.
CLEAR_ASIDE, CLEAR_BEHIND = 0.8, 1.6


class Lines(NamedTuple):
    """A run ends beyond any of these. With a body in the car's way, the pedestrian's two lines do not end it."""

    far_side: float  # the sign of y on the side that the pedestrian did not start on
    crossed: float  # m to that side of the car
    passed: float  # m behind the car's centre
    last_x: float  # the car's x at the end of the road, or `blocked_at` if that comes first
    blocked_at: float  # the car's x when it touches a standing body; infinite if none is in its way


def lines_for(first: Actors, road_length: float) -> Lines:
    a, b = reach(first[EGO], first[WALKER])
    far_side = 1.0 if first[WALKER, Y] <= first[EGO, Y] else -1.0
    blocked_at = obstacles.blocked_at(first)
    return Lines(far_side, b + CLEAR_ASIDE, a + CLEAR_BEHIND, min(first[EGO, X] + road_length, blocked_at), blocked_at)


def overruns(lines: Lines, ahead: float, left: float, car_x: float) -> tuple[float, float, float]:
    """How far each line has been passed, for a pedestrian at (ahead, left) from the car; negative before it."""
    return lines.far_side * left - lines.crossed, -ahead - lines.passed, car_x - lines.last_x


def is_pedestrian_clear(lines: Lines, ahead: float, left: float) -> bool:
    aside, behind, _ = overruns(lines, ahead, left, 0.0)
    return max(aside, behind) > 0.0


def is_beyond(lines: Lines, actors: Actors) -> bool:
    ahead, left = actors[WALKER, X] - actors[EGO, X], actors[WALKER, Y] - actors[EGO, Y]
    aside, behind, down_the_road = overruns(lines, ahead, left, actors[EGO, X])
    return max(aside, behind, down_the_road) > 1e-9  # a sample on a line, but for rounding, is not past it


def last_moved(actors: Actors, time: float, before: float) -> float:
    """The latest time at which the car was seen moving."""
    return time if actors[EGO, VX] > STANDSTILL else before


def is_over(lines: Lines, sampled: Actors, time: float, moved: float, patience: float) -> bool:
    """`sampled` is the latest sample; `patience`, how many seconds the car may stand."""
    car_x, has_arrived = sampled[EGO, X], is_beyond(lines, sampled)
    if lines.blocked_at < math.inf:
        has_arrived = car_x >= lines.last_x
    return has_arrived or time - moved > patience or time >= HORIZON
