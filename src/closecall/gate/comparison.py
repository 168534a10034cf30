"""Two results folders, case by case."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from closecall.campaign.results import Results
from closecall.campaign.store import Store
from closecall.errors import BadInput
from closecall.gate.changes import REGRESSIONS, UNDECIDED, Change, changes
from closecall.gate.likeness import refuse_other_ladder, refuse_unlike, seeds_decide, shared_inputs
from closecall.gate.repeats import Side, sides_of
from closecall.gate.selection import Selection
from closecall.intersection.drive.judge import BREACHES
from closecall.report.objections import objections


@dataclass(frozen=True)
class Comparison:
    results: tuple[Results, Results]
    before: Side
    after: Side
    inputs: list[str]
    changes: NDArray[np.object_]  # a Change for each case

    @cached_property
    def counts(self) -> Counter[Change]:
        return Counter(self.changes)

    @property
    def regressions(self) -> int:
        return sum(self.counts[change] for change in REGRESSIONS)

    @property
    def is_whole(self) -> bool:
        """Whether a regression would have shown. It cannot where the stack was never put to the test."""
        compared = np.any((self.before.counts > 0) & (self.after.counts > 0))
        undecided = any(self.counts[change] for change in UNDECIDED) or bool(objections(self.results[1]))
        return bool(compared) and not undecided and all(it.is_whole for it in self.results)

    @property
    def exit_status(self) -> int:
        return 1 if self.regressions else 0 if self.is_whole else 3


def compare(earlier: Results, later: Results, impact_tolerance: float) -> Comparison:
    """Every earlier case is due, unless the later campaign is a rerun: then those that its selection picks."""
    if earlier.folder.samefile(later.folder):
        raise BadInput(f"cannot compare {earlier.folder} with itself")
    refuse_unlike(earlier, later.campaign, later.settings)
    refuse_other_ladder(earlier, later)
    inputs = shared_inputs(earlier.campaign, later.campaign)
    with Store(earlier.folder) as first, Store(later.folder) as second:
        first_repeats = [store.fact("first_repeat") for store in (first, second)]
        before, after = sides_of(first.runs(), second.runs(), inputs, first_repeats)
        selection = second.fact("selection")
    due = before.present
    if selection and due.any():
        due = due & Selection(**selection).picks(before.runs)[before.row]
    decided = seeds_decide(earlier) and seeds_decide(later)
    breaches = BREACHES.values() if earlier.campaign.scene == "intersection" else ()
    found = changes(before, after, due=due, impact_tolerance=impact_tolerance, seeds_decide=decided, breaches=breaches)
    return Comparison((earlier, later), before, after, inputs, found)
