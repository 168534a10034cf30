"""A case is a set of inputs. Its runs, whatever their seeds, are repeats."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from closecall.arrays import Floats
from closecall.campaign.runs import Ints, Runs
from closecall.scene.noise import mix

RESULTS = np.array(["fail", "false alarm", "pass"], object)  # worst first, so that a tie goes to the worse
FAIL, FALSE_ALARM, PASS = range(len(RESULTS))


def number_cases(*inputs: Floats) -> tuple[list[Ints], int]:
    """The case of each row of each table, and how many cases there are. Inputs match to seven digits."""
    rows = np.ascontiguousarray(np.vstack(inputs).astype(np.float32) + 0.0)  # adding turns -0 into 0
    found, cases = np.unique(rows.view(f"V{4 * rows.shape[1]}").ravel(), return_inverse=True)
    return np.split(cases, np.cumsum([len(table) for table in inputs[:-1]])), len(found)


@dataclass(frozen=True)
class Samples:
    """One number from each run, by case. A case with no runs has NaN for each statistic."""

    values: Floats  # ordered by case, and rising within each
    counts: Ints

    @cached_property
    def starts(self) -> Ints:
        return self.counts.cumsum() - self.counts

    @cached_property
    def low(self) -> Floats:
        return self._at(0)

    @cached_property
    def high(self) -> Floats:
        return self._at(self.counts - 1)

    @property
    def spread(self) -> Floats:
        return self.high - self.low

    def gap_to(self, other: "Samples") -> Floats:
        """Between the two ranges of each case; negative where they overlap."""
        return np.maximum(other.low - self.high, self.low - other.high)

    @cached_property
    def typical(self) -> Floats:
        """The upper median. Of zeros and ones that is the more frequent."""
        return self._at(self.counts // 2)

    @cached_property
    def mean(self) -> Floats:
        sums = np.bincount(np.repeat(np.arange(len(self.counts)), self.counts), self.values, len(self.counts))
        return sums / np.where(self.counts, self.counts, np.nan)

    def table(self, cases: Ints) -> Floats:
        """A row for each of some cases, which all have the same number of runs."""
        return self.values[self.starts[cases, None] + np.arange(self.counts[cases[0]])]

    def _at(self, offsets: Ints | int) -> Floats:
        return np.append(self.values, np.nan)[np.where(self.counts, self.starts + offsets, -1)]


class Side:
    """One campaign's runs, merged by case. Errors are counted, and otherwise left out.

    `cases` gives each run's case, of `count` in all. Every attribute but `runs` has an entry for each case.
    """

    def __init__(self, runs: Runs, cases: Ints, count: int) -> None:
        self.runs, self._sound = runs, ~runs.errored
        self._cases = cases[self._sound]
        self.counts = np.bincount(self._cases, minlength=count)
        self.errors = np.bincount(cases[~self._sound], minlength=count)
        self.present = self.counts + self.errors > 0
        self.failed = self.samples(runs.failed)
        self.false_alarm = self.samples(false_alarm := runs.column("false_alarm") == 1)
        self.impact = self.samples(np.nan_to_num(runs.column("impact_speed")))
        self.margin = self.samples(runs.column("margin"))
        self.seeds = np.bincount(self._cases, mix(0, runs.seed[self._sound]), count)  # a fingerprint of each case's

        results = np.select([runs.failed, false_alarm], [FAIL, FALSE_ALARM], PASS)
        tally = np.zeros((count, len(RESULTS)), int)
        np.add.at(tally, (self._cases, results[self._sound]), 1)
        self.result = np.where(self.counts, RESULTS[tally.argmax(axis=1)], np.where(self.errors, "error", "not run"))
        self.share = tally.max(axis=1) / np.where(self.counts, self.counts, np.nan)
        order = np.lexsort([results, self._sound, cases])
        present, firsts = np.unique(cases[order], return_index=True)
        self.row = np.full(count, -1)  # of the run to look at: an error, or else the worst
        self.row[present] = order[firsts]

    def samples(self, by_run: np.ndarray) -> Samples:
        values = by_run[self._sound].astype(float)
        return Samples(values[np.lexsort([values, self._cases])], self.counts)


def sides_of(before: Runs, after: Runs, names: Sequence[str]) -> tuple[Side, Side]:
    """With the same numbering of cases, by the inputs that are named."""
    (earlier, later), count = number_cases(before.columns(names), after.columns(names))
    return Side(before, earlier, count), Side(after, later, count)
