"""One pass over a store, which keeps what reports need in a bounded size however many runs there are."""

from dataclasses import dataclass

import moocore
import numpy as np

from closecall.arrays import Floats
from closecall.campaign.cells import first_in_cell
from closecall.campaign.results import Results
from closecall.campaign.runs import Ints, Runs
from closecall.campaign.store import Store
from closecall.scene.noise import mix

KEPT = 10_000  # runs of each verdict
CLOSEST = 1_000
STEPS = 40  # of the curve of hypervolume


@dataclass(frozen=True)
class Survey:
    failures: Runs  # all of them, or an even sample of KEPT; likewise the next two
    passes: Runs
    errors: Runs
    closest: Runs  # the passes with the least margin, least first
    new_cells: Ints  # the runs that were the first to fail in their cell
    fronts: list[tuple[int, Floats]]  # after this many runs: the objectives on the Pareto front


def sample(runs: Runs, most: int) -> Runs:
    """An even sample, in run order. A sample of samples is the sample of the whole."""
    return runs if len(runs) <= most else runs[np.sort(np.argpartition(mix(0, runs.run), most)[:most])]


def survey(results: Results) -> Survey:
    ranges, objectives = results.campaign.ranges(), results.objectives
    with Store(results.folder) as store:
        failures = passes = errors = closest = pioneers = store.between(0, 0)
        end = max(store.last_run() + 1, 1)
        marks = np.unique(np.append(np.linspace(0, end, STEPS), np.geomspace(1, end, STEPS)).round().astype(int))
        fronts = {0: np.empty((0, len(objectives)))}
        for chunk in store.chunks():
            failed, passed = chunk[chunk.failed], chunk[chunk.column("margin") > 0]
            failures = sample(Runs.joined([failures, failed]), KEPT)
            passes = sample(Runs.joined([passes, sample(passed, KEPT)]), KEPT)
            errors = sample(Runs.joined([errors, chunk[chunk.errored]]), KEPT)
            closest = _closest(Runs.joined([closest, _closest(passed)]))
            pioneers = Runs.joined([pioneers, failed])
            pioneers = pioneers[first_in_cell(pioneers, ranges)]
            points = chunk.columns(objectives)[~chunk.errored]
            steps = marks[np.searchsorted(marks, chunk.run[~chunk.errored], side="right")]
            for step in np.unique(steps).tolist():
                fronts[step] = _front(np.vstack([fronts[max(fronts)], points[steps == step]]))
    return Survey(failures, passes, errors, closest, pioneers.run, list(fronts.items()))


def _closest(passes: Runs) -> Runs:
    return passes[np.argsort(passes.column("margin"), kind="stable")[:CLOSEST]]


def _front(points: Floats) -> Floats:
    return points[moocore.is_nondominated(points)] if points.shape[1] > 1 else points.min(axis=0, keepdims=True)
