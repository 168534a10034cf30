"""What reports need of a store's runs, in a bounded size however many there are."""

import numpy as np

from closecall.arrays import Floats
from closecall.campaign.cells import first_in_cell
from closecall.campaign.runs import Runs
from closecall.campaign.store import Store
from closecall.campaign.totals import unbeaten
from closecall.scene.noise import mix

KEPT = 10_000  # runs of each verdict
CLOSEST = 1_000
STEPS = 40  # of the curve of hypervolume: so many at even distances, and as many that crowd at its start


def sample(runs: Runs, most: int) -> Runs:
    """An even sample, in run order. A sample of samples is the sample of the whole."""
    return runs if len(runs) <= most else runs[np.sort(np.argpartition(mix(0, runs.run), most)[:most])]


class Survey:
    """Is given each of a store's chunks, in order."""

    def __init__(self, store: Store, ranges: dict[str, tuple[float, float]], objectives: tuple[str, ...]) -> None:
        nothing, end = store.between(0, 0), max(store.last_run() + 1, 1)
        self._ranges, self._objectives = ranges, objectives
        self._steps = np.unique(np.append(np.linspace(0, end, STEPS), np.geomspace(1, end, STEPS)).round().astype(int))
        self.failures = self.passes = self.errors = self.untested = nothing  # all of each, or an even sample of KEPT
        self.closest = nothing  # the passes with the least margin, least first
        self.pioneers = nothing  # the runs that were the first to fail in their cell
        # After so many runs: the objectives on the Pareto front.
        self.fronts: dict[int, Floats] = {0: np.empty((0, len(objectives)))}

    def add(self, chunk: Runs) -> None:
        failed, passed = chunk[chunk.failed], chunk[chunk.passed]
        self.failures = sample(Runs.joined([self.failures, failed]), KEPT)
        self.passes = sample(Runs.joined([self.passes, sample(passed, KEPT)]), KEPT)
        self.errors = sample(Runs.joined([self.errors, chunk[chunk.errored]]), KEPT)
        self.untested = sample(Runs.joined([self.untested, chunk[chunk.untested]]), KEPT)
        self.closest = _closest(Runs.joined([self.closest, _closest(passed)]))
        candidates = Runs.joined([self.pioneers, failed])
        self.pioneers = candidates[first_in_cell(candidates, self._ranges)]
        points = chunk.columns(self._objectives)[~chunk.errored]
        steps = self._steps[np.searchsorted(self._steps, chunk.run[~chunk.errored], side="right")]
        for step in np.unique(steps).tolist():
            contenders = np.vstack([self.last_front, points[steps == step]])
            self.fronts[step] = contenders[unbeaten(contenders, ties=False)]

    @property
    def last_front(self) -> Floats:
        return self.fronts[max(self.fronts)]

    def sound(self) -> Runs:
        """The failures and passes that are kept, in run order."""
        return Runs.joined([self.failures, self.passes])

    def kept(self) -> Runs:
        """With the errors and the untested runs too."""
        return Runs.joined([self.failures, self.passes, self.errors, self.untested])


def _closest(passes: Runs) -> Runs:
    return passes[np.argsort(passes.column("margin"), kind="stable")[:CLOSEST]]
