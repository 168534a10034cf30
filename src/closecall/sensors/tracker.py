"""A constant-velocity Kalman tracker in the map frame, with gated nearest-neighbour association.

A track is a row: an actor's columns, then the columns below. The two axes are filtered apart.
"""

import math

import numpy as np
from numpy.typing import NDArray

from closecall.scene.actors import COLUMNS, HEIGHT, ID, KIND, LENGTH, UNKNOWN, VX, WIDTH, Actors, X, Y

Tracks = NDArray[np.float64]

# Covariances of position and velocity; each takes two columns, for x and y.
POSITION_VARIANCE, COVARIANCE, VELOCITY_VARIANCE = COLUMNS, COLUMNS + 2, COLUMNS + 4
HITS, UNSEEN_FOR, SOURCE_ID, CLAIMED = range(COLUMNS + 6, COLUMNS + 10)
TRACK_COLUMNS = COLUMNS + 10

GATE = 16.0  # squared standard deviations
ACCELERATION_DENSITY = 0.5  # m²/s³: a pedestrian may change speed by about 0.7 m/s in a second
NEW_VELOCITY_VARIANCE = 9.0  # (m/s)²
FORGET_AFTER = 0.5  # s unseen


def no_tracks() -> Tracks:
    return np.empty((0, TRACK_COLUMNS))


def predict(tracks: Tracks, dt: float) -> Tracks:
    """Move the tracks on by `dt` seconds, in place, and return those not yet forgotten."""
    kept = 0
    for n in range(len(tracks)):
        tracks[n, UNSEEN_FOR] += dt
        if tracks[n, UNSEEN_FOR] > max(FORGET_AFTER, dt) + 1e-9:
            continue
        for axis in range(2):
            velocity_variance, covariance = tracks[n, VELOCITY_VARIANCE + axis], tracks[n, COVARIANCE + axis]
            drift = ACCELERATION_DENSITY * dt
            tracks[n, X + axis] += tracks[n, VX + axis] * dt
            tracks[n, POSITION_VARIANCE + axis] += dt * (2.0 * covariance + dt * (velocity_variance + drift / 3.0))
            tracks[n, COVARIANCE + axis] = covariance + dt * (velocity_variance + drift / 2.0)
            tracks[n, VELOCITY_VARIANCE + axis] = velocity_variance + drift
        if kept != n:
            for column in range(TRACK_COLUMNS):
                tracks[kept, column] = tracks[n, column]
        kept += 1
    return tracks[:kept]


def correct(tracks: Tracks, objects: Actors, variances: NDArray[np.float64], age: float) -> Tracks:
    """Take in objects measured `age` seconds ago, with (n, 2) position variances.

    Objects with an id keep to it. Afterwards a track's CLAIMED column is the index of its object, or -1.
    """
    for n in range(len(tracks)):
        tracks[n, CLAIMED] = -1.0
    for index in range(len(objects)):
        n = _nearest(tracks, objects, variances, index, age)
        if n < 0:
            tracks, n = _with_new_track(tracks, objects, variances, index, age), len(tracks)
        else:
            for axis in range(2):
                _update(tracks, n, axis, objects[index, X + axis], variances[index, axis], age)
        if objects[index, KIND] != UNKNOWN:
            for column in (KIND, LENGTH, WIDTH, HEIGHT):
                tracks[n, column] = objects[index, column]
        tracks[n, HITS] += 1.0
        tracks[n, UNSEEN_FOR], tracks[n, CLAIMED] = 0.0, index
    return tracks


def _innovation(tracks: Tracks, n: int, axis: int, measured: float, variance: float, age: float) -> tuple[float, float]:
    """The measurement's surprise, and its variance."""
    spread = tracks[n, POSITION_VARIANCE + axis] + variance
    spread += age * (age * tracks[n, VELOCITY_VARIANCE + axis] - 2.0 * tracks[n, COVARIANCE + axis])
    return measured - tracks[n, X + axis] + age * tracks[n, VX + axis], spread


def _nearest(tracks: Tracks, objects: Actors, variances: NDArray[np.float64], index: int, age: float) -> int:
    best, least = -1, math.inf if objects[index, ID] else GATE
    for n in range(len(tracks)):
        kinds_differ = tracks[n, KIND] * objects[index, KIND] != UNKNOWN and tracks[n, KIND] != objects[index, KIND]
        if tracks[n, CLAIMED] >= 0.0 or tracks[n, SOURCE_ID] != objects[index, ID] or kinds_differ:
            continue
        distance = 0.0
        for axis in range(2):
            surprise, spread = _innovation(tracks, n, axis, objects[index, X + axis], variances[index, axis], age)
            distance += surprise * surprise / spread
        if distance < least:
            best, least = n, distance
    return best


def _update(tracks: Tracks, n: int, axis: int, measured: float, variance: float, age: float) -> None:
    surprise, spread = _innovation(tracks, n, axis, measured, variance, age)
    with_position = tracks[n, POSITION_VARIANCE + axis] - age * tracks[n, COVARIANCE + axis]
    with_velocity = tracks[n, COVARIANCE + axis] - age * tracks[n, VELOCITY_VARIANCE + axis]
    tracks[n, X + axis] += with_position * surprise / spread
    tracks[n, VX + axis] += with_velocity * surprise / spread
    tracks[n, POSITION_VARIANCE + axis] -= with_position * with_position / spread
    tracks[n, COVARIANCE + axis] -= with_position * with_velocity / spread
    tracks[n, VELOCITY_VARIANCE + axis] -= with_velocity * with_velocity / spread


def _with_new_track(tracks: Tracks, objects: Actors, variances: NDArray[np.float64], index: int, age: float) -> Tracks:
    new = len(tracks)
    grown = np.zeros((new + 1, TRACK_COLUMNS))
    highest_id = 0.0
    for n in range(new):
        highest_id = max(highest_id, tracks[n, ID])
        for column in range(TRACK_COLUMNS):
            grown[n, column] = tracks[n, column]
    grown[new, ID], grown[new, SOURCE_ID] = highest_id + 1.0, objects[index, ID]
    grown[new, X], grown[new, Y] = objects[index, X], objects[index, Y]
    for axis in range(2):
        grown[new, POSITION_VARIANCE + axis] = variances[index, axis] + age * age * NEW_VELOCITY_VARIANCE
        grown[new, COVARIANCE + axis] = age * NEW_VELOCITY_VARIANCE
        grown[new, VELOCITY_VARIANCE + axis] = NEW_VELOCITY_VARIANCE
    return grown
