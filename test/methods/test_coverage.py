import numpy as np
import pytest
from coverage_search import CUBE, METHODS, failures, reference, spread
from island_problems import tilted_boxes

import closecall


def test_it_covers_islands_far_better_than_the_other_searches():
    failing = reference(tilted_boxes, CUBE, 30_000)
    ours, *others = (spread(failures(tilted_boxes, CUBE, method, 1), CUBE, failing) for method in METHODS)
    assert ours[0] >= 5 * max(cells for cells, _ in others)
    assert ours[1] <= 0.7 * min(distance for _, distance in others)


def test_a_larger_budget_only_adds_runs():
    short, long = (closecall.search(tilted_boxes, CUBE, runs=runs, method="coverage") for runs in (75, 100))
    assert np.array_equal(short.points, long.points[:75])


def test_verdicts_alone_are_enough():
    found = closecall.search(lambda x: x[:, 0] + x[:, 1] > 1.7, CUBE, runs=200, method="coverage")
    assert found.failed.mean() > 0.25  # of a region that fills 4.5 %


def test_it_keeps_out_of_a_region_that_errors():
    with pytest.warns(RuntimeWarning):
        found = closecall.search(
            lambda x: np.where(x[:, 1] > 0.6, np.nan, 0.9 - x[:, 0]), CUBE, runs=200, method="coverage"
        )
    assert found.errored[100:].mean() < 0.4 < found.failed[100:].mean()


def test_with_no_failure_it_goes_on_to_new_points():
    found = closecall.search(lambda x: np.ones(len(x)), CUBE, runs=80, method="coverage")
    assert len(np.unique(found.points, axis=0)) == 80 and not len(found.failures)
