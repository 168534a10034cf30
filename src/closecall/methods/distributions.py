"""Mixtures, and histograms from users' files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from scipy.optimize.elementwise import find_root

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.tables import Table, read_table

_COLUMNS = {
    "low": ("low", "lower", "min", "from", "start", "left"),
    "high": ("high", "upper", "max", "to", "end", "right"),
    "count": ("count", "counts", "frequency", "weight", "share", "percent", "probability"),
}
FEWEST_MEASUREMENTS = 20


class Mixture:
    """A weighted choice among distributions, with the calls of a frozen scipy.stats one."""

    def __init__(self, parts: Sequence[Any], weights: Sequence[float]) -> None:
        self._parts, self._weights = parts, np.array(weights, float) / sum(weights)

    def pdf(self, x: ArrayLike) -> Floats:
        return self._blend("pdf", x)

    def cdf(self, x: ArrayLike) -> Floats:
        return self._blend("cdf", x)

    def sf(self, x: ArrayLike) -> Floats:
        return self._blend("sf", x)

    def ppf(self, q: ArrayLike) -> Floats:
        return self._invert("ppf", "cdf", q)

    def isf(self, q: ArrayLike) -> Floats:
        return self._invert("isf", "sf", q)

    def _blend(self, call: str, x: ArrayLike) -> Floats:
        return np.sum([w * getattr(part, call)(x) for part, w in zip(self._parts, self._weights, strict=True)], axis=0)

    def _invert(self, inverse: str, forward: str, q: ArrayLike) -> Floats:
        ends = np.array([getattr(part, inverse)(q) for part in self._parts])  # the answer lies between the parts' own
        low, high = ends.min(0), ends.max(0)
        found = find_root(lambda x, q: self._blend(forward, x) - q, (low, high), args=(np.asarray(q),))
        nearer = np.where(np.abs(found.f_bracket[0]) < np.abs(found.f_bracket[1]), low, high)
        return np.where(found.success, found.x, nearer)  # a bracket can fail only by rounding, at one of its ends


def read_histogram(path: Path, unit: str) -> Any:
    """Bins as rows of low, high and count, or one column of measurements. The density is even within a bin."""
    table = read_table(path)
    if len(table.names or table.rows[0]) == 1:
        measured = table.numbers(0, "the measurement", unit)
        if len(measured) < FEWEST_MEASUREMENTS or min(measured) == max(measured):
            raise BadInput(f"{path}: one column is read as measurements; give {FEWEST_MEASUREMENTS} or more that vary")
        return stats.rv_histogram(np.histogram(measured, "rice"), density=False)
    columns = _bin_columns(table)
    low, high = (np.array(table.numbers(columns[name], name, unit)) for name in ("low", "high"))
    count = np.array(table.numbers(columns["count"], "count"))
    if table.unit_of(columns["low"]) != table.unit_of(columns["high"]):
        raise BadInput(f"{path}: give low and high the same unit")
    order = np.argsort(low)
    overlaps = np.zeros(len(low), bool)
    overlaps[order[1:]] = low[order[1:]] < high[order[:-1]]
    faults = {"low is not below high": low >= high, "the count is negative": count < 0, "bins overlap": overlaps}
    for cause, rows in faults.items():
        if rows.any():
            raise table.refuse(int(rows.argmax()), cause)
    if not count.any():
        raise BadInput(f"{path}: every count is zero")
    edges = np.unique([low, high])
    counts = np.zeros(len(edges) - 1)  # a gap between two bins stays empty
    counts[np.searchsorted(edges, low)] = count
    return stats.rv_histogram((counts, edges), density=False)


def _bin_columns(table: Table) -> dict[str, int]:
    if not table.names and len(table.rows[0]) == len(_COLUMNS):
        return {name: column for column, name in enumerate(_COLUMNS)}
    found = {name: [n for n, given in enumerate(table.names) if given in words] for name, words in _COLUMNS.items()}
    if any(len(columns) != 1 for columns in found.values()):
        given = ", ".join(table.names) or f"{len(table.rows[0])} columns without names"
        raise BadInput(f"{table.path}: a histogram needs one column each of low, high and count; found {given}")
    return {name: columns[0] for name, columns in found.items()}
