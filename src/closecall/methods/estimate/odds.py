"""Where to send runs when the surrogate cannot draw the boundary: the margin jumps, or noise decides the verdict.

There the failures lie where the margin scatters, not where its mean is low. So this is a small logistic model of how
often runs fail or nearly fail. It only aims the draws: if it is wrong, the interval is wider, and nothing is biased.
"""

import numpy as np
from scipy.special import expit, ndtri

from closecall.arrays import Floats

WIDTH = 0.08  # of each bump, as a share of the operational mass


def nearness(margin: Floats, typical: float) -> Floats:
    """1 for a failure, falling to 0 for a pass by a small share of the typical margin."""
    return np.exp(-np.maximum(margin, 0) / (0.05 * typical)).round(6)


def odds(runs: Floats, labels: Floats, pool: Floats, weight: Floats) -> Floats:
    """The chance of a near failure at each pool point.

    The columns of `runs` and `pool`: the guide's two, the surrogate's score, then the scaled inputs.
    """
    both = np.vstack([runs, pool])
    place, safety = (_mass_below(both[:, column], pool[:, column], weight) for column in (0, 2))
    danger, x = -0.35 * ndtri(np.clip(safety, 0.005, 0.995)), both[:, 3:]
    bumps = np.exp(-(((place[:, None] - np.arange(-WIDTH, 1 + 1.5 * WIDTH, 0.8 * WIDTH)) / WIDTH) ** 2))
    # Each factor is the prior standard deviation of its coefficients.
    terms = np.column_stack([1.1 * bumps, 0.35 * x, 0.7 * (place[:, None] - 0.5) * x, danger, np.full(len(x), 2)])
    prior = both[:, 1] - 3 + (0 if both[:, 1].any() else danger)  # a guide outranks the surrogate
    seen, coefficients = terms[: len(runs)], np.zeros(terms.shape[1])
    for _ in range(10):  # Newton's method, in steps short enough not to overshoot
        chance = expit(seen @ coefficients + prior[: len(runs)])
        curvature = seen.T @ (seen * (chance * (1 - chance))[:, None]) + np.eye(len(coefficients))
        step = np.linalg.solve(curvature, seen.T @ (labels - chance) - coefficients)
        coefficients += step / max(1, np.abs(seen @ step).max(initial=0) / 2)
    return expit(terms @ coefficients + prior)[len(runs) :]


def _mass_below(values: Floats, pool: Floats, weight: Floats) -> Floats:
    if not np.ptp(pool):
        return np.full(len(values), 0.5)
    order = np.argsort(pool, kind="stable")
    return np.interp(values, pool[order], np.cumsum(weight[order]) / weight.sum())
