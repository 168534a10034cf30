import numpy as np
import pytest

import closecall

UNIT = {name: closecall.Input(0, 1) for name in "abc"}


def pocket(x):
    return np.linalg.norm(x - 0.7, axis=1) - 0.08


def test_nsga2_finds_more_failures_than_random_in_exactly_the_budget():
    calls = []

    def system(x):
        calls.append(len(x))
        return pocket(x)

    guided, blind = closecall.search(system, UNIT, runs=333), closecall.search(pocket, UNIT, runs=333, method="random")
    assert sum(calls) == guided.runs == blind.runs == 333
    assert len(guided.failures) > 10 * max(len(blind.failures), 1) and (pocket(guided.failures) <= 0).all()
    assert len(np.unique(guided.points, axis=0)) == 333


def test_ties_are_settled_by_the_seed():
    first, again, other = (
        closecall.search(lambda x: np.round(x[:, :2]) - 0.5, UNIT, runs=200, seed=seed).points for seed in (4, 4, 5)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("method", ["nsga2", "random"])
def test_each_value_stays_under_its_own_name(method):
    order = np.random.default_rng(0).permutation(12)
    inputs = {f"p{n}": closecall.Input(10 * n, 10 * n + 1) for n in order}
    found = closecall.search(lambda x: x[:, 0] % 1 - 0.5, inputs, runs=60, method=method)
    assert found.names == tuple(inputs) and (found.points // 10 == order).all()


def test_several_objectives_give_a_front():
    found = closecall.search(lambda x: np.column_stack([x[:, 0] + x[:, 1], 1 - x[:, 0] + x[:, 1]]), UNIT, runs=600)
    assert np.ptp(found.front[:, 0]) > 0.8 and np.median(found.front[:, 1]) < 0.05


def test_nan_is_an_error_and_never_a_pass():
    with pytest.warns(RuntimeWarning, match="were errors"):
        found = closecall.search(lambda x: np.where(x[:, 0] > 0.5, np.nan, x[:, 1]), UNIT, runs=50, method="random")
    assert (found.errored == (found.points[:, 0] > 0.5)).all()


@pytest.mark.parametrize(
    "system",
    [
        lambda x: [np.nan if a > 0.5 else b > 0.7 for a, b, _ in x],
        lambda x: [np.float32("nan") if a > 0.5 else b > 0.7 for a, b, _ in x],
        lambda x: [None if a > 0.5 else 0.7 - b for a, b, _ in x],
        lambda x: np.ma.masked_where(x[:, 0] > 0.5, 0.7 - x[:, 1]),
    ],
)
def test_a_gap_among_the_answers_is_an_error_and_changes_no_other_verdict(system):
    with pytest.warns(RuntimeWarning, match="were errors"):
        found = closecall.search(system, UNIT, runs=60, population_size=4)
    broke, bad = found.points[:, 0] > 0.5, found.points[:, 1] > 0.7
    assert (found.errored == broke).all() and (found.failed == bad & ~broke).all() and found.failed.any()


@pytest.mark.parametrize(
    ("system", "inputs", "options", "cause"),
    [
        (lambda x: np.zeros(3), UNIT, {}, "shape"),
        (lambda x: np.zeros(len(x), int), UNIT, {}, "integers"),
        (lambda x: 1 / 0, UNIT, {}, "ZeroDivisionError"),
        (pocket, {"a": closecall.Input(2, 1)}, {}, "below"),
        (pocket, {"a": closecall.Input()}, {}, "range"),
        (pocket, UNIT, {"population": 5}, "population_size"),
    ],
)
def test_bad_requests_name_their_cause(system, inputs, options, cause):
    with pytest.raises(closecall.BadInput, match=cause):
        closecall.search(system, inputs, **options)
