"""The method of a rerun whose stack may not repeat itself: its table, then repeats of the cases that changed."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from closecall.arrays import Floats
from closecall.campaign.results import Results, read_results
from closecall.campaign.runs import Ints, Runs
from closecall.campaign.store import Store
from closecall.gate.changes import REGRESSIONS, Change
from closecall.gate.comparison import Comparison, compare
from closecall.gate.evidence import ENOUGH_PAIRS, MANY_PAIRS, STEADY_AFTER
from closecall.methods.base import Feedback, Method

AT_ONCE = 4  # cases in a round of repeats, at least


class Confirming(Method):
    """It learns from the store, and not from `tell`, so that a resume can still run the table's errors again."""

    adaptive = False

    def __init__(self, table: Method, earlier: Results, folder: Path, impact_tolerance: float) -> None:
        self._table, self._folder = table, folder
        self._compare: Callable[[], Comparison] = lambda: compare(earlier, read_results(folder), impact_tolerance)
        self._asked = 0
        self._seeds: Ints | None = None

    def ask(self) -> Floats:
        if len(points := self._table.ask()):
            self._seeds = self._table.run_seeds()
        else:
            repeats = self._stored_repeats() or _worth_repeating(self._compare())
            points, self._seeds = repeats.inputs, repeats.seed
        self._asked += len(points)
        return points

    def run_seeds(self) -> Ints | None:
        return self._seeds

    def tell(self, feedback: Feedback) -> None:
        """It is never called."""

    def _stored_repeats(self) -> Runs:
        """On a resume. A repeat that was interrupted becomes one of the next case that was stored."""
        with Store(self._folder) as store:
            numbers = np.arange(self._asked, store.last_run() + 1)
            stored = store.between(self._asked, self._asked + len(numbers))
        return stored[np.searchsorted(stored.run, numbers)]


def _worth_repeating(comparison: Comparison) -> Runs:
    """The later runs to make once more, with their seeds. None, once the verdict is clear or cannot become so."""
    before, after = comparison.before, comparison.after
    exhausted = after.counts >= MANY_PAIRS
    may_repeat = (after.errors + after.untested == 0) & ~exhausted
    # A case that mostly passes stays unconfirmed for what the other cases did, which its own repeats cannot change.
    may_repeat &= (comparison.changes != Change.UNCONFIRMED) | (after.result != "pass")

    def cases(*changes: Change) -> Ints:
        """The greatest change first, since that is the soonest confirmed."""
        found = np.flatnonzero(may_repeat & np.isin(comparison.changes, changes))
        gaps = before.margin.gap_to(after.margin), before.impact.gap_to(after.impact)
        return found[np.lexsort([-gap[found] for gap in gaps])]

    unconfirmed = cases(Change.UNCONFIRMED)
    if not (before.varies or after.varies) and after.repeated < STEADY_AFTER:
        # Does it repeat itself? A stack that mostly fails by chance gives itself away in the cases that improved.
        worse, better = cases(*REGRESSIONS, Change.UNCONFIRMED), cases(Change.FIXED, Change.NOISE)
        probes = np.r_[worse[:AT_ONCE], better[: STEADY_AFTER - AT_ONCE]]
        chosen = np.resize(probes, STEADY_AFTER - after.repeated) if len(probes) else probes
    elif comparison.regressions or np.any((comparison.changes == Change.UNCONFIRMED) & exhausted):
        chosen = unconfirmed[:0]
    else:
        is_tried = (before.counts * after.counts)[unconfirmed] >= ENOUGH_PAIRS
        tried, untried = unconfirmed[is_tried], unconfirmed[~is_tried]
        # Further runs can hardly confirm a case that was tried. They may show noise, which must then hold for each.
        has_room = len(untried) > 0 and len(tried) < AT_ONCE
        chosen = untried[: max(AT_ONCE, len(untried) // 4)] if has_room else tried[:1]
    return after.runs[after.row[chosen]]
