"""Whether a measure rose from one campaign to the next by more than noise accounts for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.gate.repeats import Samples, Side

SHUFFLES = 3000
LEVEL = 0.003  # the chance, for each measure, that the shuffle test takes noise for a rise
TELLING = 3  # repeats on each side, from which a case that fell in all of them is taken to have fallen
MOST_SHUFFLED = 500  # cases whose margins are compared; more would only take longer
STEADY_AFTER = 7  # repeats that all gave the same values, from which a stack is taken to repeat itself
ENOUGH_PAIRS = 8  # of an earlier and a later run, for one case to count alone: 1 and 8 runs, or 3 and 3
MANY_PAIRS = 20  # from which luck is so rare that a smaller gap will do
FEWEST_TOGETHER = 3  # cases that are worse in every one of enough runs, from which they confirm each other
LOPSIDED = 3  # times as many cases worse as better, from which the changes do not look like noise

Measure = Callable[[Side], Samples]


class Rise(NamedTuple):
    """By case."""

    typical: Flags  # in the merged result
    seen: Flags  # in the merged result or in the mean
    shown: Flags  # seen, and beyond noise
    doubtful: Flags  # not shown, and not accounted for by noise either


def repeats_itself(before: Side, after: Side) -> bool:
    """Whether the runs show that a seed fixes the outcome. The earlier stack is trusted unless its runs object."""
    return after.repeated >= STEADY_AFTER and not after.varies and not before.varies


def margins_fell(before: Side, after: Side, by: float) -> bool:
    """Whether they fell over all cases, by more than noise accounts for. Then the stacks are not the same."""
    shared = before.present & after.present
    return _rises_overall(after.planned.margin, before.planned.margin, shared & (shared.cumsum() <= MOST_SHUFFLED), by)


def rise(
    sides: tuple[Side, Side],
    measure: Measure,
    *,
    seeds_decide: bool,
    is_worse: bool = False,
    tolerance: float | None = None,
    gauge: Measure | None = None,
) -> Rise:
    """The measure is 0 or 1, unless it has a `tolerance`. `gauge` is a finer number that moves with it.

    `is_worse` if the later stack is known to leave less margin, so that luck is no longer the likely cause of a rise.
    """
    first, second = sides
    before, after, slack = measure(first), measure(second), tolerance or 0
    typical = after.typical > before.typical + slack
    seen = typical | (after.mean > before.mean + slack)
    always = after.low > before.high + slack
    exact = seeds_decide & (first.counts == second.counts) & (first.seeds == second.seeds)
    if not (seen & ~exact).any():
        return Rise(typical, seen, seen, np.zeros_like(seen))

    # Repeats that were chosen by their results would bias whatever takes all runs as alike.
    planned = measure(first.planned), measure(second.planned)
    if _rises_overall(*planned, ~exact, slack):
        return Rise(typical, seen, seen, np.zeros_like(seen))
    # Noise goes both ways, so the cases that improved tell how many may have worsened by chance.
    shifts = planned[1].mean - planned[0].mean
    worsened, improved = np.sum(shifts > slack), np.sum(shifts < -slack)
    pairs, replayed = before.counts * after.counts, seeds_decide & first.shares_a_seed(second)
    lasting = always & (pairs >= ENOUGH_PAIRS)
    together = lasting.sum() >= FEWEST_TOGETHER and lasting.sum() > LOPSIDED * improved

    gap, spread, noise = _gaps((before, after), (gauge(first), gauge(second)) if gauge else (before, after), slack)
    # A single run shows no noise of its own, and may have been a lucky one.
    widest = np.maximum(noise, spread) * np.where(pairs < MANY_PAIRS, 2, 1)
    is_clear = gap > np.where(np.minimum(before.counts, after.counts) == 1, widest, noise)
    if tolerance is None:
        is_clear |= (pairs >= MANY_PAIRS) & (gap > spread) & (improved < FEWEST_TOGETHER)
        is_one_sided = is_worse or worsened > LOPSIDED * improved
        doubtful = always | (typical & (before.counts == 1) & ~replayed & is_one_sided)
        # Repeats that pass show that the later stack has noise, but not that the earlier one had as much.
        if (added := shifts[shifts > 0].sum()) >= FEWEST_TOGETHER and added > LOPSIDED * -shifts[shifts < 0].sum():
            doubtful |= (shifts > 0) & (before.high == 0) & ~exact
    else:  # by chance alone, one run lies below n others once in n + 1 times
        doubtful = always & (is_worse | ((gap > spread) & (~lasting | (gap > noise))))
    shown = (seen & exact) | (always & replayed) | (lasting & (is_worse | together | is_clear))
    return Rise(typical, seen, shown, doubtful & ~shown)


def _gaps(measures: Sequence[Samples], gauges: Sequence[Samples], slack: float) -> tuple[Floats, Floats, float]:
    """In the gauge: each case's gap between the sides, its own spread, and the widest of any case that wavers."""
    noise = max(gauge.spread[it.spread > slack].max(initial=0) for it, gauge in zip(measures, gauges, strict=True))
    return gauges[0].gap_to(gauges[1]), np.maximum(gauges[0].spread, gauges[1].spread), noise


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
