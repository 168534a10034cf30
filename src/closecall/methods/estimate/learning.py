"""Runs that teach the surrogate the most. They are picked, not drawn, so no estimate rests on them directly."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtri

from closecall.arrays import Floats
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.knowledge import Knowledge
from closecall.methods.estimate.pool import RAREST, Pool, radius
from closecall.methods.estimate.space import FEW_INPUTS

EXPLORE_IN_FEW, EXPLORE_IN_MANY = 3, 6  # one run in so many explores. In many inputs that finds little
NEGLIGIBLE, MOST_UNEXPLORED = 0.02, 2e-3  # the mass left unexplored: as a share of the probability, and at most
BULK = 0.3  # the mass left out by the third of the runs that look near the centre, until one fails
RIM = 0.15  # of the radius: the most that a point on the rim counts as lying from other runs
FAR_CANDIDATES, BOUNDARY_CANDIDATES = 1024, 200  # each pick costs the square of the second


def teach(knowledge: Knowledge, belief: Belief, pool: Pool, count: int, rng: np.random.Generator) -> Floats:
    """The next batch: some points on the boundary, and some that look for other failing regions."""
    known, d = knowledge.u, belief.u.shape[1]
    if not count:
        return known[:0]
    if not len(known):
        return np.vstack([np.zeros((1, d)), explore(pool, np.zeros((1, d)), count - 1, RAREST)])
    if not knowledge.fitted:  # a thin failing region may be common, so do not look only far out
        return np.vstack([explore(pool, known, count - count // 3, RAREST), explore(pool, known, count // 3, BULK)])
    exploring = round(count / (EXPLORE_IN_FEW if d <= FEW_INPUTS else EXPLORE_IN_MANY))
    near = refine(knowledge, belief, count - exploring, rng)
    outside = float(np.clip(NEGLIGIBLE * belief.probability, RAREST, MOST_UNEXPLORED))
    return np.vstack([near, explore(pool, np.vstack([known, near]), count - len(near), outside)])


def explore(pool: Pool, known: Floats, count: int, outside: float) -> Floats:
    """Points far from all runs, within the ball that leaves out the given mass."""
    d = known.shape[1]
    reach = radius(d, outside)
    cube = pool.uniform(FAR_CANDIDATES)
    # In many inputs, points spread evenly through a ball would all lie at its rim.
    direction, depth = ndtri(cube[:, 1:]), reach * cube[:, 0] ** (1 / min(d, FEW_INPUTS))
    candidates = direction * (depth / np.linalg.norm(direction, axis=1))[:, None]
    gap = cdist(candidates, known).min(1)
    if d <= FEW_INPUTS:
        gap = np.minimum(gap, 2 * (reach - depth) + RIM * reach)  # or half the runs would line the rim
    chosen = []
    for _ in range(count):
        chosen.append(int(gap.argmax()))
        gap = np.minimum(gap, np.linalg.norm(candidates - candidates[chosen[-1]], axis=1))
    return candidates[chosen]


def refine(knowledge: Knowledge, belief: Belief, count: int, rng: np.random.Generator) -> Floats:
    """Up to `count` points that together settle the most probability mass near the boundary."""
    mass = belief.weight * (np.sqrt(belief.doubt) if knowledge.soft else belief.doubt)
    if not mass.sum() > 0:  # sure of everything: test it where it is least sure
        least = np.argsort(np.abs(belief.score), kind="stable")
        return belief.u[least[belief.broken[least] < 0.5][:count]]
    index, times = np.unique(rng.choice(len(mass), BOUNDARY_CANDIDATES, p=mass / mass.sum()), return_counts=True)
    covariance = knowledge.surrogate.covariance(knowledge.coordinates(belief.u[index]))
    noise = knowledge.surrogate.kernel.noise
    before = np.abs(covariance.diagonal()) + noise
    informative = np.ones(len(index)) if knowledge.has_margins else np.exp(-(belief.score[index] ** 2) / 2)
    chosen: list[int] = []
    for _ in range(min(count, len(index))):
        variance = np.abs(covariance.diagonal()) + noise
        gain = informative * (covariance**2 @ (times / before)) / variance
        gain[chosen] = -1
        chosen.append(best := int(gain.argmax()))
        covariance = covariance - np.outer(covariance[best], covariance[best]) / variance[best]
    return belief.u[index[chosen]]
