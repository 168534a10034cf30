"""A stack that stays silent where it had to respond, which points to a broken set-up rather than to a weak stack."""

import math
from dataclasses import dataclass

import numpy as np

from closecall.arrays import Flags
from closecall.campaign.runs import Ints

SHORTEST_STRETCH = 5  # silent chances in a row, in a campaign in which the stack did respond at other times
RARE = 0.01  # a stretch is no coincidence if shuffling the runs would give one as long less often than this
MOST_OF_ALL = 0.8  # nor if it holds this share of all chances


@dataclass(frozen=True)
class Stretch:
    runs: int = 0  # those in which the stack had its chance
    first_run: int = 0
    last_run: int = 0


class Silence:
    """Is given, in run order, each run in which the stack had a fair chance to respond."""

    def __init__(self) -> None:
        self.chances = self.missed = 0
        self._longest = self._latest = Stretch()

    def add(self, run: Ints, responded: Flags) -> None:
        if not len(run):
            return
        self.chances += len(run)
        self.missed += int(np.count_nonzero(~responded))
        edges = np.flatnonzero(np.diff(~responded, prepend=False, append=False)).tolist()
        stretches = [
            Stretch(end - start, int(run[start]), int(run[end - 1]))
            for start, end in zip(edges[::2], edges[1::2], strict=True)
        ]
        if self._latest.runs and not responded[0]:
            stretches[0] = Stretch(self._latest.runs + stretches[0].runs, self._latest.first_run, stretches[0].last_run)
        self._longest = max([self._longest, *stretches], key=lambda stretch: stretch.runs)
        self._latest = Stretch() if responded[-1] else stretches[-1]

    def total(self) -> Stretch | None:
        """All chances, if the stack took none of them."""
        return self._longest if 0 < self.missed == self.chances else None

    def long_stretch(self) -> Stretch | None:
        """A stretch of silence that the stack's record in the other runs does not explain."""
        length, responses = self._longest.runs, self.chances - self.missed
        if length < SHORTEST_STRETCH:
            return None
        # The responses leave one gap more than their number, and each gap is as likely as any other to be that long.
        log_in_one_gap = _log_arrangements(self.chances - length, responses) - _log_arrangements(
            self.chances, responses
        )
        is_rare = (responses + 1) * math.exp(log_in_one_gap) < RARE
        return self._longest if is_rare or length >= MOST_OF_ALL * self.chances else None


def _log_arrangements(places: int, things: int) -> float:
    return math.lgamma(places + 1) - math.lgamma(places - things + 1)
