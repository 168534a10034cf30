"""A plane through the inputs, on which a design shows its surrogate and its acquisitions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from closecall.arrays import Floats
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.drawing import emphasis
from closecall.methods.estimate.knowledge import Knowledge
from closecall.methods.estimate.space import Space

SIDE = 48  # points along each axis


class Plane:
    """The inputs `across` vary from `low` to `high`, and the others stay at `through`."""

    def __init__(self, names: list[str], across: list[int], low: Floats, high: Floats, through: Floats) -> None:
        self._axes = {names[n]: np.linspace(low[n], high[n], SIDE) for n in across}
        self._fixed = {name: float(through[n]) for n, name in enumerate(names) if n not in across}
        self.points = np.tile(through, (SIDE ** len(across), 1))
        self.points[:, across] = np.column_stack([axis.ravel() for axis in np.meshgrid(*self._axes.values())])

    def showing(self, surrogate: Floats, acquisitions: dict[str, Floats]) -> dict[str, Any]:
        """JSON values, with a row for each value of the second input. Acquisitions are scaled to their peak."""

        def rows(values: Floats) -> list[list[float]]:
            return np.nan_to_num(values).round(3).reshape(-1, SIDE).tolist()

        return {
            "axes": {name: axis.tolist() for name, axis in self._axes.items()},
            "fixed": self._fixed,
            "surrogate": rows(surrogate),
            "acquisitions": {name: rows(score / (score.max() or 1)) for name, score in acquisitions.items()},
        }


def adaptive_maps(
    space: Space, knowledge: Knowledge, through: Floats, judge: Callable[[Floats], Belief]
) -> dict[str, Any] | None:
    """The default design's view, across the two inputs along which its surrogate changes fastest."""
    if not knowledge.fitted:
        return None
    centre = space.rough_u(through[None])
    steps = [knowledge.surrogate.mean(knowledge.coordinates(centre + s * np.eye(space.dimensions))) for s in (-1, 0, 1)]
    across = sorted(np.argsort(-np.abs(np.diff(steps, axis=0)).sum(0), kind="stable")[:2].tolist())
    runs = space.rough_values(knowledge.u)
    plane = Plane(space.names, across, runs.min(0), runs.max(0), through)
    u = space.rough_u(plane.points)
    belief = judge(u)
    density = space.relative_density(plane.points)
    acquisitions = {
        "boundary": belief.doubt[: len(u)] * density,
        "exploration": KDTree(knowledge.u).query(u)[0],
        "audit": emphasis(belief)[: len(u)] * density,
    }
    return plane.showing(belief.expected[: len(u)], acquisitions)
