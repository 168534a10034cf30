"""How an audit's runs are drawn from a pool, each with a known probability.

The shares below only aim the draws, so they cannot bias the estimate. But a region that gets next to no draws is
mostly missed, and then the interval is too low: FLAT and TAIL guard against that.
"""

from dataclasses import dataclass

import numpy as np

from closecall.arrays import Floats
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.pool import noise

TINY = 1e-300  # keeps a ratio of masses finite

# Of the draws that the surrogate aims. The rest go where it has doubts.
TAIL, MOST_TAIL, MOST_TAIL_AT = 0.2, 0.5, 0.2  # to where it is sure; the share grows until it is this unsettled
MOST_TOSS_UPS = 0.5  # besides, on the boundary itself

# Of the draws that the odds model aims. The rest follow its odds.
FLAT = 0.2  # ignore every model, so no run weighs more than five of Monte Carlo, however wrong a guide is
FLAT_IF_PATCHY = 0.5  # or more than two, where the model has only a few verdicts to go by
EXPECTED = 0.1  # go where the surrogate expects failures, as a small failing region is too fine for the odds model
SHARPNESS = 0.7  # the power of the odds. A root would be best for true chances, but the model's are too flat

MOST_BROKEN = 0.5  # besides all those, where runs error, if errors outweigh failures
STRAYING = 0.1  # the share of the surrogate's mistakes that is feared to lie where it is sure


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
    edge_weight: float  # the mass that a run typically stands for where the next failure is looked for
    stray_weight: float  # the same where the surrogate is sure, times STRAYING
    error_weight: float  # the same where runs error
    any_weight: float  # the same anywhere


def emphasis(belief: Belief) -> Floats:
    """The density of the draws over that of the model. It is nowhere zero, so no mistake is for ever."""
    rough, smooth = belief.rough, 1 - belief.rough
    tail = TAIL + (MOST_TAIL - TAIL) * min(belief.unsettled / MOST_TAIL_AT, 1)
    flat = FLAT_IF_PATCHY if belief.patchy else FLAT
    broken = belief.mass(belief.broken)
    parts = [
        (smooth * (1 - tail), np.sqrt(belief.doubt)),
        # Far from its runs a classifier doubts everything a little, which would leave none for the boundary.
        (smooth * min(2 * belief.unsettled, MOST_TOSS_UPS), np.sqrt(belief.doubt) * belief.toss_up),
        # Where the surrogate is sure, trust only its ranking: each tenfold of mass gets as many runs as the last.
        (smooth * tail, 1 / belief.rank),
        # The second factor spares runs where failure is all but certain.
        (rough * (1 - EXPECTED - flat), belief.odds**SHARPNESS * np.sqrt(1 - SHARPNESS * belief.odds)),
        (rough * EXPECTED, belief.expected),
        (rough * flat, np.ones_like(belief.weight)),
        (MOST_BROKEN * np.sqrt(broken / (broken + belief.mass(belief.expected) + TINY)), np.sqrt(belief.broken)),
    ]
    return np.sum([share * part / total for share, part in parts if (total := belief.mass(part)) > 0], axis=0)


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
    order = np.argsort(-belief.odds if belief.led_by_odds else belief.score, kind="stable")
    ends = np.cumsum(chance[order])
    # Shuffled, or a region that errors would come all in a row and look like a dead simulator.
    picked = rng.permutation(order[np.searchsorted(ends, (np.arange(count) + rng.random()) * ends[-1] / count)])
    stands_for, expected = belief.weight / np.maximum(chance, TINY), smooth * belief.guess
    at_stake = stands_for * (1 - chance)  # a point that is sure to be run adds no variance

    def typical(density: Floats) -> float:
        mass = belief.weight * density
        return float(np.average(at_stake, weights=mass)) if mass.any() else 0.0

    anywhere = typical(np.ones_like(belief.weight))
    return Draw(
        belief.u[picked],
        stands_for[picked],
        expected[picked],
        belief.guess[picked],
        anchor=belief.mass(expected),
        foreseen=smooth * belief.mass(at_stake * belief.doubt),
        pool_variance=noise(belief.weight * expected),
        edge_weight=typical(belief.odds if belief.led_by_odds else belief.doubt),
        # Strays are taken to thin out with the square of the rank, so that most lie just past the boundary.
        stray_weight=STRAYING * smooth * typical(belief.rank**-2),
        # Errors may strike at random. FLAT keeps the allowance for that small enough to afford.
        error_weight=anywhere if belief.led_by_odds and belief.broken.any() else typical(belief.broken),
        any_weight=anywhere,
    )
