"""Whether a measure rose from one campaign to the next by more than noise accounts for."""

from typing import NamedTuple

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.gate.repeats import Samples

SHUFFLES = 3000
LEVEL = 0.003  # the chance, for each measure, that the shuffle test takes noise for a rise
TELLING = 3  # repeats on each side, from which a case that fell in all of them is taken to have fallen


class Rise(NamedTuple):
    """By case."""

    typical: Flags  # in the merged result
    seen: Flags  # in the merged result or in the mean
    shown: Flags  # seen, and beyond noise


def rise(
    before: Samples, after: Samples, exact: Flags, tolerance: float = 0, gauges: tuple[Samples, Samples] | None = None
) -> Rise:
    """`exact` cases are taken as they stand. `gauges` are a finer number that moves with the measure, on each side."""
    typical = after.typical > before.typical + tolerance
    seen = typical | (after.mean > before.mean + tolerance)
    shown = (seen & exact) | _rises_clear_of_noise(before, after, tolerance, gauges or (before, after))
    if (seen & ~shown).any() and _rises_overall(before, after, ~exact, tolerance):
        shown = seen
    return Rise(typical, seen, shown)


def _rises_clear_of_noise(before: Samples, after: Samples, tolerance: float, gauges: tuple[Samples, Samples]) -> Flags:
    """Every later run is above every earlier one, by more of the gauge than any case whose repeats disagree spans."""
    first, second = gauges
    noise = max(
        first.spread[before.spread > tolerance].max(initial=0), second.spread[after.spread > tolerance].max(initial=0)
    )
    return (after.low > before.high + tolerance) & (first.gap_to(second) > noise)


def _rises_overall(before: Samples, after: Samples, among: Flags, tolerance: float) -> bool:
    """A permutation test: with one stack on both sides, each case's runs could as well have been dealt otherwise."""
    spread = np.maximum(before.high, after.high) - np.minimum(before.low, after.low)
    # Shuffled, cases that plainly fell would look like noise, and hide the others.
    fell = (after.high < before.low) & (np.minimum(before.counts, after.counts) >= TELLING)
    cases = np.flatnonzero(among & (spread > tolerance) & ~fell)
    sizes = np.column_stack([before.counts[cases], after.counts[cases]])
    groups = []  # of cases with the same numbers of runs: a row for each, and how many columns are the earlier side's
    for size in np.unique(sizes, axis=0):
        alike = cases[(sizes == size).all(axis=1)]
        groups.append((np.hstack([before.table(alike), after.table(alike)]) / spread[alike, None], size[0]))
    observed = sum(_score(*group) for group in groups) - 1e-9  # a tie must count, however its sum was rounded
    chance, as_high = np.random.default_rng(0), 0
    for _ in range(SHUFFLES):
        as_high += sum(_score(chance.permuted(table, axis=1), split) for table, split in groups) >= observed
        if as_high >= LEVEL * SHUFFLES:
            return False
    return True


def _score(table: Floats, split: int) -> float:
    """Falls count for nothing, so that fixes cannot offset; the cube lets one large rise outweigh many small ones."""
    return float((np.maximum(table[:, split:].mean(axis=1) - table[:, :split].mean(axis=1), 0) ** 3).sum())
