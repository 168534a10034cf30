"""Which figure to give: the surrogate's, which is sharper, or the audit's, which is unbiased."""

import numpy as np

from closecall.methods.estimate.audit import Audit
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.knowledge import Knowledge
from closecall.methods.estimate.pool import LARGEST_POOL, Pool, noise
from closecall.methods.estimate.record import UNKNOWN, Figure, Z, reaches

# What it takes to confirm the surrogate. The first three are shares of the probability.
WIDEST_AUDIT = 0.5  # the half-width; a vaguer audit would agree with anything
MOST_MISJUDGED = 0.2  # errors on the two sides of a boundary largely cancel
MOST_EXPECTED_ERRORS = 1  # past this, the surrogate does not believe itself
FARTHEST = 0.75  # between the two figures, in widths of the audit's interval: three standard errors

ROOM = 0.1  # in those widths: the interval grows to keep the surrogate's figure so far from its ends
POOLS = 3  # for the final sum, whose noise is then below the surrogate's own error


def audited(knowledge: Knowledge, belief: Belief, pool: Pool, audit: Audit) -> Figure:
    """The surrogate's only if the audit confirms it. Either way the interval holds all of the audit's."""
    measured = audit.figure()
    seldom_wrong = audit.means.misjudged <= MOST_MISJUDGED * measured.probability
    if not (reaches(measured, WIDEST_AUDIT) and seldom_wrong and belief.unsettled <= MOST_EXPECTED_ERRORS):
        return measured
    modelled, _ = _integral(knowledge, pool)
    low, high = measured.interval
    if abs(modelled - measured.probability) > FARTHEST * (high - low):
        return measured
    room = ROOM * (high - low)
    return Figure(modelled, (max(min(low, modelled - room), 0), min(max(high, modelled + room), 1)), "surrogate")


def unaudited(knowledge: Knowledge, belief: Belief, pool: Pool, errors: int) -> Figure:
    """The interval is the surrogate's own: its mean two standard deviations off, everywhere at once."""
    modelled, deviation = _integral(knowledge, pool)
    if not modelled:
        return UNKNOWN
    mean, spread = knowledge.surrogate.predict(knowledge.coordinates(belief.u))
    low, high = (belief.mass(knowledge.outcome(mean + side * spread) - belief.guess) for side in (2, -2))
    ends = max(modelled + low - Z * deviation, 0), 1 if errors else min(modelled + high + Z * deviation, 1)
    return Figure(modelled, ends, "unaudited")


def _integral(knowledge: Knowledge, pool: Pool) -> tuple[float, float]:
    """The mass that the surrogate's mean calls failing, and the standard error of that sum."""
    terms = [weight * knowledge.guess(u) for u, weight in (pool.draw(LARGEST_POOL) for _ in range(POOLS))]
    return min(float(np.sum(terms)) / POOLS, 1.0), float(np.sqrt(sum(map(noise, terms)))) / POOLS
