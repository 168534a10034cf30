"""The default estimator on problems with known answers, beside the published design. Usage: ... [PROBLEM]..."""

import sys

import numpy as np
from risk_problems import FIVE, HELD_OUT, LIMITS, MANY_INPUTS
from risk_scores import Scores

import closecall

SEEDS = range(20)  # tuning used others
PROBLEMS = FIVE | MANY_INPUTS | LIMITS | HELD_OUT


def scores(problem, runs, verdicts=False, **options):
    system = (lambda x: problem.margin(x) <= 0) if verdicts else problem.margin
    risks = (closecall.estimate(system, problem.inputs, runs=runs, seed=seed, **options) for seed in SEEDS)
    return Scores(risks, problem.truth)


def main(names):
    for name in names:
        problem = PROBLEMS[name]
        cells = {"margins, 300": (300, False, {})}
        if name not in LIMITS:
            cells |= {"margins, 99": (99, False, {}), "verdicts, 300": (300, True, {})}
        if name in FIVE:
            cells["verdicts, 99, no audit"] = 99, True, {"audit": False}
            published = [np.median(scores(problem, runs, True, design="published").errors) for runs in (99, 300)]
            print(f"{name}; published: median error {published[0]:.2%} at 99 runs, {published[1]:.2%} at 300")
        for label, (runs, verdicts, options) in cells.items():
            print(f"{name}; {label}: {scores(problem, runs, verdicts, **options)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or PROBLEMS)
