"""Picks the cases of an earlier campaign that are worth their runs."""

from dataclasses import dataclass

import numpy as np

from closecall.arrays import Flags
from closecall.campaign.runs import Runs
from closecall.gate.repeats import number_cases
from closecall.scene.noise import mix


@dataclass(frozen=True)
class Selection:
    """All failures, errors and near misses, and so many other `passes`.

    A near miss has a margin of up to `near_miss`, or owes its margin to braking that was called for.
    """

    near_miss: float
    passes: int

    def picks(self, runs: Runs) -> Flags:
        """All runs of the cases that it picks, which depend on nothing but the runs."""
        [cases], _ = number_cases(runs.inputs)
        saved = (runs.column("braked") == 1) & (runs.column("false_alarm") == 0)
        critical = np.isin(cases, cases[runs.errored | (runs.column("margin") <= self.near_miss) | saved])
        others, firsts = np.unique(cases[~critical], return_index=True)
        sampled = others[np.argsort(mix(0, runs.run[~critical][firsts]), kind="stable")[: self.passes]]
        return critical | np.isin(cases, sampled)
