import numpy as np
import pytest
from scipy import stats

from closecall.methods.estimate.betting import RISK, Bets


def after(values, ceiling=1.0):
    bets = Bets()
    bets.add(values, values, ceiling)
    return bets


@pytest.mark.parametrize(("truth", "weight"), [(0.03, 1), (0.4, 1), (0.05, 2), (0.9, 1)])
def test_the_chance_that_an_end_is_ever_wrong_is_within_the_risk(truth, weight):
    """Exactly, over every sequence of 80 draws: a study stops as soon as that end is wrong."""
    chance, ever_wrong = truth / weight, []
    for is_wrong in lambda bets: bets.upper_end() < truth, lambda bets: bets.lower_end() > truth:
        going_on = np.ones(1)
        for draws in range(1, 81):
            going_on = np.convolve(going_on, [1 - chance, chance])
            for order in range(draws + 1), range(draws, -1, -1):  # an end is wrong only at an extreme count
                for failures in (count for count in order if going_on[count]):
                    if not is_wrong(after(weight * (np.arange(draws) < failures).astype(float), weight)):
                        break
                    going_on[failures] = 0
        ever_wrong.append(1 - going_on.sum())
    assert RISK / 10 < max(ever_wrong) <= RISK


@pytest.mark.parametrize("failures", [0, 1, 6, 30, 150, 300])
def test_it_holds_the_exact_interval_of_a_fixed_sample_and_is_not_much_wider(failures):
    bets, exact = after(1.0 * (np.arange(300) < failures)), stats.binomtest(failures, 300).proportion_ci()
    assert bets.lower_end() <= exact.low and exact.high <= bets.upper_end()
    assert bets.upper_end() - bets.lower_end() < 1.8 * (exact.high - exact.low)


def test_no_draws_rule_nothing_out():
    assert (Bets().lower_end(), Bets().upper_end()) == (0, 1)


def test_light_weights_give_a_lower_end_for_a_rare_failure():
    assert 5e-10 < after(np.tile([0, 2e-9], 100), 2).lower_end() < 1e-9
