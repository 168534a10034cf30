"""What became of each case between two sets of runs."""

from collections.abc import Iterable
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Flags, Floats
from closecall.gate.evidence import rise
from closecall.gate.repeats import Side

MOVED = 0.1  # of the margin


class Change(StrEnum):
    """A case has the first that applies."""

    BROKE = "broke"
    FAILS_MORE_OFTEN = "fails more often"
    FALSE_ALARM = "new false alarm"
    HARDER_IMPACT = "harder impact"
    BREACH = "breaks another rule"
    ERROR = "error"
    MISSING = "missing"
    NEW = "only in the later campaign"
    FIXED = "fixed"
    NOISE = "within noise"
    MOVED = "moved"
    SAME = "same"
    NOT_RERUN = "not rerun"


REGRESSIONS = Change.BROKE, Change.FAILS_MORE_OFTEN, Change.FALSE_ALARM, Change.HARDER_IMPACT, Change.BREACH


def changes(
    before: Side, after: Side, *, due: Flags, impact_tolerance: float, seeds_decide: bool, breaches: Iterable[str] = ()
) -> NDArray[np.object_]:
    """`due` cases must be on the later side. `seeds_decide` if on both sides a seed fixes the outcome of a run.

    `breaches` name the values that count breaches of one rule each.
    """
    # With one run on each side there is no noise to go by, and a change is taken at its word.
    exact = (before.counts == after.counts) & ((before.counts == 1) | (seeds_decide & (before.seeds == after.seeds)))
    failure = rise(before.failed, after.failed, exact, gauges=(before.margin, after.margin))
    mended = rise(after.failed, before.failed, exact, gauges=(after.margin, before.margin))
    alarm = rise(before.false_alarm, after.false_alarm, exact)
    impact = rise(before.impact, after.impact, exact, impact_tolerance)
    breach = np.zeros(len(due), bool)
    for name in breaches:
        earlier, later = (side.samples(side.runs.column(name) > 0) for side in (before, after))
        breach |= rise(earlier, later, exact).shown
    moved = (
        (before.margin.gap_to(after.margin) > MOVED)
        | (before.impact.gap_to(after.impact) > impact_tolerance)
        | (before.false_alarm.gap_to(after.false_alarm) > 0)
    )
    conditions = {
        Change.BROKE: failure.shown & failure.typical,
        Change.FAILS_MORE_OFTEN: failure.shown,
        Change.FALSE_ALARM: alarm.shown,
        Change.HARDER_IMPACT: impact.shown,
        Change.BREACH: breach,
        Change.ERROR: before.errors + after.errors > 0,
        Change.MISSING: due & ~after.present,
        Change.NEW: ~before.present,
        Change.FIXED: mended.shown & mended.typical,
        Change.NOISE: failure.seen | mended.typical | alarm.seen | impact.seen,
        Change.MOVED: moved,
        Change.SAME: after.present,
        Change.NOT_RERUN: before.present,
    }
    return np.array(list(conditions), object)[np.argmax(list(conditions.values()), axis=0)]


def shifts(before: Side, after: Side, name: str) -> Floats:
    """Of one value, later less earlier, in the cases that both sides have it for."""
    earlier, later = (side.samples(side.runs.column(name)).typical for side in (before, after))
    return (later - earlier)[np.isfinite(later - earlier)]
