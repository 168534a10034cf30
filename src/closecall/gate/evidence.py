"""Whether a measure rose from one campaign to the next by more than noise accounts for."""

from typing import NamedTuple

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.gate.repeats import Samples

SHUFFLES = 3000
LEVEL = 0.003  # the chance, for each measure, that the shuffle test takes noise for a rise
TELLING = 3  # repeats on each side


class Rise(NamedTuple):
    """By case."""

    seen: Flags  # in the merged result
    shown: Flags  # beyond noise, in the merged result or in the mean


def rise(before: Samples, after: Samples, exact: Flags, tolerance: float, gauges: tuple[Samples, Samples]) -> Rise:
    """`exact` cases are taken as they stand. `gauges` are a finer number that moves with the measure, or itself."""
    seen, on_average = after.typical > before.typical + tolerance, after.mean > before.mean + tolerance
    unsteady = [side.high - side.low > tolerance for side in (before, after)]
    noise = max((gauge.high - gauge.low)[it].max(initial=0) for gauge, it in zip(gauges, unsteady, strict=True))
    gap = np.maximum(gauges[1].low - gauges[0].high, gauges[0].low - gauges[1].high)
    shown = (exact & (seen | on_average)) | ((after.low > before.high + tolerance) & (gap > noise))
    doubtful = (seen | on_average) & ~shown
    if doubtful.any() and _rises_overall(before, after, ~exact, tolerance):
        shown |= doubtful
    return Rise(seen, shown)


def _rises_overall(before: Samples, after: Samples, among: Flags, tolerance: float) -> bool:
    """A permutation test: with one stack on both sides, each case's runs could as well have been dealt otherwise."""
    spread = np.maximum(before.high, after.high) - np.minimum(before.low, after.low)
    # Shuffled, cases that plainly fell would look like noise, and hide the others.
    fell = (after.high < before.low) & (np.minimum(before.counts, after.counts) >= TELLING)
    cases = np.flatnonzero(among & (spread > tolerance) & ~fell)
    sizes = np.column_stack([before.counts[cases], after.counts[cases]])
    groups = []
    for size in np.unique(sizes, axis=0):
        alike = cases[(sizes == size).all(axis=1)]
        groups.append((np.hstack([before.table(alike), after.table(alike)]) / spread[alike, None], size[0]))
    observed, chance, as_high = sum(_score(*group) for group in groups), np.random.default_rng(0), 0
    for _ in range(SHUFFLES):
        as_high += sum(_score(chance.permuted(table, axis=1), split) for table, split in groups) >= observed - 1e-9
        if as_high >= LEVEL * SHUFFLES:
            return False
    return True


def _score(table: Floats, split: int) -> float:
    """Falls count for nothing, so that fixes cannot offset; the cube lets one large rise outweigh many small ones."""
    return float((np.maximum(table[:, split:].mean(axis=1) - table[:, :split].mean(axis=1), 0) ** 3).sum())
