"""A mixture of distributions."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize.elementwise import find_root

from closecall.arrays import Floats


class Mixture:
    """A weighted choice among distributions, with the calls of a frozen scipy.stats one."""

    def __init__(self, parts: Sequence[Any], weights: Sequence[float]) -> None:
        self._parts, self._weights = parts, np.array(weights, float) / sum(weights)

    def pdf(self, x: ArrayLike) -> Floats:
        return self._blend("pdf", x)

    def cdf(self, x: ArrayLike) -> Floats:
        return self._blend("cdf", x)

    def sf(self, x: ArrayLike) -> Floats:
        return self._blend("sf", x)

    def ppf(self, q: ArrayLike) -> Floats:
        return self._invert("ppf", "cdf", q)

    def isf(self, q: ArrayLike) -> Floats:
        return self._invert("isf", "sf", q)

    def _blend(self, call: str, x: ArrayLike) -> Floats:
        return np.sum([w * getattr(part, call)(x) for part, w in zip(self._parts, self._weights, strict=True)], axis=0)

    def _invert(self, inverse: str, forward: str, q: ArrayLike) -> Floats:
        ends = np.array([getattr(part, inverse)(q) for part in self._parts])  # the answer lies between the parts' own
        low, high = ends.min(0), ends.max(0)
        found = find_root(lambda x, q: self._blend(forward, x) - q, (low, high), args=(np.asarray(q),))
        nearer = np.where(np.abs(found.f_bracket[0]) < np.abs(found.f_bracket[1]), low, high)
        return np.where(found.success, found.x, nearer)  # a bracket can fail only by rounding, at one of its ends
