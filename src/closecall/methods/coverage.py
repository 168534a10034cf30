"""A search that spreads the failures it finds over the whole failing region."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import ndtr
from scipy.stats import qmc

from closecall.methods.base import Feedback, Floats, Input, Method, bounds
from closecall.methods.surrogate import Surrogate, one_thread

REACH = 3.0
SPREAD = 1.0
BATCH = 10
START = 40
LOCAL = 0.2


class CoverageSearch(Method):
    """Runs the points that are likely to fail and far from every failure found. It works in the unit cube."""

    def __init__(self, inputs: dict[str, Input], seed: int) -> None:
        self._low, self._high = bounds(inputs)
        d = len(inputs)
        self._rng = np.random.default_rng(seed)
        self._sequence = qmc.Halton(d, seed=self._rng)
        self._surrogate = Surrogate(d)
        self._asked = self._points = np.zeros((0, d))
        self._failed = self._errored = np.zeros(0, bool)
        self._margin = np.zeros(0)

    def ask(self) -> Floats:
        count = min(max(BATCH, len(self._points) // 25), 500)
        learnable = self._failed.any() or len(self._margin) > 2
        if len(self._points) < START or not learnable:
            self._asked = self._sequence.random(count)
        else:
            with one_thread():
                self._asked = self._spread(count)
        return self._low + self._asked * (self._high - self._low)

    def tell(self, feedback: Feedback) -> None:
        self._points = np.vstack([self._points, self._asked])
        self._failed = np.r_[self._failed, feedback.failed]
        self._errored = np.r_[self._errored, feedback.errored]
        if feedback.margin is not None:
            self._margin = np.r_[self._margin, feedback.margin[~feedback.errored]]

    def _spread(self, count: int) -> Floats:
        finished = ~self._errored
        margin = self._margin if len(self._margin) else None
        self._surrogate.fit(_scaled(self._points[finished]), self._failed[finished], margin)
        candidates = self._candidates(max(1024, 8 * count))
        mean, deviation = self._surrogate.predict(_scaled(candidates))
        chance = ndtr(-mean / (SPREAD * deviation)) + 1e-9  # where it is sure of safety, distance alone decides
        if self._errored.any():
            chance *= 1.01 - self._errored[KDTree(self._points).query(candidates, 3)[1]].mean(1)
        found = self._points[self._failed]
        gap = np.minimum(KDTree(found).query(candidates)[0], 1)
        chosen = []
        for _ in range(count):
            chosen.append(best := int((chance * gap**REACH).argmax()))
            gap = np.minimum(gap, np.linalg.norm(candidates - candidates[best], axis=1))
        return candidates[chosen]

    def _candidates(self, size: int) -> Floats:
        """Points anywhere, and points about the runs that failed or came closest."""
        d = self._points.shape[1]
        seeds = self._points[self._failed]
        if len(self._margin):
            closest = np.argsort(self._margin, kind="stable")[: len(seeds) + 20]
            seeds = self._points[~self._errored][closest]
        steps = self._rng.standard_normal((size, d)) * LOCAL * self._rng.uniform(0.3, 1, (size, 1))
        near = seeds[self._rng.integers(len(seeds), size=size)] + steps
        return np.vstack([self._rng.random((size, d)), 1 - np.abs(1 - np.abs(near) % 2)])  # mirrored at the walls


def _scaled(cube: Floats) -> Floats:
    return (cube - 0.5) * np.sqrt(12)
