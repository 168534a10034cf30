"""Counts and the Pareto front, kept up as runs arrive."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import moocore
import numpy as np

from closecall.arrays import Flags, Floats
from closecall.campaign.runs import Runs

# Sifting the front has a fixed cost, so runs pile up between two sifts, until they outweigh it by SIFT_AFTER rows.
SIFT_AFTER = 10_000
PIECE_WEIGHT = 100  # rows that weigh as much, in memory and in time, as one more piece of the pile


def unbeaten(objectives: Floats, *, ties: bool) -> Flags:
    """Which rows are on the Pareto front. Of equal rows all are, with `ties`, or else one."""
    if not len(objectives):
        return np.zeros(0, bool)
    at_least_two = np.tile(objectives, 2) if objectives.shape[1] == 1 else objectives  # as moocore requires
    return moocore.is_nondominated(at_least_two, keep_weakly=ties)


class Totals:
    def __init__(self, objectives: Sequence[str]) -> None:
        self._objectives = objectives
        self._front: list[Runs] = []
        self._unsifted = 0
        self.counts: Counter[str] = Counter()
        self.causes: Counter[str] = Counter()  # of errors
        self.retry_causes: dict[str, list[int]] = defaultdict(list)  # with the runs that a retry then completed
        self.simulated_seconds = 0.0
        self._response_seconds = 0.0

    def add(self, runs: Runs) -> None:
        failed, avoidable, response = runs.failed, runs.column("avoidable"), runs.response_time
        false_alarm = runs.column("false_alarm") == 1
        marks = {
            "failures": failed,
            "errors": runs.errored,
            "untested": runs.untested,
            "at_risk": failed | (runs.passed & (runs.column("at_risk") == 1)),
            "obstacle_collisions": runs.column("hit_obstacle") == 1,
            "collisions": runs.column("collision") == 1,
            "avoidable": failed & (avoidable == 1),
            "unavoidable": failed & (avoidable == 0),
            "false_alarms": false_alarm,
            "needed_no_braking": false_alarm
            | (runs.passed & (runs.column("braked") != 1) & (runs.column("false_alarm") == 0)),
            "retried": runs.retries > 0,
            "timed": np.isfinite(response),
        }
        self.counts.update({"runs": len(runs)} | {name: int(np.count_nonzero(mark)) for name, mark in marks.items()})
        self.causes.update(runs.reason[marks["errors"]])
        for row in np.flatnonzero(marks["retried"] & ~marks["errors"]):
            self.retry_causes[runs.first_error[row]].append(int(runs.run[row]))
        self.simulated_seconds += float(runs.simulated_seconds.sum())
        self._response_seconds += float(response[marks["timed"]].sum())
        self._front.append(runs)
        self._unsifted += len(runs) + PIECE_WEIGHT
        if self._unsifted > SIFT_AFTER + len(self._front[0]):
            self.front()

    @property
    def response_time(self) -> float | None:
        return self._response_seconds / self.counts["timed"] if self.counts["timed"] else None

    def front(self) -> Runs:
        """The runs that no other beats in every objective, in run order. Call it after `add`."""
        candidates = Runs.joined(self._front) if len(self._front) > 1 else self._front[0]
        candidates = candidates[~candidates.errored]
        candidates = candidates[unbeaten(candidates.columns(self._objectives), ties=True)]
        self._front, self._unsifted = [candidates], 0
        return candidates
