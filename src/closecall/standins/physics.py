"""What both stand-ins take from the built-in simulator, and a plain picture for their cameras."""

import math
from typing import Any

import numpy as np

from closecall.pedestrian import motion
from closecall.scene.actors import COLUMNS, EGO, VX, X

_PLAN, _STATE, _IDEAL = np.zeros((2, motion.PLAN_COLUMNS)), np.zeros((2, COLUMNS)), motion.Profile()
_PLAN[EGO, motion.SPEED] = math.inf
SKY, ROAD, BODY = (135, 180, 235), (90, 90, 90), (220, 40, 30)  # red, green, blue


def travel(speed: float, acceleration: float, seconds: float) -> tuple[float, float]:
    """The distance that a car covers, and its speed then. Braking never makes it reverse."""
    _STATE[EGO, X], _STATE[EGO, VX] = 0.0, speed
    motion.step(_PLAN, _IDEAL, _STATE, acceleration, seconds, 0.0, _STATE)
    return float(_STATE[EGO, X]), float(_STATE[EGO, VX])


def picture(width: int, height: int, view: float, eye: float, bodies: list[tuple[float, float, float, float]]) -> Any:
    """RGB, over `view` degrees, from `eye` metres up. A body is metres ahead, to the right, wide and tall."""
    pixels = np.empty((height, width, 3), np.uint8)
    pixels[: height // 2], pixels[height // 2 :] = np.tile(SKY, (width, 1)), np.tile(ROAD, (width, 1))
    for ahead, right, wide, tall in bodies:
        if ahead > 0.1:
            scale = width / 2 / math.tan(math.radians(view / 2)) / ahead
            left_edge, right_edge = (max(round(width / 2 + scale * (right + side * wide / 2)), 0) for side in (-1, 1))
            top, bottom = (max(round(height / 2 + scale * (eye - level)), 0) for level in (tall, 0))
            pixels[top:bottom, left_edge:right_edge] = BODY
    return pixels
