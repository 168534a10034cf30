"""A case is a set of inputs. Its runs, whatever their seeds, are repeats."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from closecall.arrays import Flags, Floats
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
    """One campaign's runs, merged by case. Errors and untested runs are counted, and otherwise left out.

    `cases` gives each run's case, of `count` in all. Every array has an entry for each case.
    `planned` is the side without the repeats that were made because of a result: the runs from `first_repeat` on.
    """

    def __init__(self, runs: Runs, cases: Ints, count: int, first_repeat: int | None = None) -> None:
        self.runs, self._sound = runs, ~runs.errored & ~runs.untested
        self.planned = self
        if first_repeat is not None and not (planned := runs.run < first_repeat).all():
            self.planned = Side(runs[planned], cases[planned], count)
        self._cases = cases[self._sound]
        self.counts = np.bincount(self._cases, minlength=count)
        self.errors = np.bincount(cases[runs.errored], minlength=count)
        self.untested = np.bincount(cases[runs.untested], minlength=count)
        self.present = self.counts + self.errors + self.untested > 0
        self.failed = self.samples(runs.failed)
        self.false_alarm = self.samples(false_alarm := runs.column("false_alarm") == 1)
        self.impact = self.samples(np.nan_to_num(runs.column("impact_speed")))
        self.margin = self.samples(runs.column("margin"))
        self.seeds = np.bincount(self._cases, mix(0, runs.seed[self._sound]), count)  # a fingerprint of each case's

        results = np.select([runs.failed, false_alarm], [FAIL, FALSE_ALARM], PASS)
        tally = np.zeros((count, len(RESULTS)), int)
        np.add.at(tally, (self._cases, results[self._sound]), 1)
        without = np.select([self.errors > 0, self.untested > 0], ["error", "untested"], "not run")
        self.result = np.where(self.counts, RESULTS[tally.argmax(axis=1)], without)
        self.share = tally.max(axis=1) / np.where(self.counts, self.counts, np.nan)
        order = np.lexsort([~runs.untested, results, ~runs.errored, cases])
        present, firsts = np.unique(cases[order], return_index=True)
        self.row = np.full(count, -1)  # of the run to look at: an error, or else the worst
        self.row[present] = order[firsts]

    def samples(self, by_run: np.ndarray) -> Samples:
        values = by_run[self._sound].astype(float)
        return Samples(values[np.lexsort([values, self._cases])], self.counts)

    @property
    def repeated(self) -> int:
        """How many runs have the inputs and the seed of another before them."""
        return len(self._twins[0])

    @cached_property
    def varies(self) -> bool:
        """Whether the same inputs and the same seed have given other values."""
        first, second = (self.runs.values[self._sound][rows] for rows in self._twins)
        return not np.allclose(first, second, rtol=0, atol=1e-6, equal_nan=True)

    def shares_a_seed(self, other: "Side") -> Flags:
        shared = np.isin(self._case_and_seed, other._case_and_seed)
        return np.bincount(self._cases[shared], minlength=len(self.counts)) > 0

    @cached_property
    def _case_and_seed(self) -> Ints:
        return self._cases * 2**32 + self.runs.seed[self._sound]

    @cached_property
    def _twins(self) -> tuple[Ints, Ints]:
        order = np.argsort(self._case_and_seed)
        same = np.diff(self._case_and_seed[order]) == 0
        return order[:-1][same], order[1:][same]


def sides_of(
    before: Runs, after: Runs, names: Sequence[str], first_repeats: Sequence[int | None] = (None, None)
) -> tuple[Side, Side]:
    """With the same numbering of cases, by the inputs that are named."""
    (earlier, later), count = number_cases(before.columns(names), after.columns(names))
    return Side(before, earlier, count, first_repeats[0]), Side(after, later, count, first_repeats[1])
