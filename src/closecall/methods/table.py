"""Given points, in their order."""

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Floats
from closecall.methods.base import Feedback, Method
from closecall.methods.random import BATCH


class TableOfPoints(Method):
    """Goes through all points `repeats` times. Given `seeds` serve the first pass, and later passes get new ones."""

    adaptive = False

    def __init__(self, points: Floats, repeats: int, seeds: NDArray[np.int64] | None = None) -> None:
        self._points, self._seeds = points, seeds
        self.runs = len(points) * repeats
        self._asked = range(0)

    def ask(self) -> Floats:
        start = self._asked.stop
        end = len(self._points) if start < len(self._points) else self.runs
        self._asked = range(start, min(start + BATCH, end))
        return self._points.take(self._asked, axis=0, mode="wrap")

    def run_seeds(self) -> NDArray[np.int64] | None:
        first_pass = self._seeds is not None and self._asked.start < len(self._points)
        return np.take(self._seeds, self._asked) if first_pass else None  # type: ignore[arg-type]

    def tell(self, feedback: Feedback) -> None:
        """It learns nothing."""
