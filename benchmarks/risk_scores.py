"""How a set of estimates compares with the truth."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scores:
    """Each figure as a multiple of the truth."""

    estimates: np.ndarray
    lows: np.ndarray
    highs: np.ndarray

    @classmethod
    def of(cls, risks, truth):
        return cls(*np.array([(risk.probability, *risk.interval) for risk in risks]).T / truth)

    @property
    def errors(self):
        return np.abs(self.estimates - 1)

    @property
    def coverage(self):
        return np.mean((self.lows <= 1) & (self.highs >= 1))

    @property
    def half_width(self):
        return np.median(self.highs - self.lows) / 2

    def __str__(self):
        return (
            f"median error {np.median(self.errors):.2%}, rms {np.mean(self.errors**2) ** 0.5:.1%}, "
            f"mean {self.estimates.mean():.3f} of the truth, coverage {self.coverage:.1%} at ±{self.half_width:.1%}, "
            f"upper end too low in {np.mean(self.highs < 1):.1%}"
        )
