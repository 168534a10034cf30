"""The default estimator on braking, at 300 runs, against Monte Carlo. Usage: estimate_braking.py [CASE]..."""

import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from risk_problems import TRAFFIC, crossing
from risk_scores import Scores
from scene_problems import NOISY, Scene
from scipy import stats

import closecall

RUNS = 300


class Case(NamedTuple):
    system: Callable  # from a seed
    inputs: dict
    options: dict


def scene(*overrides, altered=lambda box, seed: box, **options):
    box = Scene("risk.yaml", *overrides)
    return Case(lambda seed: altered(box.seeded(seed), seed), box.inputs, {"guide": box.guide} | options)


def traffic(**distributions):
    return [f"inputs.{name}.distribution={{name: {given}}}" for name, given in distributions.items()]


def in_chunks(x):
    return np.concatenate([crossing(x[start : start + 200]) for start in range(0, len(x), 200)])


def verdicts(box, seed):
    return lambda x: box(x) <= 0


def second_fault(box, seed):
    """It also fails below 6 m/s, where the guide least expects it. That is a third of its failures."""
    return lambda x: np.minimum(box(x), x[:, 4] - 6)


def flaky(box, seed):
    rng = np.random.default_rng([seed, 1])
    return lambda x: np.where(rng.random(len(x)) < 0.02, np.nan, box(x))


def mirrored():
    """The guide's odds peak where the pedestrian has already crossed."""
    case = scene()

    def guide(x):
        course = case.options["guide"](x)[:, 0]
        return np.column_stack([course, -np.minimum(2 * np.abs(course - 1.3), 6)])

    return case._replace(options={"guide": guide})


TOWN = traffic(car_speed="normal, mean: 7, sd: 2", ped_x="lognormal, mean: 28, sd: 6")
# Each case, and how many seeds it gets. Tuning used other seeds.
TUNED_ON = {
    "risk.yaml": (scene, 200),
    "noisy": (lambda: scene(*NOISY), 60),
    "jump": (lambda: Case(lambda seed: in_chunks, TRAFFIC, {}), 60),
    "unguided": (lambda: scene(guide=None), 60),
    "verdicts": (lambda: scene(guide=None, altered=verdicts), 100),
    "second-fault": (lambda: scene(altered=second_fault), 100),
    "mirrored": (mirrored, 60),
    "flaky": (lambda: scene(altered=flaky), 60),
    "town": (lambda: scene(*TOWN), 60),
    "precision": (lambda: scene(precision=0.6), 60),
    "warning-only": (lambda: scene("brakes=none"), 60),
}
HELD_OUT = {
    "side-buffer": (lambda: scene("brakes.side_buffer=1.5"), 60),
    "wet": (lambda: scene("brakes.max_deceleration=6", "brakes.lead_time=0.8"), 60),
    "slow-brakes": (lambda: scene("brakes.delay=0.5"), 60),
    "blind-half": (lambda: scene("detector=mock"), 60),
    "parked-cars": (lambda: scene("parked_cars=[{x: 38, y: -3}, {x: 44, y: -3}]"), 60),
    "rural": (lambda: scene(*traffic(car_speed="normal, mean: 20, sd: 2.5", ped_x="uniform")), 60),
    "any-walk": (lambda: scene(*traffic(ped_orient="uniform", ped_speed="uniform")), 60),
}
CASES = HELD_OUT | TUNED_ON
SAME_SYSTEM = "unguided", "verdicts", "mirrored", "precision"


@cache
def truth_of(name):
    """By Monte Carlo, to ±3 % or a million runs. Errored runs count as failures, as in the estimate."""
    make, seeds = CASES[name]
    case = make()
    system = case.system(seeds)
    return closecall.estimate(system, case.inputs, runs=1_000_000, design="monte_carlo", precision=0.03).probability


def monte_carlo_errors(truth):
    """The median and the root mean square of plain Monte Carlo's relative error, from the binomial distribution."""
    counts = np.arange(RUNS + 1)
    errors = np.abs(counts / RUNS / truth - 1)
    order = np.argsort(errors)
    median = errors[order][np.searchsorted(np.cumsum(stats.binom.pmf(counts, RUNS, truth)[order]), 0.5)]
    return median, np.sqrt((1 - truth) / truth / RUNS)


def main(names):
    for name in names:
        make, seeds = CASES[name]
        case = make()
        truth = truth_of("risk.yaml" if name in SAME_SYSTEM else name)
        risks = (
            closecall.estimate(case.system(s), case.inputs, runs=RUNS, seed=s, **case.options) for s in range(seeds)
        )
        scores, (median, rms) = Scores.of(risks, truth), monte_carlo_errors(truth)
        print(f"{name}: truth {truth:.3%}, {seeds} seeds: {scores}")
        print(f"  Monte Carlo: median error {median:.1%}, rms {rms:.1%}", flush=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*runs were errors")
    main(sys.argv[1:] or CASES)
