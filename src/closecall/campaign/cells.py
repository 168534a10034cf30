"""Distinct failures: near-copies share a cell of a grid over the inputs, and count once."""

import numpy as np

from closecall.campaign.runs import Ints, Runs
from closecall.methods.base import BINS


def cells_of(runs: Runs, ranges: dict[str, tuple[float, float]]) -> Ints:
    """(n, inputs) bin numbers. A table's rows beyond a range fall in further bins of the same width."""
    low, high = np.array([ranges[name] for name in runs.input_names]).T
    shares = (runs.inputs - low) / np.where(high > low, high - low, 1)
    return np.floor(np.where(shares == 1, BINS - 1, shares * BINS)).astype(np.int64)


def worst_first(runs: Runs) -> Runs:
    """Failures by falling impact speed, where the scene has one, and then all by rising margin."""
    impact = np.where(runs.failed, np.nan_to_num(runs.column("impact_speed")), -1)
    return runs[np.lexsort([runs.run, runs.column("margin"), -impact])]


def first_in_cell(runs: Runs, ranges: dict[str, tuple[float, float]]) -> Ints:
    """The position of the first row in each cell, in order."""
    cells = np.ascontiguousarray(cells_of(runs, ranges))
    return np.sort(np.unique(cells.view(f"V{8 * cells.shape[1]}").ravel(), return_index=True)[1])


def worst_distinct(runs: Runs, ranges: dict[str, tuple[float, float]]) -> Runs:
    """The worst failure of each failing cell, worst first."""
    failures = worst_first(runs[runs.failed])
    return failures[first_in_cell(failures, ranges)]
