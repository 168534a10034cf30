"""Which figure to give: the surrogate's, which is sharper, or the audit's, which is unbiased."""

import numpy as np

from closecall.methods.estimate.audit import Audit
from closecall.methods.estimate.belief import Belief, Knowledge
from closecall.methods.estimate.pool import Pool, noise
from closecall.methods.estimate.record import UNKNOWN, Figure, reaches

MOST_MISJUDGED = 0.2  # as a share of the probability; errors on the two sides of a boundary largely cancel


def audited(knowledge: Knowledge, belief: Belief, pool: Pool, audit: Audit) -> Figure:
    """The surrogate's only if the audit was sharp enough to tell, found it seldom wrong, and agrees with it."""
    measured = audit.figure()
    if not reaches(measured, 0.5) or audit.misjudged() > MOST_MISJUDGED * measured.probability or belief.unsettled > 1:
        return measured
    modelled, _ = _integral(knowledge, pool)
    low, high = measured.interval
    if abs(modelled - measured.probability) > 0.75 * (high - low):  # three standard errors
        return measured
    room = 0.1 * (high - low)
    return Figure(modelled, (max(min(low, modelled - room), 0), min(max(high, modelled + room), 1)), "surrogate")


def unaudited(knowledge: Knowledge, belief: Belief, pool: Pool, errors: int) -> Figure:
    """The interval is the surrogate's own: its mean two standard deviations off, everywhere at once."""
    modelled, deviation = _integral(knowledge, pool)
    if not modelled:
        return UNKNOWN
    mean, spread = knowledge.surrogate.predict(knowledge.coordinates(belief.u))
    low, high = (float(belief.weight @ (knowledge.outcome(mean + side * spread) - belief.guess)) for side in (2, -2))
    ends = max(modelled + low - 1.96 * deviation, 0), 1 if errors else min(modelled + high + 1.96 * deviation, 1)
    return Figure(modelled, ends, "unaudited")


def _integral(knowledge: Knowledge, pool: Pool, pools: int = 3) -> tuple[float, float]:
    """The mass that the surrogate's mean calls failing, and the standard error of that sum."""
    terms = [weight * knowledge.guess(u) for u, weight in (pool.draw(32768) for _ in range(pools))]
    return min(float(np.sum(terms)) / pools, 1.0), float(np.sqrt(sum(map(noise, terms)))) / pools
