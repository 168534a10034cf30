"""Whether the pedestrian is where a working stack could hardly overlook them. The car heads along x."""

import math
from typing import NamedTuple

from closecall.pedestrian.motion import WALKER
from closecall.scene.actors import EGO, Actors, X, Y
from closecall.sensors.objects import is_hidden
from closecall.sensors.settings import Mounted

RANGE_SHARE = 0.75  # of a sensor's range; a sound stack may well miss somebody at its very end
FAIR_TIME = 1.0  # s in view without a break, on top of all latency


class View(NamedTuple):
    """A sensor's place on the car, its direction as a unit vector, and what it covers."""

    x: float
    y: float
    forward: float
    left: float
    range: float
    least_cosine: float  # of the angle between its direction and a body in its field of view


def view_of(sensor: Mounted) -> View:
    yaw, half_view = math.radians(sensor.yaw), math.radians(sensor.field_of_view) / 2
    reach = RANGE_SHARE * sensor.range
    return View(float(sensor.x), float(sensor.y), math.cos(yaw), math.sin(yaw), reach, math.cos(half_view))


def shows_pedestrian(view: View, actors: Actors) -> bool:
    x, y = actors[EGO, X] + view.x, actors[EGO, Y] + view.y
    dx, dy = actors[WALKER, X] - x, actors[WALKER, Y] - y
    distance = math.sqrt(dx * dx + dy * dy)
    if distance > view.range or dx * view.forward + dy * view.left < view.least_cosine * distance:
        return False
    return not is_hidden(actors, WALKER, x, y)
