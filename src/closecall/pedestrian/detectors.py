"""Our own detectors' steps: the mock, perfect perception, and the reference, which fuses radar and camera."""

import math

import numpy as np

from closecall.pedestrian import obstacles
from closecall.pedestrian.motion import WALKER
from closecall.scene import noise
from closecall.scene.actors import CAR, COLUMNS, EGO, KIND, LENGTH, PEDESTRIAN, Actors, X, Y, out_of_frame
from closecall.sensors.objects import Model, Pose
from closecall.sensors.tracker import HITS, Tracks, correct

LEAST_VARIANCE = 0.01  # m²; no report is trusted beyond 0.1 m


def mock_detects(seed: int) -> bool:
    """One toss of a coin for the whole run."""
    return noise.uniform(noise.key(seed, 0, WALKER), noise.MOCK) < 0.5


def true_pedestrian(actors: Actors, seen: bool) -> Actors:
    return actors[WALKER : WALKER + int(seen)]


def all_that_matters(actors: Actors) -> Actors:
    """Perfect perception: the pedestrian, and the point at which the car's front would meet a body in its way."""
    blocked_at = obstacles.blocked_at(actors)
    if blocked_at == math.inf:
        return true_pedestrian(actors, True)
    reported = np.zeros((2, COLUMNS))
    for column in range(COLUMNS):
        reported[0, column] = actors[WALKER, column]
    reported[1, KIND], reported[1, X], reported[1, Y] = CAR, blocked_at + actors[EGO, LENGTH] / 2.0, actors[EGO, Y]
    return reported


def fuse(tracks: Tracks, objects: Actors, age: float, pose: Pose, model: Model) -> Tracks:
    """Take in one sensor's report, trusting it along and across its line of sight as the sensor's noise allows."""
    if len(objects) == 0:
        return tracks
    in_map = out_of_frame(objects, pose[0], pose[1], pose[2])
    variances = np.empty((len(objects), 2))
    for n in range(len(objects)):
        dx, dy = in_map[n, X] - pose[0], in_map[n, Y] - pose[1]
        distance = max(math.sqrt(dx * dx + dy * dy), 1e-6)
        along, across = (model.range_noise + model.range_noise_share * distance) / distance, model.bearing_noise
        variances[n, 0] = along * along * dx * dx + across * across * dy * dy + LEAST_VARIANCE
        variances[n, 1] = along * along * dy * dy + across * across * dx * dx + LEAST_VARIANCE
    return correct(tracks, in_map, variances, age)


def confirmed_pedestrians(tracks: Tracks, confirm_after: int) -> Actors:
    """Tracks with enough hits that the camera has called a pedestrian. The radar alone cannot."""
    reported = np.empty((len(tracks), COLUMNS))
    count = 0
    for n in range(len(tracks)):
        if tracks[n, KIND] == PEDESTRIAN and tracks[n, HITS] >= confirm_after:
            for column in range(COLUMNS):
                reported[count, column] = tracks[n, column]
            count += 1
    return reported[:count]
