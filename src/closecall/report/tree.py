"""A small decision tree (CART, by Gini impurity), whose leaves are boxes with bounds of few digits.

The tests hold it to scikit-learn's. That one stays out of the product because its import alone costs 0.6 s of CPU and
90 MiB: four times the whole report of a usual campaign, and nearly as much memory again. The boxes and their bounds
would still be ours to make.
"""

from dataclasses import dataclass, replace

import numpy as np

from closecall.arrays import Flags, Floats


@dataclass(frozen=True)
class Box:
    """The points with low < x <= high in every input. An end that no split has set is infinite."""

    low: Floats
    high: Floats

    def holds(self, points: Floats) -> Flags:
        return np.all((points > self.low) & (points <= self.high), axis=1)


def failing_boxes(points: Floats, failed: Flags, weights: Floats, *, depth: int, least: int = 1) -> list[Box]:
    """The leaves in which failures outweigh passes. Each holds at least `least` points; leaves that agree merge."""

    def grow(box: Box, rows: np.ndarray, levels: int) -> list[tuple[Box, bool]]:
        fails = bool(weights[rows] @ (2 * failed[rows] - 1) > 0)
        split = _best_split(points[rows], failed[rows], weights[rows], least) if levels else None
        if split is None:
            return [(box, fails)]
        column, cut = split
        chosen, below = np.arange(points.shape[1]) == column, points[rows, column] <= cut
        leaves = grow(replace(box, high=np.where(chosen, cut, box.high)), rows[below], levels - 1)
        leaves += grow(replace(box, low=np.where(chosen, cut, box.low)), rows[~below], levels - 1)
        return leaves if len({verdict for _, verdict in leaves}) > 1 else [(box, fails)]

    everywhere = Box(np.full(points.shape[1], -np.inf), np.full(points.shape[1], np.inf))
    return [box for box, fails in grow(everywhere, np.arange(len(points)), depth) if fails]


def _best_split(points: Floats, failed: Flags, weights: Floats, least: int) -> tuple[int, float] | None:
    if failed.all() or not failed.any():
        return None
    best, highest, sizes = None, -np.inf, np.arange(1, len(points))
    for column, values in enumerate(points.T):
        order = np.argsort(values, kind="stable")
        values, total, failing = values[order], weights[order].cumsum(), (weights * failed)[order].cumsum()
        # With two classes, the split of least impurity is the one at which this is greatest.
        purity = failing[:-1] ** 2 / total[:-1] + (failing[-1] - failing[:-1]) ** 2 / (total[-1] - total[:-1])
        purity[(values[1:] == values[:-1]) | (sizes < least) | (sizes > len(points) - least)] = -np.inf
        if purity[place := purity.argmax()] > highest:
            best, highest = (column, _plain_number_between(values[place], values[place + 1])), purity[place]
    return best


def _plain_number_between(low: float, high: float) -> float:
    """Well clear of both, and with few digits, so that a rule as printed is the rule as counted."""
    middle = (low + high) / 2
    rounded = (float(f"{middle:.{digits}g}") for digits in range(2, 18))
    return next((number for number in rounded if abs(number - middle) < 0.4 * (high - low)), float(low))
