"""The interval that holds for any system at every moment: a confidence sequence by betting.

A gambler stakes a share of their wealth against a claimed probability at each draw. If the claim is true the game is
fair, so the wealth ever grows fortyfold in at most 1 of 40 studies (Ville's inequality; see docs/probability.md).
"""

from collections import Counter

import numpy as np
from scipy.optimize import brentq

from closecall.arrays import Floats

RISK = 0.025  # of each end being wrong
# The wealth is split among these stakes. Bold ones win on few draws, cautious ones on many; all are valid.
STAKES = 0.85 * (2 / 3) ** np.arange(24)
SPLIT = np.arange(2, 26) ** -2.5
STEPS = 1024  # values are rounded outwards to so many binary fractions, so that a long study has few distinct ones
LEAST, MOST = 1e-30, 1 - 1e-12  # the claims that are tried


class Bets:
    """The draws so far, as counts of each value: their order does not matter."""

    def __init__(self) -> None:
        self.draws = 0
        self._lows: Counter[float] = Counter()
        self._highs: Counter[tuple[float, float]] = Counter()  # by value and ceiling

    def add(self, low: Floats, high: Floats, ceiling: float) -> None:
        """Each draw's weighted outcome, once for the lower end and once for the upper."""
        self.draws += len(low)
        self._lows.update(_rounded_counts(low, np.floor))
        for value, count in _rounded_counts(high, np.ceil).items():
            self._highs[min(value, ceiling), ceiling] += count

    def lower_end(self) -> float:
        values, counts = np.array(list(self._lows)), np.array(list(self._lows.values()))

        def excess(log_claim: float) -> float:
            return _log_wealth_over_limit(values / np.exp(log_claim), counts)

        if excess(np.log(LEAST)) <= 0:
            return 0.0
        return 1.0 if excess(0) > 0 else float(np.exp(brentq(excess, np.log(LEAST), 0)))

    def upper_end(self, repeats: float = 1) -> float:
        """With `repeats`, where it would be if each draw had come so many times."""
        values, ceilings = np.array(list(self._highs)).reshape(-1, 2).T
        counts = repeats * np.array(list(self._highs.values()))

        def excess(claim: float) -> float:
            return _log_wealth_over_limit((ceilings - values) / (ceilings - claim), counts)

        return 1.0 if excess(MOST) <= 0 else float(brentq(excess, 0, MOST))


def _log_wealth_over_limit(payouts: Floats, counts: Floats) -> float:
    """A payout is what a stake of 1 returns. It is never negative, and its mean is 1 if the claim is true."""
    log_wealths = np.log1p(np.outer(STAKES, payouts - 1)) @ counts
    return float(np.logaddexp.reduce(log_wealths + np.log(RISK * SPLIT / SPLIT.sum())))


def _rounded_counts(values: Floats, outwards: np.ufunc) -> dict[float, int]:
    fraction, exponent = np.frexp(values)
    distinct, counts = np.unique(np.ldexp(outwards(fraction * STEPS) / STEPS, exponent), return_counts=True)
    return dict(zip(distinct.tolist(), counts.tolist(), strict=True))
