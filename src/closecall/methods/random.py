"""Uniform draws from the ranges: the baseline that every search must beat."""

import numpy as np

from closecall.arrays import Floats
from closecall.methods.base import Feedback, Input, Method, bounds

BATCH = 20_000


class RandomSearch(Method):
    adaptive = False

    def __init__(self, inputs: dict[str, Input], seed: int) -> None:
        self._random, (self._low, self._high) = np.random.default_rng(seed), bounds(inputs)

    def ask(self) -> Floats:
        return self._random.uniform(self._low, self._high, (BATCH, len(self._low)))

    def tell(self, feedback: Feedback) -> None:
        """It learns nothing."""
