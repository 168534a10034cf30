"""Where to send runs when the surrogate cannot draw the boundary: the margin jumps, or noise decides the verdict.

There the failures lie where the margin scatters, not where its mean is low. So this is a small logistic model of how
often runs fail or nearly fail. Its constants were tuned on braking scenes, and only aim the draws.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from closecall.arrays import Floats

NEAR = 0.05  # of the typical pass's margin: a pass by so little counts as 1/e of a failure
TYPICAL_PASSES = 50  # the first, before the draws crowd the boundary
WIDTH = 0.08  # of each bump across the sheet, as a share of the operational mass: about that of a collision course
BUMPS = np.arange(-WIDTH, 1 + 1.5 * WIDTH, 0.8 * WIDTH)  # their centres, near enough to sum to a flat line
PRIOR_LOG_ODDS = -3  # of a near failure where it is likeliest: about 5 %
TAIL = 0.005  # the mass at each end of the surrogate's ranking within which its order is ignored
# The prior standard deviation of each kind of coefficient, in log-odds. The place across the sheet matters most.
BUMP, INPUT, INPUT_BY_PLACE, DANGER, INTERCEPT = 1.1, 0.35, 0.7, 0.35, 2
NEWTON_STEPS, LONGEST_STEP = 10, 2  # in log-odds at any run; a longer step overshoots


class Features(NamedTuple):
    """A row for each point."""

    across: Floats  # a coordinate across the sheet in which failures lie
    log_odds: Floats  # the guide's; all 0 without one
    score: Floats  # the surrogate's
    inputs: Floats  # scaled


def nearness(margin: Floats) -> Floats:
    """1 for a failure, falling to 0 for a clear pass. Near failures are many, and show where the few failures are."""
    typical = np.median(margin[margin > 0][:TYPICAL_PASSES])
    return np.exp(-np.maximum(margin, 0) / (NEAR * typical)).round(6)  # rounding hides the unit's last digits


def odds(runs: Features, labels: Floats, pool: Features, weight: Floats) -> Floats:
    """The chance of a near failure at each point of the pool, whose masses are `weight`."""
    across, log_odds, score, x = (np.concatenate(pair) for pair in zip(runs, pool, strict=True))
    place = _mass_below(across, pool.across, weight)[:, None]
    danger = -DANGER * ndtri(np.clip(_mass_below(score, pool.score, weight), TAIL, 1 - TAIL))
    bumps = np.exp(-(((place - BUMPS) / WIDTH) ** 2))
    terms = np.column_stack(
        [BUMP * bumps, INPUT * x, INPUT_BY_PLACE * (place - 0.5) * x, danger, np.full(len(x), INTERCEPT)]
    )
    prior = log_odds + PRIOR_LOG_ODDS + (0 if pool.log_odds[weight > 0].any() else danger)  # a guide outranks it
    seen = len(labels)
    return expit(terms @ _fit(terms[:seen], prior[:seen], labels) + prior)[seen:]


def _fit(terms: Floats, offset: Floats, labels: Floats) -> Floats:
    """Logistic regression with a standard normal prior. scikit-learn's takes neither an offset nor soft labels."""
    coefficients = np.zeros(terms.shape[1])
    for _ in range(NEWTON_STEPS):
        chance = expit(terms @ coefficients + offset)
        curvature = terms.T @ (terms * (chance * (1 - chance))[:, None]) + np.eye(len(coefficients))
        step = np.linalg.solve(curvature, terms.T @ (labels - chance) - coefficients)
        coefficients += step / max(1, np.abs(terms @ step).max(initial=0) / LONGEST_STEP)
    return coefficients


def _mass_below(values: Floats, pool: Floats, weight: Floats) -> Floats:
    pool, weight = pool[weight > 0], weight[weight > 0]  # a point that is only being judged must not move the scale
    if not np.ptp(pool):
        return np.full(len(values), 0.5)
    order = np.argsort(pool, kind="stable")
    return np.interp(values, pool[order], np.cumsum(weight[order]) / weight.sum())
