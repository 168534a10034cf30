"""Where a scene lies in another simulator's world."""

import math
from typing import NamedTuple

import numpy as np

from closecall.scene.actors import YAW, Actors, X, Y, out_of_frame


class Placement(NamedTuple):
    """The scene's origin and the direction of its x axis, in a right-handed world."""

    x: float
    y: float
    yaw: float

    def into_world(self, actors: Actors) -> Actors:
        return _wrapped(out_of_frame(actors, *self))

    def into_scene(self, actors: Actors) -> Actors:
        shifted = actors.copy()
        shifted[:, X] -= self.x
        shifted[:, Y] -= self.y
        return _wrapped(out_of_frame(shifted, 0.0, 0.0, -self.yaw))


def _wrapped(actors: Actors) -> Actors:
    actors[:, YAW] -= math.tau * np.round(actors[:, YAW] / math.tau)
    return actors
