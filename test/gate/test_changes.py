"""The rules of the gate, on runs that are made up so that the truth is known."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from closecall.campaign.runs import Runs
from closecall.gate.changes import REGRESSIONS, Change, changes
from closecall.gate.repeats import sides_of


def runs_with(margins):
    """A row of margins for each case. Infinity stands for a run that is untested."""
    margins = np.array(margins, float)
    count, cases = margins.size, np.repeat(np.arange(len(margins)), margins.shape[1])
    zeros, numbers = np.zeros(count), np.arange(count)
    scenarios = ("x",), numbers, numbers, cases[:, None].astype(float)
    blank = np.full(count, "", object)
    values = np.column_stack([np.minimum(margins, 99).ravel(), np.isinf(margins).ravel()])
    return Runs(*scenarios, ("margin", "untested"), values, zeros, blank, zeros, zeros, blank)


def found(before, after, seeds_decide=False):
    sides = sides_of(runs_with(before), runs_with(after), ["x"])
    return changes(*sides, due=sides[0].present, impact_tolerance=0.1, seeds_decide=seeds_decide).tolist()


def test_repeats_merge_into_the_most_frequent_result_and_a_tie_into_the_worse():
    runs = runs_with([[1, 1, 1, -1], [1, -1, 1, -1], [1, np.nan, 1, 1]])
    side, _ = sides_of(runs, runs, ["x"])
    merged = zip(side.result, side.share, side.errors, strict=True)
    assert set(merged) == {("pass", 0.75, 0), ("fail", 0.5, 0), ("pass", 1, 1)}


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        *((*counts, Change.UNCONFIRMED) for counts in [(1, 1), (1, 3), (3, 1), (2, 2)]),
        (1, 8, Change.BROKE),
        (3, 3, Change.BROKE),
    ],
)
def test_one_case_counts_once_enough_runs_agree(before, after, change):
    assert change in found([[0.01] * before, [5] * before], [[-0.01] * after, [5] * after])


def test_one_lucky_run_is_no_proof_against_a_noisy_stack():
    borderline = [0.3, -0.3] * 10
    assert Change.UNCONFIRMED in found([[0.1], [-0.3]], [[-0.1, -0.5] * 10, borderline])
    assert Change.BROKE in found([[3], [-0.3]], [[-0.1, -0.5] * 10, borderline])
    assert Change.BROKE in found([[0.2], [-0.3]], [[-0.2] * 20, borderline])
    assert Change.BROKE not in found([[0.2], *[[-0.3]] * 3], [[-0.2] * 20, *[borderline] * 3])


def test_where_all_margins_fell_a_case_that_keeps_failing_counts():
    assert Change.BROKE in found([[0.1], *[[5]] * 12], [[-0.1, -0.5] * 4, *[[4] * 8] * 12])


def test_a_case_that_now_mostly_fails_is_noise_only_if_others_improved():
    assert found([[1]], [[-1, -1, -1, 1]]) == [Change.UNCONFIRMED]
    assert found([[1]], [[-1, 1, 1, 1]]) == [Change.NOISE]
    assert found([[1], [-1]], [[-1, -1, -1, 1], [1, 1, 1, -1]]) == [Change.NOISE] * 2


def test_many_cases_that_broke_confirm_each_other():
    assert found([[1]] * 12, [[-1]] * 12) == [Change.BROKE] * 12
    noisy = [[-0.1, -0.5] * 4]
    assert found([[0.1]] * 2, noisy * 2) == [Change.UNCONFIRMED] * 2
    assert found([[0.1]] * 3, noisy * 3) == [Change.BROKE] * 3


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        (-1, np.inf, Change.UNTESTED),
        (1, np.inf, Change.UNTESTED),
        (np.inf, -1, Change.UNTESTED),
        (np.inf, np.inf, Change.WAS_UNTESTED),
        (np.inf, 1, Change.WAS_UNTESTED),
    ],
)
def test_an_untested_run_is_neither_a_pass_nor_a_fix(before, after, change):
    assert found([[before]], [[after]], seeds_decide=True) == [change]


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
