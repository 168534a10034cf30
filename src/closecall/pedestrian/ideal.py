"""The ideal model: the least distance between two points at constant velocities, over ten seconds."""

import numpy as np

from closecall.arrays import Floats
from closecall.pedestrian.published import STUDY_SAMPLE_PERIOD

DURATION = 1999 * STUDY_SAMPLE_PERIOD  # s; the study took 2000 samples


def ideal_distance(inputs: dict[str, Floats], *, published: bool = False) -> Floats:
    """In closed form; or `published`: at the study's samples, with its sine and cosine swapped."""
    heading = np.radians(inputs["ped_orient"])
    forward, left = np.cos(heading), np.sin(heading)
    if published:
        forward, left = np.where(inputs["ped_orient"] == 90, [[0], [1]], [np.sign(forward) * abs(left), abs(forward)])
    x, y = inputs["ped_x"], inputs["ped_y"]
    vx, vy = inputs["ped_speed"] * forward - inputs["car_speed"], inputs["ped_speed"] * left
    nearest = np.clip(-(x * vx + y * vy) / np.maximum(vx * vx + vy * vy, 1e-300), 0, DURATION)
    if published:
        nearest = np.round(nearest / STUDY_SAMPLE_PERIOD) * STUDY_SAMPLE_PERIOD
    return np.hypot(x + vx * nearest, y + vy * nearest)
