import numpy as np
import pytest
from risk_problems import FIVE, TRAFFIC, crossing

import closecall
from closecall.methods.estimate import published


def test_the_squashing_has_the_published_constants():
    assert published.squash(np.array([0.0, 1.0])) == pytest.approx([-115.13, 115.13], abs=0.01)
    scores = published.acquisitions(np.zeros(2), np.array([0, published.AMPLITUDE]), np.ones(2), 1)
    assert scores["uncertainty"] == pytest.approx([0.707, 0.722], abs=0.001)


def test_each_run_is_the_pick_of_a_full_refit():
    problem = FIVE["squares"]
    risk = closecall.estimate(problem.margin, problem.inputs, runs=33, design="published")
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(*[np.linspace(0, 10, 200)] * 2)])
    assert risk.points[0].tolist() == [0, 0]  # a tie goes to the first cell
    mean, variance = published.posterior(risk.points[:30], 1.0 * risk.outcomes.failed[:30], grid, with_variance=True)
    scores = published.acquisitions(mean, variance, np.exp(-((grid - 5) ** 2).sum(1) / 2), iteration=11)
    cells = [np.abs(grid - point).sum(1).argmin() for point in risk.points[30:]]
    assert scores["uncertainty"][cells[0]] == pytest.approx(scores["uncertainty"].max(), rel=1e-9)
    assert scores["boundary"][cells[1]] == pytest.approx(scores["boundary"].max(), rel=1e-9)
    assert scores["failure"][cells[2]] > 0


def test_it_estimates_but_claims_no_interval():
    problem = FIVE["booth"]
    risk = closecall.estimate(problem.margin, problem.inputs, runs=150, design="published")
    assert risk.probability == pytest.approx(problem.truth, rel=0.2)
    assert (risk.basis, risk.interval) == ("unaudited", (0, 1)) and "no real runs have checked it" in str(risk)


def test_it_runs_in_five_inputs():
    risk = closecall.estimate(crossing, TRAFFIC, runs=31, design="published")
    assert risk.runs == 31 and len(np.unique(risk.points, axis=0)) > 25
