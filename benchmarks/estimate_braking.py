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
    all_hit: Callable = lambda risk: True  # whether a study met every failure region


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
    "risk.yaml": (scene, 100),
    "noisy": (lambda: scene(*NOISY), 30),
    "jump": (lambda: Case(lambda seed: in_chunks, TRAFFIC, {}), 30),
    "unguided": (lambda: scene(guide=None), 30),
    "verdicts": (lambda: scene(guide=None, altered=verdicts), 30),
    "second-fault": (
        lambda: scene(altered=second_fault)._replace(all_hit=lambda risk: risk.points[:, 4].min() < 6),
        60,
    ),
    "mirrored": (mirrored, 30),
    "flaky": (lambda: scene(altered=flaky)._replace(all_hit=lambda risk: risk.errors > 0), 30),
    "town": (lambda: scene(*TOWN), 30),
    "precision": (lambda: scene(precision=0.6), 30),
    "warning-only": (lambda: scene("brakes=none"), 30),
}
HELD_OUT = {
    "side-buffer": (lambda: scene("brakes.side_buffer=1.5"), 30),
    "wet": (lambda: scene("brakes.max_deceleration=6", "brakes.lead_time=0.8"), 30),
    "slow-brakes": (lambda: scene("brakes.delay=0.5"), 30),
    "blind-half": (lambda: scene("detector=mock"), 30),
    "parked-cars": (lambda: scene("parked_cars=[{x: 38, y: -3}, {x: 44, y: -3}]"), 30),
    "rural": (lambda: scene(*traffic(car_speed="normal, mean: 20, sd: 2.5", ped_x="uniform")), 30),
    "any-walk": (lambda: scene(*traffic(ped_orient="uniform", ped_speed="uniform")), 30),
}
CASES = HELD_OUT | TUNED_ON
SAME_SYSTEM = "unguided", "verdicts", "mirrored", "precision"


@cache
def truth_of(name):
    """By Monte Carlo, to a standard error of 3 % or for 200,000 runs: if errored runs fail, and if they pass."""
    make, seeds = CASES[name]
    case = make()
    system = case.system(seeds)
    risk = closecall.estimate(system, case.inputs, runs=200_000, design="monte_carlo", precision=0.12)
    return risk.probability, risk.outcomes.failed.mean()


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
        truth, least = truth_of("risk.yaml" if name in SAME_SYSTEM else name)
        risks = (
            closecall.estimate(case.system(s), case.inputs, runs=RUNS, seed=s, **case.options) for s in range(seeds)
        )
        scores, (median, rms) = Scores(risks, truth, least, case.all_hit), monte_carlo_errors(truth)
        print(f"{name}: truth {truth:.3%}: {scores}")
        print(f"  Monte Carlo: median error {median:.1%}, rms {rms:.1%}", flush=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*runs were errors")
    main(sys.argv[1:] or CASES)
