"""How an audit's runs are drawn from a pool, each with a known probability."""

from dataclasses import dataclass

import numpy as np

from closecall.arrays import Floats
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.pool import noise

FLAT = 0.04  # the share of a rough system's draws that ignore every model


@dataclass(frozen=True)
class Draw:
    """One batch, before it is run."""

    u: Floats
    weight: Floats  # the mass that each run stands for
    expected: Floats  # the control variate at each run
    guess: Floats
    anchor: float  # the control variate's mean over the whole pool
    foreseen: float  # the variance of this batch's estimate, if the surrogate's doubts are right
    pool_variance: float
    edge_weight: float  # the mass that a run typically stands for where the surrogate is unsure
    stray_weight: float  # the same where it is sure, times the share of its mistakes that is feared to lie there
    error_weight: float  # the same where runs error
    any_weight: float  # the same anywhere


def emphasis(belief: Belief) -> Floats:
    """The density of the draws over that of the model. It is nowhere zero, so no mistake is for ever."""
    rough, smooth = belief.rough, 1 - belief.rough
    tail = 0.2 + 0.3 * min(belief.unsettled / 0.2, 1)
    broken = belief.weight @ belief.broken
    parts = [
        (smooth * (1 - tail), np.sqrt(belief.doubt)),
        # Far from its runs a classifier doubts everything a little, which would leave none for the boundary.
        (smooth * min(2 * belief.unsettled, 0.5), np.sqrt(belief.doubt) * (np.abs(belief.score) < 1)),
        # Where the surrogate is sure, trust only its ranking: each tenfold of mass gets as many runs as the last.
        (smooth * tail, 1 / belief.rank),
        # A root would be best for true chances; the odds model's are too flat.
        (rough * (0.9 - FLAT), belief.odds**0.7 * np.sqrt(1 - 0.7 * belief.odds)),
        (rough * 0.1, belief.expected),  # a small failing region is too fine for the odds model
        (rough * FLAT, np.ones_like(belief.weight)),
        (0.5 * np.sqrt(broken / (broken + belief.weight @ belief.expected + 1e-300)), np.sqrt(belief.broken)),
    ]
    return np.sum([share * part / total for share, part in parts if (total := belief.weight @ part) > 0], axis=0)


def chances(belief: Belief, count: int) -> Floats:
    """Each pool point's probability of being among the `count` that are run."""
    chance = belief.weight * emphasis(belief)
    chance *= count / chance.sum()
    while chance.max() > 1:  # no point is run twice: hand its surplus to the others
        full = chance >= 1
        chance = np.where(full, 1.0, chance * (count - full.sum()) / chance[~full].sum())
    return chance


def draw(belief: Belief, count: int, rng: np.random.Generator) -> Draw:
    """One point from each of `count` strata of equal chance, from the most dangerous to the safest."""
    chance, smooth = chances(belief, count), 1 - belief.rough
    order = np.argsort(belief.score if smooth >= 0.5 else -belief.odds, kind="stable")
    ends = np.cumsum(chance[order])
    # Shuffled, or a region that errors would come all in a row and look like a dead simulator.
    picked = rng.permutation(order[np.searchsorted(ends, (np.arange(count) + rng.random()) * ends[-1] / count)])
    stands_for, expected = belief.weight / np.maximum(chance, 1e-300), smooth * belief.guess
    at_stake = stands_for * (1 - chance)  # a point that is sure to be run adds no variance

    def typical(density: Floats) -> float:
        mass = belief.weight * density
        return float(np.average(at_stake, weights=mass)) if mass.any() else 0.0

    return Draw(
        belief.u[picked],
        stands_for[picked],
        expected[picked],
        belief.guess[picked],
        anchor=float(belief.weight @ expected),
        foreseen=smooth * float((belief.weight * at_stake) @ belief.doubt),
        pool_variance=noise(belief.weight * expected),
        edge_weight=typical(belief.doubt if smooth >= 0.1 else belief.odds),
        stray_weight=0.1 * smooth * typical(belief.rank**-2) + 0.3 * belief.patchy * typical(belief.odds**0.4),
        error_weight=typical(belief.broken),
        any_weight=typical(np.ones_like(belief.weight)),
    )
