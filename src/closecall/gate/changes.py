"""What became of each case between two sets of runs."""

from collections.abc import Iterable
from enum import StrEnum
from functools import partial
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Flags, Floats
from closecall.gate.evidence import margins_fell, repeats_itself, rise
from closecall.gate.repeats import Samples, Side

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
    UNTESTED = "untested on one side"
    UNCONFIRMED = "unconfirmed"
    NEW = "only in the later campaign"
    WAS_UNTESTED = "untested before"
    FIXED = "fixed"
    NOISE = "within noise"
    MOVED = "moved"
    SAME = "same"
    NOT_RERUN = "not rerun"


REGRESSIONS = Change.BROKE, Change.FAILS_MORE_OFTEN, Change.FALSE_ALARM, Change.HARDER_IMPACT, Change.BREACH
UNDECIDED = Change.ERROR, Change.MISSING, Change.UNTESTED, Change.UNCONFIRMED  # each may hide a regression


def changes(
    before: Side, after: Side, *, due: Flags, impact_tolerance: float, seeds_decide: bool, breaches: Iterable[str] = ()
) -> NDArray[np.object_]:
    """`due` cases must be on the later side. `seeds_decide` if on both sides a seed fixes the outcome of a run.

    `breaches` name the values that count breaches of one rule each.
    """
    sides = before, after
    if not seeds_decide and repeats_itself(before, after):
        sides, seeds_decide = (before.planned, after.planned), True
    failed, margin = attrgetter("failed"), attrgetter("margin")
    is_worse = not seeds_decide and margins_fell(before, after, MOVED)
    rise_in = partial(rise, sides, seeds_decide=seeds_decide)
    failure = rise_in(failed, is_worse=is_worse, gauge=margin)
    mended = rise((sides[1], sides[0]), failed, seeds_decide=seeds_decide, gauge=margin)
    alarm = rise_in(attrgetter("false_alarm"))
    impact = rise_in(attrgetter("impact"), is_worse=is_worse, tolerance=impact_tolerance)
    broken = [rise_in(partial(_breached, name)) for name in breaches]
    rises = [failure, alarm, impact, *broken]
    newly_untested = (after.untested > 0) & (before.counts > 0) & ((before.untested == 0) | (after.counts == 0))
    fails_untried = (before.untested > 0) & (before.counts == 0) & (after.failed.high > 0)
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
        Change.BREACH: np.any([np.zeros_like(due), *(it.shown for it in broken)], axis=0),
        Change.ERROR: before.errors + after.errors > 0,
        Change.MISSING: due & ~after.present,
        Change.UNTESTED: newly_untested | fails_untried,
        Change.UNCONFIRMED: np.any([it.doubtful for it in rises], axis=0),
        Change.NEW: ~before.present,
        Change.WAS_UNTESTED: (before.untested > 0) & after.present,
        Change.FIXED: mended.shown & mended.typical,
        Change.NOISE: mended.typical | np.any([it.seen for it in rises], axis=0),
        Change.MOVED: moved,
        Change.SAME: after.present,
        Change.NOT_RERUN: before.present,
    }
    return np.array(list(conditions), object)[np.argmax(list(conditions.values()), axis=0)]


def _breached(name: str, side: Side) -> Samples:
    return side.samples(side.runs.column(name) > 0)


def shifts(before: Side, after: Side, name: str) -> Floats:
    """Of one value, later less earlier, in the cases that both sides have it for."""
    earlier, later = (side.samples(side.runs.column(name)).typical for side in (before, after))
    return (later - earlier)[np.isfinite(later - earlier)]
