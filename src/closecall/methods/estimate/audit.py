"""The estimate from runs drawn with known probabilities, which holds whatever the surrogate's errors.

Each batch is an unbiased estimate by itself: the surrogate's probability, plus the weighted errors of the runs drawn
(Horvitz-Thompson, with the surrogate as a control variate). The surrogate learns between batches, but a batch's share
of the result does not depend on any outcome, so their mean is unbiased too.
"""

from dataclasses import astuple, dataclass

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.methods.estimate.drawing import TINY, Draw
from closecall.methods.estimate.record import Figure, Z

REFUTED = 0.5  # the misjudged mass, as a share of the estimate, past which the surrogate is no guide to what is unseen


@dataclass(frozen=True)
class Means:
    """Masses. Batches combine them by their shares."""

    if_errors_pass: float
    if_errors_fail: float
    anchor: float
    misjudged: float  # whose outcome the surrogate got wrong, before it had seen the runs


@dataclass(frozen=True)
class Spreads:
    """Variances, and the weights of single runs as `Draw` names them. Batches combine them by their squared shares."""

    if_errors_pass: float
    if_errors_fail: float
    foreseen: float
    pool: float
    stray_weight: float
    error_weight: float
    any_weight: float  # 0 unless the system gives verdicts alone


class Audit:
    def __init__(self) -> None:
        self.runs = 0
        self._eventful = False  # whether any run failed or errored
        self._shares = 0.0
        self._mean_sums, self._spread_sums = np.zeros(4), np.zeros(7)
        self._edge_sums = np.zeros(2)  # of the edge weights, and of their squares

    def add(self, batch: Draw, outcome: Floats, errored: Flags, worth: float, *, verdicts_only: bool = False) -> None:
        """`worth` is how much each run counts against those of other batches. It must not depend on any outcome."""
        best, worst = (batch.weight * (result - batch.expected) for result in (outcome, outcome + errored))
        misjudged = batch.weight @ np.abs(outcome - batch.guess)
        means = Means(batch.anchor + best.sum(), batch.anchor + worst.sum(), batch.anchor, float(misjudged))
        spreads = Spreads(
            float(best @ best),
            float(worst @ worst),
            batch.foreseen,
            batch.pool_variance,
            batch.stray_weight,
            batch.error_weight,
            batch.any_weight * verdicts_only,
        )
        share = len(outcome) * worth
        self._mean_sums += share * np.array(astuple(means))
        self._spread_sums += share**2 * np.array(astuple(spreads))
        self._edge_sums += share * (share * batch.edge_weight) ** np.array([1, 2])
        self._shares += share
        self._eventful |= bool(outcome.any() or errored.any())
        self.runs += len(outcome)

    @property
    def means(self) -> Means:
        return Means(*(self._mean_sums / self._shares).tolist())

    @property
    def _spreads(self) -> Spreads:
        return Spreads(*(self._spread_sums / self._shares**2).tolist())

    def figure(self) -> Figure:
        means, spreads, edge = self.means, self._spreads, self._edge_weight()
        low, if_errors_pass, _ = self._reading(means.if_errors_pass, spreads.if_errors_pass, edge)
        heaviest = max(edge, spreads.error_weight, self._unseen())
        _, probability, high = self._reading(means.if_errors_fail, spreads.if_errors_fail, heaviest)
        if probability <= 0 or not self._eventful:
            return Figure(high or 1.0, (0.0, high or 1.0), "upper_bound")
        return Figure(probability, (low, high), "audit", if_errors_pass)

    def _edge_weight(self) -> float:
        """What one more mistake would add. Batches count by their variance, which a few badly aimed ones can hold."""
        weights, squares = self._edge_sums.tolist()
        return squares / max(weights, TINY) / self._shares

    def _unseen(self) -> float:
        """The weight of a failure that the draws may have missed.

        Verdicts give no sign of a failure nearby. Once they have refuted the surrogate that aimed the draws, the next
        failure could lie anywhere.
        """
        refuted = self.means.misjudged > REFUTED * self.means.if_errors_pass
        return self._spreads.any_weight if refuted else 0.0

    def _reading(self, mean: float, seen_variance: float, one_more_run: float) -> tuple[float, float, float]:
        """The lower end, the estimate and the upper end, allowing for one more mistake of the weight `one_more_run`."""
        means, spreads, estimate = self.means, self._spreads, min(max(mean, 0.0), 1.0)
        # A surrogate that errs much near the boundary also errs away from it, where few runs go.
        strays = means.misjudged * min(means.misjudged / max(means.anchor, TINY), 1) * spreads.stray_weight
        # A small audit often meets no mistake at all, so the variance is never taken below the foreseen one.
        variance = max(seen_variance, spreads.foreseen + strays) + spreads.pool + one_more_run**2
        # A score interval, as for a count: were the truth higher, so would the variance be.
        shift = Z**2 / 2 * variance / max(estimate, np.sqrt(variance), TINY)
        reach = float(np.hypot(Z * np.sqrt(variance), shift))
        return max(estimate + shift - reach, 0.0), estimate, min(estimate + shift + reach, 1.0)
