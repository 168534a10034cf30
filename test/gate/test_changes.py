"""The rules of the gate, on runs that are made up so that the truth is known."""

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from closecall.campaign.runs import Runs
from closecall.gate.changes import REGRESSIONS, Change, changes
from closecall.gate.repeats import sides_of


def runs_with(margins):
    """A row of margins for each case."""
    margins = np.array(margins, float)
    count, cases = margins.size, np.repeat(np.arange(len(margins)), margins.shape[1])
    zeros, numbers = np.zeros(count), np.arange(count)
    scenarios = ("x",), numbers, numbers, cases[:, None].astype(float)
    blank = np.full(count, "", object)
    return Runs(*scenarios, ("margin",), margins.reshape(-1, 1), zeros, blank, zeros, zeros, blank)


def found(before, after, seeds_decide=False):
    sides = sides_of(runs_with(before), runs_with(after), ["x"])
    return changes(*sides, due=sides[0].present, impact_tolerance=0.1, seeds_decide=seeds_decide).tolist()


def test_repeats_merge_into_the_most_frequent_result_and_a_tie_into_the_worse():
    runs = runs_with([[1, 1, 1, -1], [1, -1, 1, -1], [1, np.nan, 1, 1]])
    side, _ = sides_of(runs, runs, ["x"])
    merged = zip(side.result, side.share, side.errors, strict=True)
    assert set(merged) == {("pass", 0.75, 0), ("fail", 0.5, 0), ("pass", 1, 1)}


def test_without_noise_one_case_is_enough_however_many_repeats():
    for before, after in (1, 1), (1, 3), (3, 1), (2, 2):
        assert Change.BROKE in found([[0.01] * before, [5] * before], [[-0.01] * after, [5] * after])


def test_with_the_same_seeds_of_our_own_parts_one_run_is_enough():
    before, after = [[1, 1, 1, 1, 1]], [[1, 1, -1, 1, 1]]
    assert found(before, after, seeds_decide=True) == [Change.FAILS_MORE_OFTEN]
    assert found(before, after) == [Change.NOISE]


def test_fixes_do_not_offset_a_case_that_broke():
    chance = np.random.default_rng(1)
    means = np.array([[0] * 20 + [-3] * 100 + [1], [0] * 20 + [3] * 100 + [-1]])
    before, after = chance.normal(means[:, :, None], 0.4, (2, 121, 10))
    counts = Counter(found(before, after))
    assert counts[Change.BROKE] >= 1
    assert counts[Change.FIXED] >= 100


def test_failing_more_often_counts_though_no_merged_result_changes():
    assert found([[1] * 10] * 10, [[1] * 7 + [-1] * 3] * 10) == [Change.FAILS_MORE_OFTEN] * 10


def test_noise_alone_seldom_gives_a_regression():
    chance, alarms, flips = np.random.default_rng(2), 0, 0
    for repeats in [(1, 5), (3, 3), (5, 5)] * 40:
        means = chance.uniform(-1, 2, (60, 1))
        counts = Counter(found(*(means + 0.2 * chance.standard_t(3, (60, n)) for n in repeats)))
        alarms, flips = alarms + any(counts[it] for it in REGRESSIONS), flips + bool(counts[Change.NOISE])
    assert flips > 100
    assert alarms <= 4


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.lists(st.floats(-2, 2), min_size=3, max_size=3), min_size=1, max_size=8))
def test_the_order_of_repeats_changes_nothing(margins):
    assert set(found(margins, [row[::-1] for row in margins])) == {Change.SAME}
