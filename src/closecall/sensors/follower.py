"""Turns a user's detections into moving objects at the current tick. It adds no object and keeps none alive."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from closecall.scene.actors import COLUMNS, HEIGHT, ID, KIND, LENGTH, PEDESTRIAN, VX, VY, Actors, X, Y, no_actors
from closecall.scene.clock import whole_ticks
from closecall.sensors import tracker

POSITION_VARIANCE = 0.04  # m²; assumed, since most messages carry none
PEDESTRIAN_SIZE = (0.4, 0.4, 1.8)  # m; assumed likewise


def pedestrians_at(states: Sequence[Sequence[float]]) -> Actors:
    """Actors from rows of (x, y, vx, vy)."""
    objects = np.zeros((len(states), COLUMNS))
    objects[:, [X, Y, VX, VY]] = np.reshape(np.array(states, float), (-1, 4))
    objects[:, KIND], objects[:, LENGTH : HEIGHT + 1] = PEDESTRIAN, PEDESTRIAN_SIZE
    return objects


class Follower:
    def __init__(self, latency: float) -> None:
        self._delay = whole_ticks(latency)
        self._tracks = tracker.no_tracks()
        self._tracked_until = -np.inf
        self._on_the_way: deque[tuple[int, float, Actors]] = deque()
        self._delivered = (0.0, no_actors())

    def add(self, tick: int, time: float, objects: Actors) -> None:
        """Take an output that came at `tick` and shows the map at `time`. NaN velocities and ids of 0 are tracked."""
        if not np.isfinite(objects[:, [X, Y]]).all() or np.isinf(objects).any():
            raise ValueError("the detector reported a position or velocity that is not a number")
        self._tracks = tracker.predict(self._tracks, min(max(time - self._tracked_until, 0.0), 1e3))
        self._tracks = tracker.correct(self._tracks, objects, np.full((len(objects), 2), POSITION_VARIANCE), 0.0)
        self._tracked_until = time
        followed = objects.copy()
        for track in self._tracks[self._tracks[:, tracker.CLAIMED] >= 0]:
            row = followed[int(track[tracker.CLAIMED])]
            row[ID] = track[ID]
            if np.isnan(row[VX] + row[VY]):
                row[VX], row[VY] = track[VX], track[VY]
        self._on_the_way.append((tick + self._delay, time, followed))

    def objects(self, tick: int, time: float) -> Actors:
        """The newest output whose latency has passed, moved on to `time`."""
        while self._on_the_way and self._on_the_way[0][0] <= tick:
            self._delivered = self._on_the_way.popleft()[1:]
        then, objects = self._delivered
        moved = objects.copy()
        moved[:, X : Y + 1] += objects[:, VX : VY + 1] * (time - then)
        return moved
