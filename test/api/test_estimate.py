import numpy as np
import pytest
from risk_problems import FIVE, HELD_OUT, MANY_INPUTS, NORMAL, TRAFFIC, crossing, named
from scipy import stats
from scipy.special import expit
from threadpoolctl import threadpool_limits

import closecall
from closecall import BadInput, Input

PLANE = named(NORMAL, NORMAL)


def line(x):
    return 2.5 - x[:, 0]


def covers(risk, truth):
    return risk.interval[0] <= truth <= risk.interval[1]


@pytest.mark.parametrize("problem", [FIVE["corner"], FIVE["booth"], MANY_INPUTS["lognormal"], HELD_OUT["plane"]])
def test_margins_give_a_sharp_confirmed_figure_in_200_runs(problem):
    risk = closecall.estimate(problem.margin, problem.inputs, runs=200)
    assert risk.runs == 200 and risk.basis == "surrogate" and risk.summary["estimate"]["audit_runs"] >= 100
    assert risk.probability == pytest.approx(problem.truth, rel=0.04)
    assert covers(risk, problem.truth) and risk.interval_if_complete[1] < 1.6 * problem.truth
    assert (problem.margin(risk.failures) <= 0).all()


def test_verdicts_alone_are_enough():
    problem = FIVE["four-branch"]
    risk = closecall.estimate(lambda x: problem.margin(x) <= 0, problem.inputs)
    assert risk.probability == pytest.approx(problem.truth, rel=0.03) and covers(risk, problem.truth)


def test_a_margin_that_stops_at_zero_is_learnt():
    risk = closecall.estimate(lambda x: np.maximum(line(x), 0), PLANE, runs=150)
    assert risk.probability == pytest.approx(stats.norm.sf(2.5), rel=0.15) and covers(risk, stats.norm.sf(2.5))


def test_declared_probabilities_are_averaged_not_rounded():
    truth = stats.norm.expect(lambda x: expit(2 * (x - 3)))
    risk = closecall.estimate(lambda x: expit(2 * (x[:, 0] - 3)), PLANE, runs=120, probabilities=True)
    assert truth > 5 * stats.norm.sf(3)
    assert risk.probability == pytest.approx(truth, rel=0.03) and covers(risk, truth)


def test_a_jumping_margin_is_not_left_to_the_surrogate():
    truth = closecall.estimate(crossing, TRAFFIC, runs=12_000, design="monte_carlo")
    risks = [closecall.estimate(crossing, TRAFFIC, seed=seed) for seed in range(3)]
    assert {risk.basis for risk in risks} == {"audit"}
    assert all(covers(risk, truth.probability) for risk in risks)


def test_noise_counts_towards_the_probability():
    rng, truth = np.random.default_rng(0), stats.norm.sf(2.5 / np.hypot(1, 0.7))
    risks = [closecall.estimate(lambda x: line(x) + rng.normal(0, 0.7, len(x)), PLANE, seed=s) for s in range(3)]
    assert truth > 3 * stats.norm.sf(2.5)
    assert np.mean([risk.probability for risk in risks]) == pytest.approx(truth, rel=0.25)
    assert {risk.basis for risk in risks} == {"audit"}


@pytest.mark.parametrize("design", ["adaptive", "monte_carlo"])
@pytest.mark.parametrize("system", [lambda x: 5 + np.sin(x[:, 0]), lambda x: np.ones(len(x)), lambda x: x[:, 0] > 99])
def test_no_failure_gives_an_upper_bound(system, design):
    risk = closecall.estimate(system, PLANE, runs=100, design=design)
    draws = risk.summary["estimate"]["audit_runs"]
    assert risk.basis == "upper_bound" and risk.most_likely_failure is None and draws >= 50
    assert risk.interval == (0, risk.probability) and 1 - 0.025 ** (1 / draws) < risk.probability < 5.5 / draws


@pytest.mark.parametrize("system", [lambda x: -np.ones(len(x)), lambda x: np.ones(len(x), bool)])
def test_a_system_that_always_fails(system):
    risk = closecall.estimate(system, PLANE, runs=80)
    assert risk.probability > 0.97 and covers(risk, 1)


@pytest.mark.parametrize("runs", [1, 5, 17, 30])
def test_a_tiny_budget_is_kept_and_its_interval_is_honest(runs):
    risk = closecall.estimate(line, PLANE, runs=runs)
    assert risk.runs == runs and covers(risk, stats.norm.sf(2.5))


@pytest.mark.parametrize("design", ["adaptive", "monte_carlo"])
def test_broken_runs_are_neither_dropped_nor_called_safe(design):
    def breaks_when_fast(x):
        return np.where(x[:, 1] > 1.5, np.nan, line(x))

    broken = stats.norm.sf(1.5)
    best = (1 - broken) * stats.norm.sf(2.5)
    with pytest.warns(RuntimeWarning, match="runs were errors"):
        risk = closecall.estimate(breaks_when_fast, PLANE, design=design)
    assert risk.errors == (risk.points[:, 1] > 1.5).sum() > 0
    assert covers(risk, best) and covers(risk, best + broken) and risk.interval[1] < 0.18
    assert risk.probability == pytest.approx(best + broken, rel=0.4)
    assert risk.summary["estimate"]["probability_if_errors_pass"] < 0.02
    assert f"{risk.errors} runs errored" in str(risk)


def test_an_exception_loses_no_finished_run():
    def raises_when_fast(x):
        if (x[:, 1] > 2).any():
            raise OverflowError("too fast")
        return line(x)

    with pytest.warns(RuntimeWarning, match="too fast"):
        risk = closecall.estimate(raises_when_fast, PLANE, runs=200)
    assert risk.runs == 200 and 0 < risk.errors < 200
    assert covers(risk, stats.norm.sf(2.5)) and covers(risk, stats.norm.sf(2.5) + stats.norm.sf(2))


@pytest.mark.parametrize(("design", "runs"), [("adaptive", 600), ("monte_carlo", 1_000_000)])
def test_it_stops_at_a_precision_of_the_sharper_interval(design, runs):
    risk = closecall.estimate(line, PLANE, runs=runs, precision=0.1, design=design)
    assert 100 <= risk.runs < runs / 2 and np.ptp(risk.interval_if_complete or risk.interval) <= 0.21 * risk.probability
    assert (risk.interval_if_complete is None) == (design == "monte_carlo")


def test_units_and_threads_leave_no_trace():
    def margin(metres, speed):
        return 30 + metres - speed**2 / 9 + np.sin(metres)

    inputs = named(stats.norm(10, 2), Input(5, 30, stats.lognorm(0.2, scale=12)))
    other = named(stats.norm(1000, 200), Input(18, 108, stats.lognorm(0.2, scale=43.2)))
    first = closecall.estimate(lambda x: margin(*x.T), inputs, runs=120)
    with threadpool_limits(2):
        second = closecall.estimate(lambda x: 3.28 * margin(*(x / [100, 3.6]).T), other, runs=120)
    assert (second.probability, second.interval) == (first.probability, first.interval)
    assert second.points == pytest.approx(first.points * [100, 3.6])


def test_the_most_likely_failure_and_the_assumptions_are_given():
    risk = closecall.estimate(line, named(Input(-1, 9, NORMAL), NORMAL), runs=99)
    assert risk.most_likely_failure == pytest.approx([2.5, 0], abs=0.3)
    assert risk.probability == pytest.approx(stats.norm.sf(2.5) / stats.norm.sf(-1), rel=0.01)
    assert str(risk).endswith("\n".join(risk.assumptions))
    assert all(
        words in str(risk) for words in ("per encounter", "independent", "cut off 15.9 %", "every failure region")
    )


@pytest.mark.parametrize("design", ["adaptive", "published"])
def test_an_object_with_hooks_and_its_figures(design):
    class Rig:
        def __init__(self):
            self.calls = []

        def initialize(self):
            self.calls.append("initialize")

        def reset(self):
            self.calls.append("reset")

        def generate_input(self, sample):
            return {"gap": sample[0]}

        def evaluate(self, cases):
            return [case["gap"] < 2 for case in cases]

    rig = Rig()
    risk = closecall.estimate(rig, {"<b>gap": Input(0, 10, stats.norm(5, 1))}, runs=99, design=design)
    assert rig.calls == ["initialize", "reset"]
    assert risk.probability == pytest.approx(stats.norm.cdf(-3), rel=0.15)
    figures = list(risk.figures().values())
    assert len(figures) == 5 and figures[0].data[-1].y[-1] == risk.probability
    assert figures[1].layout.xaxis.title.text == "&lt;b&gt;gap"


@pytest.mark.parametrize(
    ("system", "inputs", "options", "words"),
    [
        (lambda x: x, PLANE, {}, "one value a point"),
        (lambda x: line(x)[:-1], PLANE, {}, "shape"),
        (lambda x: (line(x) < 0).astype(int), PLANE, {}, "integers"),
        (lambda x: np.where(x[:, 1] > 2, np.nan, line(x) < 0), PLANE, {}, "only 0.0 and 1.0"),
        (line, PLANE, {"seed": -1}, "seed"),
        (lambda x: line(x) * np.nan, PLANE, {}, "no usable result"),
        (line, PLANE, {"probabilities": True}, "outside 0 to 1"),
        (line, named(Input(0, 1)), {}, "x1' has no distribution"),
        (line, named(stats.poisson(3)), {}, "continuous"),
        (line, named(stats.norm(0, -1)), {}, "invalid parameters"),
        (line, named(Input(50, 60, NORMAL)), {}, "same unit"),
        (line, PLANE, {"design": "published"}, "needs a range"),
        (line, PLANE, {"design": "published", "precision": 0.1}, "no interval"),
        (line, PLANE, {"precision": 10}, "precision"),
        (line, PLANE, {"max_probability": 0}, "max_probability"),
        (line, PLANE, {"design": "published", "max_probability": 0.1}, "no interval"),
        (line, PLANE, {"guide": lambda x: x[:, 0]}, "two columns"),
    ],
)
def test_bad_input_is_named(system, inputs, options, words):
    with pytest.raises(BadInput, match=words):
        closecall.estimate(system, inputs, runs=40, **options)
