"""What each of an estimate's two intervals promises. benchmarks/estimate_awkward.py measures how often."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from awkward_problems import NAMED, Awkward, at_random, plane, strays
from estimate_awkward import with_retries
from risk_problems import NORMAL, named

import closecall
from closecall.api.system import System
from closecall.methods.settings import Estimate

pytestmark = pytest.mark.filterwarnings("ignore:.*runs were errors")
PLANE = named(NORMAL, NORMAL)
DESIGNS = ["adaptive", "monte_carlo"]


def line(x):
    return 3.5 - x[:, 0]


@pytest.mark.parametrize("name", NAMED)
def test_the_interval_holds_after_every_batch_on_a_system_that_misleads_the_model(name):
    system = NAMED[name]
    risk = closecall.estimate(system.seeded(1), system.inputs)
    lows, highs = np.array([row["interval"] for row in risk.summary["estimate"]["history"]]).T
    assert lows.max() <= system.least and system.truth <= highs.min() <= 2 * system.truth + 0.05


@pytest.mark.parametrize("seed", range(6))
def test_the_awkward_systems_have_the_probabilities_that_they_state(seed):
    system = at_random(seed)
    outcomes = System(system).evaluate(np.random.default_rng(0).standard_normal((100_000, len(system.inputs))))
    for share, stated in (outcomes.failed | outcomes.errored, system.truth), (outcomes.failed, system.least):
        assert share.mean() == pytest.approx(stated, abs=4 * (stated / 100_000) ** 0.5)


@pytest.mark.parametrize("first_run", [4, 40, 69, 71, 120])
def test_one_stray_failure_withdraws_the_sharp_interval(first_run):
    """The first run from `first_run` on that should pass fails instead."""
    margins = []

    def system(x):
        for margin in line(x):
            strays_now = len(margins) >= first_run and margin > 0 and -1 not in margins
            margins.append(-1 if strays_now else margin)
        return np.array(margins[-len(x) :], float)

    risk = closecall.estimate(system, PLANE, runs=130)
    assert risk.interval_if_complete is None and "interval_if_complete" not in risk.summary
    assert "contradicted the model" in str(risk) and "likely 0" not in str(risk)


def test_the_headline_gives_the_figure_what_is_ruled_out_and_what_is_likely():
    risk = closecall.estimate(line, PLANE, runs=200)
    (low, high), (least, most) = risk.interval, risk.interval_if_complete
    assert low < least < NORMAL.sf(3.5) < most < 1.2 * least < high / 50
    words = (
        r"Failure probability: (\S+)\. Whatever the system, more than (\S+) is ruled out \(95 % interval (\S+) to "
        r"\2\)\. If every failure region has been found, it is likely (\S+) to (\S+)\."
    )
    quoted = np.array(re.fullmatch(words, str(risk).splitlines()[1]).groups(), float)
    assert quoted == pytest.approx([risk.probability, high, low, least, most], rel=0.01)
    assert quoted[1] >= high and quoted[2] <= low and quoted[3] <= least and quoted[4] >= most


def test_the_headline_says_how_much_of_the_traffic_the_ranges_keep():
    risk = closecall.estimate(line, named(closecall.Input(0, 9, NORMAL)), runs=50, max_probability=0.9)
    assert str(risk).count("within the ranges (50 % of the traffic)") == 2


def test_a_system_that_draws_its_noise_from_the_same_seed_is_not_in_step_with_the_inputs():
    noise = np.random.default_rng(1)
    risk = closecall.estimate(
        lambda x: 2.5 - x[:, 0] + noise.normal(size=len(x)), named(NORMAL), runs=2000, seed=1, design="monte_carlo"
    )
    assert risk.interval[0] < NORMAL.sf(2.5 / 2**0.5) < risk.interval[1]


@pytest.mark.parametrize("depth", [1, 0.01])
def test_the_sharp_interval_allows_for_a_margin_that_jumps_or_is_withdrawn(depth):
    truth = 1 - NORMAL.cdf(2.8) * NORMAL.cdf(2.3)
    for seed in range(3):
        risk = closecall.estimate(
            lambda x: np.where(x[:, 1] > 2.3, -depth, 2.8 - x[:, 0]), named(*[NORMAL] * 3), seed=seed
        )
        assert (risk.points[:, 1] > 2.3).any() and (risk.interval_if_complete or risk.interval)[1] > truth


def test_a_stray_failure_withdraws_the_sharp_interval_of_a_system_that_returns_probabilities():
    def system(x):
        chances = NORMAL.cdf((x[:, 0] - 3) / 0.3)
        chances[x[:, 0].argmin()] += next(batches) == 12
        return np.minimum(chances, 1)

    batches = itertools.count()
    assert closecall.estimate(system, PLANE, probabilities=True).interval_if_complete is None
    assert closecall.estimate(system, PLANE, probabilities=True).interval_if_complete


def test_a_cliff_that_was_hit_but_not_mapped_ends_no_study_too_low():
    system, hits = NAMED["cliff"], 0
    for seed in range(6):
        risk = closecall.estimate(system.seeded(seed), system.inputs, runs=140, seed=seed, precision=0.5)
        hits += system.all_hit(risk)
        assert not system.all_hit(risk) or (risk.interval_if_complete or risk.interval)[1] > system.truth
    assert hits


@pytest.mark.parametrize("design", DESIGNS)
def test_a_larger_budget_only_adds_runs(design):
    short, long = (closecall.estimate(line, PLANE, runs=runs, design=design) for runs in (83, 131))
    assert np.array_equal(short.points, long.points[:83])


@pytest.mark.parametrize("design", DESIGNS)
def test_retries_that_mend_every_error_do_not_lower_the_upper_end(design):
    system = Awkward(2, [plane(3), strays(0.2, np.nan)], [(0, 0), (1, 1)])
    risk = with_retries(system, system.inputs, 1, design)
    assert not risk.errors and risk.interval[1] > 0.2 and risk.interval_if_complete is None
    assert "needed a retry" in str(risk)


@pytest.mark.parametrize("design", DESIGNS)
def test_untested_runs_count_in_the_upper_end_alone(design):
    method, system = Estimate(name="estimate", design=design).build(PLANE, 150, 1), System(line)
    while len(x := method.ask()):
        feedback = system.evaluate(x)
        method.tell(replace(feedback, untested=(x[:, 1] > 0.5) & ~feedback.failed))
    low, high = method.summary()["interval"]
    assert low <= NORMAL.sf(3.5) and NORMAL.sf(0.5) < high < 0.6


def test_untested_runs_are_not_drawn_as_passes():
    risk = closecall.estimate(line, PLANE, runs=40)
    untested = (risk.points[:, 1] > 0.5) & ~risk.outcomes.failed
    figures = replace(risk, outcomes=replace(risk.outcomes, untested=untested)).figures()
    drawn = {trace.name: trace for figure in figures.values() for trace in figure.data}
    assert len(drawn["untested"].x) == untested.sum() > 0
    assert len(drawn["pass"].x) == risk.runs - untested.sum() - len(risk.failures)


@pytest.mark.parametrize("design", DESIGNS)
def test_the_forecast_of_more_runs_comes_true(design):
    risk = closecall.estimate(line, PLANE, runs=200, design=design, max_probability=0.015)
    more = risk.more_runs(0.015)
    assert "NOT met" in str(risk) and f"About {more:,} more runs, {200 + more:,} in all" in str(risk)
    assert closecall.estimate(line, PLANE, runs=200 + more, design=design).interval[1] == pytest.approx(0.015, rel=0.3)
    assert risk.more_runs(0.5) == 0
    with pytest.raises(closecall.BadInput, match="max_probability"):
        risk.more_runs(5)


@pytest.mark.parametrize(("limit", "words"), [(0.01, "will not help"), (0.09, "do not suggest"), (0.5, "is met")])
def test_no_runs_are_promised_for_a_limit_below_the_figure(limit, words):
    risk = closecall.estimate(lambda x: 1 - x[:, 0], PLANE, runs=100, design="monte_carlo", max_probability=limit)
    assert words in str(risk) and not risk.more_runs(limit)


def test_an_unaudited_surrogate_rules_nothing_out():
    risk = closecall.estimate(line, PLANE, runs=50, audit=False)
    assert risk.probability == pytest.approx(NORMAL.sf(3.5), rel=0.05) and risk.basis == "unaudited"
    assert risk.interval == (0, 1) and risk.interval_if_complete is None and risk.more_runs(0.1) is None


def test_a_guide_that_points_the_wrong_way_gives_way_to_the_surrogate():
    risk = closecall.estimate(line, PLANE, guide=lambda x: np.column_stack([x[:, 0], -np.clip(3 * x[:, 0] + 3, 0, 6)]))
    assert risk.probability == pytest.approx(NORMAL.sf(3.5), rel=0.05)
