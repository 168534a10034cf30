"""The default estimator on braking, at 300 runs, against Monte Carlo. Usage: estimate_braking.py [CASE]..."""

import sys

import numpy as np
from risk_problems import TRAFFIC, crossing
from risk_scores import Scores
from scene_problems import NOISY, Scene
from scipy import stats

import closecall

RUNS = 300


def scene(*overrides, guided=True, verdicts=False):
    box = Scene("risk.yaml", *overrides)

    def system(seed):
        box.seeded(seed)
        return (lambda x: box(x) <= 0) if verdicts else box

    return system, box.inputs, box.guide if guided else None


def in_chunks(x):
    return np.concatenate([crossing(x[start : start + 200]) for start in range(0, len(x), 200)])


# The system, how many seeds, and how many Monte Carlo runs give the truth.
CASES = {
    "risk.yaml": (scene, 200, 1_000_000),
    "noisy": (lambda: scene(*NOISY), 200, 1_000_000),
    "jump": (lambda: (lambda seed: in_chunks, TRAFFIC, None), 200, 1_000_000),
    "unguided": (lambda: scene(guided=False), 60, 200_000),
    "verdicts": (lambda: scene(guided=False, verdicts=True), 60, 200_000),
    # Kept out of tuning: stacks that fail in other places than the reference one.
    "slow-brakes": (lambda: scene("brakes.delay=0.5"), 40, 100_000),
    "no-brakes": (lambda: scene("brakes=none", "fail_on=contact"), 40, 100_000),
}


def monte_carlo_errors(truth):
    """The median and the root mean square of plain Monte Carlo's relative error, from the binomial distribution."""
    counts = np.arange(RUNS + 1)
    errors = np.abs(counts / RUNS / truth - 1)
    order = np.argsort(errors)
    median = errors[order][np.searchsorted(np.cumsum(stats.binom.pmf(counts, RUNS, truth)[order]), 0.5)]
    return median, np.sqrt((1 - truth) / truth / RUNS)


def main(names):
    for name in names:
        make, seeds, many = CASES[name]
        system, inputs, guide = make()
        truth = closecall.estimate(system(seeds), inputs, runs=many, design="monte_carlo").probability
        risks = (closecall.estimate(system(s), inputs, runs=RUNS, seed=s, guide=guide) for s in range(seeds))
        scores, (median, rms) = Scores.of(risks, truth), monte_carlo_errors(truth)
        print(f"{name}: truth {truth:.3%}, {seeds} seeds: {scores}")
        print(f"  Monte Carlo: median error {median:.1%}, rms {rms:.1%}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or CASES)
