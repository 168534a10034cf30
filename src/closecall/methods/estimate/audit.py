"""The estimate from runs drawn with known probabilities, which holds whatever the surrogate's errors.

Each batch is an unbiased estimate by itself: the surrogate's probability, plus the weighted errors of the runs drawn
(Horvitz-Thompson, with the surrogate as a control variate). The surrogate learns between batches, but a batch's share
of the result does not depend on any outcome, so their mean is unbiased too.
"""

from collections import defaultdict

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.methods.estimate.drawing import Draw
from closecall.methods.estimate.record import Figure

Z = 1.96
REFUTED = 0.5  # the misjudged mass, as a share of the estimate


class Audit:
    """Running sums over the batches, each weighted by its share: means by the share, variances by its square."""

    def __init__(self) -> None:
        self.runs = 0
        self._shares, self._eventful = 0.0, False
        self._means: dict[str, float] = defaultdict(float)
        self._squares: dict[str, float] = defaultdict(float)

    def add(self, batch: Draw, outcome: Floats, errored: Flags, worth: float, *, verdicts_only: bool = False) -> None:
        """`worth` is how much each run counts against those of other batches. It must not depend on any outcome."""
        share = len(outcome) * worth
        means = {"anchor": batch.anchor, "misjudged": float(batch.weight @ np.abs(outcome - batch.guess))}
        self._eventful |= bool(outcome.any() or errored.any())
        squares = {
            "foreseen": batch.foreseen,
            "pool": batch.pool_variance,
            "edge": batch.edge_weight,
            "stray": batch.stray_weight,
            "error": batch.error_weight,
            "anywhere": batch.any_weight * verdicts_only,
        }
        for reading, result in {"errors pass": outcome, "errors fail": outcome + errored}.items():
            corrections = batch.weight * (result - batch.expected)
            means[reading], squares[reading] = batch.anchor + corrections.sum(), float(corrections @ corrections)
        for name, value in means.items():
            self._means[name] += share * value
        for name, value in squares.items():
            self._squares[name] += share**2 * value
        self._shares += share
        self.runs += len(outcome)

    def measured(self) -> float:
        return self._mean("errors pass")

    def misjudged(self) -> float:
        """The mass whose outcome the surrogate got wrong, before it had seen the runs."""
        return self._mean("misjudged")

    def figure(self) -> Figure:
        low, if_errors_pass, _ = self._reading("errors pass", self._square("edge"))
        heaviest = max(self._square("edge"), self._square("error"), self._unseen())
        _, probability, high = self._reading("errors fail", heaviest)
        if probability <= 0 or not self._eventful:
            return Figure(high, (0.0, high), "upper_bound") if high > 0 else Figure(1.0, (0.0, 1.0), "upper_bound")
        return Figure(probability, (low, high), "audit", if_errors_pass)

    def _unseen(self) -> float:
        """The weight of a failure that the draws may have missed.

        Verdicts give no sign of a failure nearby. Once they have refuted the surrogate that aimed the draws, the next
        failure could lie anywhere, and weigh as much as all that were found.
        """
        found = self.measured()
        return min(self._square("anywhere"), found) if self.misjudged() > REFUTED * found else 0.0

    def _reading(self, name: str, one_more_run: float) -> tuple[float, float, float]:
        """The lower end, the estimate and the upper end."""
        estimate, misjudged = min(max(self._mean(name), 0.0), 1.0), self.misjudged()
        # A surrogate that errs much near the boundary also errs away from it, where few runs go.
        strays = misjudged * min(misjudged / max(self._mean("anchor"), 1e-300), 1) * self._square("stray")
        # A small audit often meets no mistake at all, so the variance is never taken below the foreseen one.
        variance = max(self._square(name), self._square("foreseen") + strays) + self._square("pool") + one_more_run**2
        # A score interval, as for a count: were the truth higher, so would the variance be.
        shift = Z**2 / 2 * variance / max(estimate, np.sqrt(variance), 1e-300)
        reach = float(np.hypot(Z * np.sqrt(variance), shift))
        return max(estimate + shift - reach, 0.0), estimate, min(estimate + shift + reach, 1.0)

    def _mean(self, name: str) -> float:
        return self._means[name] / self._shares

    def _square(self, name: str) -> float:
        return self._squares[name] / self._shares**2
