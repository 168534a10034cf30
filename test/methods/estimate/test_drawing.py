import numpy as np
import pytest
from risk_problems import NORMAL, named
from scipy import stats

from closecall.methods.base import Feedback
from closecall.methods.estimate import drawing
from closecall.methods.estimate.adaptive import Adaptive
from closecall.methods.estimate.audit import Audit
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.pool import Pool


def drawn_under_a_wrong_model(count, floor, rough):
    """It expects failures where the first input is above 2, and is judged on a pool too small to be of any use."""
    rng = np.random.default_rng(0)
    pool = Pool(2, rng)
    u, weight = pool.draw(1024)
    pool.follow(u, weight * (u[:, 0] > 2))
    few, mass = pool.draw(8)

    def judge(candidates):
        points = np.vstack([candidates, few])
        score = 3 * (2 - points[:, 0])
        expected, weight = stats.norm.sf(score), np.r_[np.zeros(len(candidates)), mass]
        doubt = expected * (1 - expected)
        return Belief(points, weight, score, 1.0 * (score < 0), expected, doubt, 0 * score, expected, rough)

    return drawing.draw(pool, judge, count, floor, rng)


@pytest.mark.parametrize(("floor", "rough"), [(0.5, 0), (0.5, 1), (0.9, 0.5)])
def test_weights_are_bounded_and_exact_whatever_the_model_believes(floor, rough):
    batch = drawn_under_a_wrong_model(4000, floor, rough)
    assert 0.95 / floor < batch.weight.max() <= (1 + 1e-12) / floor
    assert np.mean(batch.u[:, 0] > 2) > 0.023 + 0.1 * (1 - floor)  # the traffic has 0.023 there
    for failed, truth in (batch.u[:, 0] > 2, 2), (batch.u[:, 0] < -1, 1), (batch.u.sum(1) > 2, 2**0.5):
        values = batch.weight * failed
        assert values.mean() == pytest.approx(stats.norm.sf(truth), abs=3.5 * stats.sem(values))
        assert abs(np.corrcoef(values[:-1], values[1:])[0, 1]) < 0.06


def test_only_a_failure_that_the_model_dismissed_contradicts_it():
    batch = drawn_under_a_wrong_model(300, 0.5, 1)
    for failed, contradicts in (batch.u[:, 0] > 2, False), (batch.u[:, 0] < -1, True):
        audit = Audit()
        audit.add(batch, 1.0 * failed, 1.0 * failed, 300)
        assert audit.contradicted == contradicts


@pytest.mark.parametrize("guide", [None, lambda x: np.column_stack([x[:, 0], -np.abs(x[:, 0] - 2)])])
def test_the_aim_at_a_candidate_does_not_depend_on_the_other_candidates(guide):
    """The proof needs this, as the runs of a batch are judged together."""
    method, rng = Adaptive(named(NORMAL, NORMAL), 80, 1, guide=guide), np.random.default_rng(0)
    while len(x := method.ask()):
        margin = 2 - x[:, 0] + rng.normal(0, 0.7, len(x))
        method.tell(Feedback(margin <= 0, np.zeros(len(x), bool), margin, margin[:, None]))
    u = rng.standard_normal((500, 2))
    alone, among_others = method._judged(u[:5]), method._judged(u)
    assert alone.led_by_odds
    assert drawing.emphasis(alone)[:5] == pytest.approx(drawing.emphasis(among_others)[:5], rel=1e-6)
