"""One vehicle's speeds, by a linear program that follows its schedule as closely as its limits allow."""

import math
from typing import NamedTuple

import highspy
import numpy as np

from closecall.intersection.case import HARDEST_ACCELERATION, HARDEST_BRAKING, PIECE, STOPPED

SHORT = 0.05  # m by which a mark is missed or passed, so that no vehicle rests on an event's very edge
SPARE = 0.01  # m/s² below the limits, for rounding the speeds
ROLLING = STOPPED + 0.1  # m/s that surely do not count as stopped
PROGRESS = 0.01  # the worth of a metre at any knot, beside one at a mark: with nothing else to do, drive on


class Halt(NamedTuple):
    time: float
    nearest: float  # m from the start
    furthest: float
    rolling_from: float  # from this time until the halt, it must not count as stopped


class Timetable(NamedTuple):
    """Pairs are (time, distance)."""

    not_before: list[tuple[float, float]]
    deadlines: list[tuple[float, float]]
    halt: Halt | None


def plan_speeds(timetable: Timetable, speed_limit: float, horizon: float, smoothness: float) -> list[float] | None:
    """Speeds, one every PIECE from rest, or None if the timetable cannot be kept.

    The columns are the distance and the speed at each knot, and the speed lost by braking on each piece.
    """
    n = round(horizon / PIECE)
    k = np.arange(n)
    s, v, brake = 0, n + 1, 2 * n + 2  # where each kind of column starts
    lower, cost = np.zeros(3 * n + 2), np.zeros(3 * n + 2)
    upper = np.repeat([math.inf, speed_limit, (-HARDEST_BRAKING - SPARE) * PIECE], [n + 1, n + 1, n])
    upper[[s, v]] = 0
    if halt := timetable.halt:
        knot = min(math.ceil(halt.time / PIECE), n)
        lower[s + knot], upper[s + knot], upper[v + knot] = halt.nearest, halt.furthest, 0
        lower[v + max(int(halt.rolling_from / PIECE), 1) : v + knot] = ROLLING

    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", 1)
    highs.addVars(len(lower), lower, upper)

    def add_rows(columns: np.ndarray, weights: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
        starts = np.arange(len(columns)) * columns.shape[1]
        values = np.broadcast_to(weights, columns.shape).ravel()
        highs.addRows(len(columns), low, high, columns.size, starts, columns.ravel(), values)

    zero = np.zeros(n)
    # Distance follows from speed. Speed falls only by braking, and rises no faster than the limit allows.
    steps = np.column_stack([s + k + 1, s + k, v + k, v + k + 1])
    add_rows(steps, np.array([1, -1, -PIECE / 2, -PIECE / 2]), zero, zero)
    changes = np.column_stack([v + k + 1, v + k, brake + k])
    add_rows(changes, np.array([1.0, -1, 1]), zero, zero + (HARDEST_ACCELERATION - SPARE) * PIECE)

    for bounds, latest in ((timetable.not_before, False), (timetable.deadlines, True)):
        if not bounds:
            continue
        time, distance = np.array(bounds).T
        time = np.clip(time, 0, horizon)
        piece = np.minimum((time / PIECE).astype(int), n - 1)
        since = time - piece * PIECE
        late = since**2 / (2 * PIECE)  # the share of the piece's last speed in the distance at that time
        columns = np.column_stack([s + piece, v + piece, v + piece + 1])
        weights = np.column_stack([np.ones(len(time)), since - late, late])
        if latest:
            add_rows(columns, weights, distance + SHORT, np.full(len(time), math.inf))
        else:
            add_rows(columns, weights, np.zeros(len(time)), np.maximum(distance - SHORT, 0))
            np.subtract.at(cost, columns, weights)
    cost[s:v] -= PROGRESS
    cost[brake:] = smoothness
    highs.changeColsCost(len(cost), np.arange(len(cost)), cost)
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    speeds = np.round(highs.getSolution().col_value[v:brake], 4)
    return (np.clip(speeds, 0, speed_limit) + 0.0).tolist()
