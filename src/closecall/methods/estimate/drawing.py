"""How the audit's runs are drawn: independently, and with exact and bounded weights.

Each run is chosen among fresh candidates of its own, which are an unbiased sample of the traffic. So its weighted
outcome has the failure probability as its mean, whatever the models believe.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.pool import Pool, noise

TINY = 1e-300  # keeps a ratio of masses finite
CANDIDATES = 128  # for each run

# Of the draws that the surrogate aims. The rest go where it has doubts.
TAIL, MOST_TAIL, MOST_TAIL_AT = 0.2, 0.5, 0.2  # to where it is sure; the share grows until it is this unsettled
MOST_TOSS_UPS = 0.5  # besides, on the boundary itself
EXPECTED = 0.1  # of the odds model's draws: where the surrogate expects failures
MOST_BROKEN = 0.5  # besides all those, where runs error, if errors outweigh failures
DISMISSED = 0.1  # where the aimed draws are thinner than this share of the traffic, the models expect no failure


@dataclass(frozen=True)
class Draw:
    """One batch, before it is run. Each array has a row for each run."""

    u: Floats
    weight: Floats  # the traffic's density over the draws'; at most 1 / floor
    control: Floats  # the outcome that the models predict, which serves as a control variate
    dismissed: Flags  # a failure there would contradict the models
    anchor: float  # the control variate's mean over the traffic, summed over a pool
    pool_variance: float  # of that sum
    foreseen: float  # the variance of one weighted run, if the surrogate's doubts are right
    edge_weight: float  # the typical weight where the surrogate has doubts; about 1 if the odds model leads


def emphasis(belief: Belief) -> Floats:
    """The density of the aimed draws over the traffic's."""
    rough, smooth = belief.rough, 1 - belief.rough
    tail = TAIL + (MOST_TAIL - TAIL) * min(belief.unsettled / MOST_TAIL_AT, 1)
    broken = belief.mass(belief.broken)
    parts = [
        (smooth * (1 - tail), np.sqrt(belief.doubt)),
        # Far from its runs a classifier doubts everything a little, which would leave none for the boundary.
        (smooth * min(2 * belief.unsettled, MOST_TOSS_UPS), np.sqrt(belief.doubt) * (np.abs(belief.score) < 1)),
        # Where the surrogate is sure, trust only its ranking: each tenfold of mass gets as many runs as the last.
        (smooth * tail, 1 / belief.rank),
        # The second factor spares runs where failure is all but certain.
        (rough, belief.odds * np.sqrt(1 - belief.odds)),
        (smooth + rough * EXPECTED, belief.expected),  # light weights there narrow the certain interval
        (MOST_BROKEN * np.sqrt(broken / (broken + belief.mass(belief.expected) + TINY)), np.sqrt(belief.broken)),
    ]
    density = np.sum([share * part / total for share, part in parts if (total := belief.mass(part)) > 0], axis=0)
    return density / belief.mass(density)


def draw(pool: Pool, judge: Callable[[Floats], Belief], count: int, floor: float, rng: np.random.Generator) -> Draw:
    """`count` runs, whose density is everywhere at least the share `floor` of the traffic's.

    `judge` gives the belief at some points, followed by a pool's. It must judge each point by itself.
    """
    u, ratio = pool.draw_independently(count * CANDIDATES, floor)
    belief, mass = judge(u), ratio.reshape(count, CANDIDATES) / CANDIDATES

    def by_run(values: Floats) -> Floats:
        return values[: len(u)].reshape(mass.shape)

    density = emphasis(belief)
    aim = mass * by_run(density) + TINY
    spare = np.maximum(1 - floor * mass.sum(1, keepdims=True), 0)  # below 0 only by rounding, as ratio <= 1 / floor
    chance = floor * mass + spare * aim / aim.sum(1, keepdims=True)
    picked = np.arange(count) * CANDIDATES + rng.multinomial(1, chance / chance.sum(1, keepdims=True)).argmax(1)
    weight, doubt = mass / np.maximum(chance, TINY), mass * by_run(belief.doubt)
    has_edge = doubt.any() and not belief.led_by_odds
    return Draw(
        u[picked],
        weight.ravel()[picked],
        belief.control[picked],
        density[picked] < DISMISSED,
        anchor=belief.mass(belief.control),
        pool_variance=noise((belief.weight * belief.control)[len(u) :]),
        foreseen=(1 - belief.rough) * float((weight * doubt).sum()) / count,
        edge_weight=float(np.exp(np.average(np.log(weight + TINY), weights=doubt))) if has_edge else belief.rough,
    )
