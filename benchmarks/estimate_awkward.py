"""Both intervals on systems made to mislead a model. Usage: ... [named | stopping | retries | random]..."""

import sys
import warnings
from dataclasses import replace

import numpy as np
from awkward_problems import NAMED, Awkward, at_random, plane, strays
from risk_scores import Scores

import closecall
from closecall.api.estimate import Risk
from closecall.api.system import System, question
from closecall.methods.settings import Estimate

RANDOM = range(200, 230)  # these were first drawn when the method was final


def show(label, system, studies, estimate=closecall.estimate, **options):
    risks = (estimate(system.seeded(seed), system.inputs, seed=seed, **options) for seed in range(studies))
    print(f"{label} ({system}): {Scores(risks, system.truth, system.least, system.all_hit)}", flush=True)


class Retrying(System):
    """It runs each errored run again until it ends, as resumes do."""

    def evaluate(self, points):
        first = super().evaluate(points)
        margin = first.margin.copy()
        while (errored := np.isnan(margin)).any():
            margin[errored] = super().evaluate(points[errored]).margin
        return replace(first, failed=margin <= 0, errored=errored, margin=margin, retried=first.errored)


def with_retries(system, inputs, seed, design):
    method = Estimate(name="estimate", design=design).build(inputs, 300, seed)
    return Risk(tuple(inputs), *question(method, Retrying(system), 300), method.summary(), None)


def named():
    for name, system in NAMED.items():
        show(name, system, 100)
        show(f"{name}, monte_carlo", system, 200, design="monte_carlo")


def stopping():
    for name in "cliff", "strays", "crashes":
        show(f"{name}, precision 0.5", NAMED[name], 40, precision=0.5)
        show(f"{name}, monte_carlo, precision 0.5", NAMED[name], 100, runs=10**5, design="monte_carlo", precision=0.5)


def retries():
    """Were the crashes failures in disguise, the retries alone would show a fiftieth of the truth."""
    system = Awkward(2, [plane(3), strays(0.07, np.nan)], [(0, 0), (1, 1)])
    show("retries", system, 40, with_retries, design="adaptive")
    show("retries, monte_carlo", system, 200, with_retries, design="monte_carlo")


def random():
    for seed in RANDOM:
        show(f"random {seed}", at_random(seed), 30)
        show(f"random {seed}, monte_carlo", at_random(seed), 100, design="monte_carlo")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*runs were errors")
    parts = {part.__name__: part for part in (named, stopping, retries, random)}
    for name in sys.argv[1:] or parts:
        parts[name]()
