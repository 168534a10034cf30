"""A search that spreads the failures it finds over the whole failing region."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import ndtr
from scipy.stats import qmc

from closecall.arrays import Floats
from closecall.methods.base import BINS, Feedback, Input, Method, bounds
from closecall.methods.surrogate import FEWEST_RUNS, Surrogate, one_thread

BATCH, MOST_BATCH, GROWTH = 10, 500, 25  # a batch is this fraction of the runs so far, so a long search refits seldom
EVEN_RUNS = 30  # before the surrogate is asked
REPEAT = 0.15  # the worth of another failure in a cell that holds one already
BOLDNESS = 3  # the power of the distance to the nearest failure. Less finds more failures, but closer together
TRIM = 0.8  # of the surrogate's deviation: so high a power would spend many runs on faint doubts
CANDIDATES, CANDIDATES_PER_RUN = 1024, 8  # at least; as many anywhere as near failures
NEAR_MISSES = 20  # passes about which candidates are drawn, besides the failures
STEP = 0.08, 0.25  # the deviation of those draws: from under half a cell to more than one
NEIGHBOURS = 3  # runs that say whether a point will error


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
        count = min(max(BATCH, len(self._points) // GROWTH), MOST_BATCH)
        learnable = self._failed.any() or len(self._margin) >= FEWEST_RUNS
        if len(self._points) < EVEN_RUNS or not learnable:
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
        candidates = self._candidates(max(CANDIDATES, CANDIDATES_PER_RUN * count))
        mean, deviation = self._surrogate.predict(_scaled(candidates))
        chance = ndtr(-mean / (TRIM * deviation)) + 1e-9  # where there is no chance, distance decides
        if self._errored.any():
            chance *= 1.01 - self._errored[KDTree(self._points).query(candidates, NEIGHBOURS)[1]].mean(1)  # never 0
        found = self._points[self._failed]
        gap = np.minimum(KDTree(found).query(candidates)[0], 1)
        cells = (candidates * BINS).astype(int)
        fresh = KDTree((found * BINS).astype(int)).query(cells)[0] > 0
        chosen = []
        for _ in range(count):
            chosen.append(best := int((chance * gap**BOLDNESS * np.where(fresh, 1, REPEAT)).argmax()))
            gap = np.minimum(gap, np.linalg.norm(candidates - candidates[best], axis=1))
            fresh &= (cells != cells[best]).any(1)
        return candidates[chosen]

    def _candidates(self, size: int) -> Floats:
        """Points anywhere, and points about the runs that failed or came closest."""
        d = self._points.shape[1]
        seeds = self._points[self._failed]
        if len(self._margin):
            closest = np.argsort(self._margin, kind="stable")[: len(seeds) + NEAR_MISSES]
            seeds = self._points[~self._errored][closest]
        steps = self._rng.standard_normal((size, d)) * self._rng.uniform(*STEP, (size, 1))
        near = seeds[self._rng.integers(len(seeds), size=size)] + steps
        return np.vstack([self._rng.random((size, d)), 1 - np.abs(1 - np.abs(near) % 2)])  # mirrored at the walls


def _scaled(cube: Floats) -> Floats:
    """To a deviation of 1, as the surrogate expects."""
    return (cube - 0.5) * np.sqrt(12)
