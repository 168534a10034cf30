from dataclasses import replace

import numpy as np
import pytest
from risk_problems import HELD_OUT, NORMAL, named
from scipy import stats

import closecall
from closecall.methods.estimate import drawing
from closecall.methods.estimate.audit import Audit
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.pool import Pool
from closecall.methods.estimate.words import describe


@pytest.mark.parametrize("rough", [0, 0.7])
def test_it_is_unbiased_under_a_surrogate_that_is_wrong(rough):
    rng = np.random.default_rng(0)
    pool, estimates = Pool(2, rng), []
    for _ in range(400):
        u, weight = pool.draw(1024)
        score = 3 * (2 - u[:, 0])
        expected = stats.norm.sf(score)
        belief = Belief(
            u, weight, score, 1.0 * (score < 0), expected, expected * (1 - expected), 0 * score, expected, rough
        )
        batch, audit = drawing.draw(belief, 50, rng), Audit()
        assert len(np.unique(batch.u, axis=0)) == 50
        audit.add(batch, 1.0 * (batch.u.sum(1) > 2), np.zeros(50, bool), worth=1)
        estimates.append(audit.means.if_errors_pass)
    assert np.mean(estimates) == pytest.approx(stats.norm.sf(2**0.5), abs=3 * stats.sem(estimates))
    assert 3 * stats.sem(estimates) < 0.01  # the surrogate's own figure is 0.056 too low


def test_verdicts_that_refute_the_surrogate_raise_only_the_upper_end():
    rng = np.random.default_rng(0)
    u, weight = Pool(2, rng).draw(1024)
    score = 3 * (2 - u[:, 0])
    expected = stats.norm.sf(score)
    belief = Belief(u, weight, score, 1.0 * (score < 0), expected, expected * (1 - expected), 0 * score, expected)
    batch, figures = drawing.draw(belief, 200, rng), []
    for verdicts_only in False, True:
        audit = Audit()
        audit.add(batch, 1.0 * (batch.u[:, 1] > 1.2), np.zeros(200, bool), worth=1, verdicts_only=verdicts_only)
        figures.append(audit.figure())
    plain, wary = figures
    assert (wary.probability, wary.interval[0]) == (plain.probability, plain.interval[0])
    assert wary.interval[1] > plain.interval[1]


def test_a_few_blunt_batches_that_met_no_failure_still_widen_the_interval():
    def batch(weight, anchor):
        runs = np.ones(20)
        return drawing.Draw(runs[:, None], weight * runs, runs, runs, anchor, 0, 0, weight, 0, 0, 0)

    audit, fine = Audit(), np.zeros(20, bool)
    audit.add(replace(batch(0.005, 0), expected=np.zeros(20)), np.zeros(20), fine, worth=1)
    for _ in range(9):
        audit.add(batch(1e-5, 0.01), np.ones(20), fine, worth=1)
    assert audit.figure().probability == pytest.approx(0.009) and audit.figure().interval[1] > 0.01


def test_however_sure_the_odds_are_no_run_weighs_more_than_five_of_monte_carlo():
    u, weight = Pool(2, np.random.default_rng(0)).draw(4096)
    nothing, odds = np.zeros(4096), np.where(u[:, 0] > 1, 0.5, 1e-9)
    belief = Belief(u, weight, nothing, nothing, odds, nothing, nothing, odds, rough=1)
    assert (weight / drawing.chances(belief, 100)).max() == pytest.approx(5 / 100, rel=0.05)


def test_one_patch_of_a_sheet_is_not_taken_for_the_whole():
    sheet = HELD_OUT["sheet"]
    risk = closecall.estimate(lambda x: sheet.margin(x) <= 0, sheet.inputs, seed=1008)
    assert risk.interval[1] > sheet.truth
    for high, is_vague in (2e-4, False), (2e-2, True):
        words = describe(risk.summary | {"probability": 1e-4, "interval": [0, high]})
        assert any("quote the interval's upper end" in line for line in words) == is_vague


def test_a_guide_that_points_the_wrong_way_gives_way_to_learning():
    def guide(x):
        return np.column_stack([x[:, 0], -np.clip(3 * x[:, 0] + 3, 0, 6)])

    risk = closecall.estimate(lambda x: 3.5 - x[:, 0], named(NORMAL, NORMAL), guide=guide)
    assert risk.probability == pytest.approx(stats.norm.sf(3.5), rel=0.05)


def test_runs_before_the_audit_do_not_depend_on_the_budget():
    short, long = (closecall.estimate(lambda x: 3 - x.sum(1), named(NORMAL, NORMAL), runs=n) for n in (80, 160))
    taught = 80 - short.summary["estimate"]["audit_runs"]
    assert taught > 40 and np.array_equal(short.points[:taught], long.points[:taught])
