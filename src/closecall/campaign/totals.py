"""Counts and the Pareto front, kept up as runs arrive."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import moocore
import numpy as np

from closecall.campaign.runs import Runs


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
        marks = {
            "failures": failed,
            "errors": runs.errored,
            "collisions": runs.column("collision") == 1,
            "avoidable": failed & (avoidable == 1),
            "unavoidable": failed & (avoidable == 0),
            "false_alarms": runs.column("false_alarm") == 1,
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
        self._unsifted += len(runs) + 100  # a chunk has a cost of its own
        if self._unsifted > 10_000 + len(self._front[0]):
            self.front()

    @property
    def response_time(self) -> float | None:
        return self._response_seconds / self.counts["timed"] if self.counts["timed"] else None

    def front(self) -> Runs:
        """The runs that no other beats in every objective, in run order. Call it after `add`."""
        candidates = Runs.joined(self._front) if len(self._front) > 1 else self._front[0]
        candidates = candidates[~candidates.errored]
        if len(candidates):
            objectives = candidates.columns([*self._objectives] * (2 if len(self._objectives) == 1 else 1))
            candidates = candidates[moocore.is_nondominated(objectives, keep_weakly=True)]
        self._front, self._unsifted = [candidates], 0
        return candidates
