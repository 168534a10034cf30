"""What the runs so far say about every point of a pool."""

from dataclasses import dataclass

import numpy as np

from closecall.arrays import Floats
from closecall.methods.estimate.pool import RAREST

MOST_UNSETTLED = 100  # also of a surrogate that predicts no failure at all


@dataclass(frozen=True)
class Belief:
    """Each array has a value for each point of the pool. An outcome is 1 for a failure, and 0 for a pass."""

    u: Floats
    weight: Floats  # the operational mass that the point stands for
    score: Floats  # standard deviations on the safe side of the boundary; negative on the failing side
    guess: Floats  # the outcome if the surrogate's mean is right
    expected: Floats  # the outcome, averaged over the surrogate's uncertainty
    doubt: Floats  # the mean squared error of that
    broken: Floats  # the chance that the run errors
    odds: Floats  # the odds model's chance of a near failure, where it is used
    rough: float = 0.0  # from 0 to 1: how far the odds model takes over from the surrogate
    failures_per_odds: float = 0.0  # the share of the near failures that fail, as far as the audit has measured it

    def mass(self, share: Floats) -> float:
        """The mean of a quantity over the operational model."""
        return float(self.weight @ share)

    @property
    def probability(self) -> float:
        return self.mass(self.guess)

    @property
    def control(self) -> Floats:
        """The outcome that the two models predict together."""
        return (1 - self.rough) * self.guess + self.rough * self.failures_per_odds * self.odds

    @property
    def led_by_odds(self) -> bool:
        return self.rough > 0.5

    @property
    def rank(self) -> Floats:
        """The mass that the surrogate holds to be more dangerous than each point, plus the failing mass."""
        order = np.argsort(self.score, kind="stable")
        riskier = np.empty_like(self.weight)
        riskier[order] = np.cumsum(self.weight[order])
        return riskier + max(self.mass(self.expected), RAREST / 100)  # never 0, as it is divided by

    @property
    def unsettled(self) -> float:
        """The mass that the surrogate expects to misjudge, as a share of its probability."""
        misjudged = self.mass(np.abs(self.expected - self.guess))
        return min(misjudged / self.probability, MOST_UNSETTLED) if self.probability else MOST_UNSETTLED
