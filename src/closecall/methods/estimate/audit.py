"""The estimate from the aimed draws, and `interval_if_complete`.

A run's estimate is the models' probability plus its weighted error (importance sampling with a control variate).
The interval is a normal approximation, which fails if rare runs of great weight are yet to come.
"""

from typing import NamedTuple

import numpy as np

from closecall.arrays import Floats
from closecall.methods.estimate.drawing import TINY, Draw

Z = 1.96  # standard deviations to each end of a 95 % interval
# Later runs are better aimed, so a run counts by a power of the runs before it. A smooth surrogate improves fastest.
POWER_IF_SMOOTH, POWER_IF_ROUGH, LATE = 1, 0.3, 1000
WIDEST, MOST_MISJUDGED = 1, 0.2  # as shares of the probability


class Reading(NamedTuple):
    probability: float
    if_errors_pass: float
    interval: tuple[float, float]
    can_confirm: bool  # it is sharp enough to vouch for the surrogate, and seldom found that wrong


class Audit:
    def __init__(self) -> None:
        self.contradicted = False
        self.failing = self._unforeseen = 0.0  # weighted sums of outcomes
        self._batches: list[list[float]] = []

    def add(self, batch: Draw, best: Floats, worst: Floats, runs_so_far: int) -> None:
        """The outcomes of the batch's first runs, if errors pass and if they fail."""
        count = len(best)
        weight, control = batch.weight[:count], batch.control[:count]
        errors = weight * (np.array([best, worst]) - control)
        # A failure is unforeseen if the models had made the draws around it thinner than the traffic itself.
        self._unforeseen += float((weight * worst)[(weight > 1) & (worst - control > 0.5)].sum())
        self.failing += float(weight @ worst)
        self.contradicted |= bool((batch.dismissed[:count] & (worst - control > 0.5)).any())
        own = [batch.anchor, batch.pool_variance, batch.foreseen, batch.edge_weight, np.abs(errors[1]).mean()]
        self._batches.append([count, min(runs_so_far, LATE), *own, *errors.mean(1), *(errors**2).mean(1)])

    @property
    def unforeseen(self) -> float:
        """The share of the failing mass that lay where the models did not look for it."""
        return self._unforeseen / max(self.failing, TINY)

    def reading(self, *, smooth: bool) -> Reading:
        """It allows for one more failure: on the boundary if the system is `smooth`, and otherwise of weight 1."""
        count, age, anchor, pool_variance, foreseen, edge_weight, misjudged, *rest = np.array(self._batches).T
        each = age ** (POWER_IF_SMOOTH if smooth else POWER_IF_ROUGH)
        if smooth:  # and less if its batch was known beforehand to be blunter than most
            bluntness = foreseen + edge_weight**2 + TINY
            each *= np.minimum(np.quantile(bluntness, 0.25) / bluntness, 1)
        each /= each @ count  # the share of one run in the result
        share = each * count
        one_more = float((each * edge_weight).max() if smooth else each.max())
        ends = []
        for error, squared in zip(rest[:2], rest[2:], strict=True):
            mean = float(np.clip(share @ (anchor + error), 0, 1))
            # A small audit often meets no mistake at all, so the variance is never taken below the foreseen one.
            sampling = max((share * each) @ squared, (share * each) @ foreseen)
            ends.append(_score_interval(mean, sampling + share**2 @ pool_variance + one_more**2))
        (low, if_errors_pass, _), (_, probability, high) = ends
        can_confirm = high - low <= WIDEST * probability and share @ misjudged <= MOST_MISJUDGED * probability
        return Reading(probability, if_errors_pass, (low, high), can_confirm)


def _score_interval(mean: float, variance: float) -> tuple[float, float, float]:
    """The mean between its ends. As for a count, were the truth higher, so would the variance be."""
    shift = Z**2 / 2 * variance / max(mean, np.sqrt(variance), TINY)
    reach = float(np.hypot(Z * np.sqrt(variance), shift))
    return max(mean + shift - reach, 0.0), mean, min(mean + shift + reach, 1.0)
