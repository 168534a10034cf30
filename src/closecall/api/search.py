"""closecall.search"""

import math
from dataclasses import dataclass
from typing import Any

import moocore
import numpy as np
from pydantic import TypeAdapter, ValidationError

from closecall.api.system import System, check_request, question
from closecall.arrays import Flags, Floats
from closecall.errors import BadInput
from closecall.methods.base import Input
from closecall.methods.settings import AnyMethod
from closecall.settings import explain


@dataclass(frozen=True, repr=False)
class Found:
    """Every run of a search, in order. The columns of `points` are the inputs, in the order of `names`."""

    names: tuple[str, ...]
    points: Floats
    objectives: Floats  # (runs, k); the first column is the margin, or -1 and 0 from booleans; NaN where errored
    failed: Flags
    errored: Flags

    @property
    def runs(self) -> int:
        return len(self.points)

    @property
    def errors(self) -> int:
        return int(self.errored.sum())

    @property
    def failures(self) -> Floats:
        """The failing points, least margin first."""
        return self.points[self.failed][np.argsort(self.objectives[self.failed, 0], kind="stable")]

    @property
    def front(self) -> Floats:
        """The points that no other beats in every objective."""
        objectives = self.objectives[~self.errored]
        if objectives.shape[1] == 1:
            return self.points[~self.errored][objectives[:, 0] == objectives.min()]
        return self.points[~self.errored][moocore.is_nondominated(objectives, keep_weakly=True)]

    def __repr__(self) -> str:
        return f"Found(runs={self.runs}, failures={self.failed.sum()}, errors={self.errors})"


def search(
    system: Any, inputs: dict[str, Input], *, runs: int = 100, method: str = "nsga2", seed: int = 1, **options: Any
) -> Found:
    """Search the inputs' ranges for points at which `system` fails, in exactly `runs` evaluations.

    `system` takes an (n, inputs) array and returns n margins (<= 0 fails), n booleans (True fails), or an
    (n, objectives) array whose first column is the margin. `options` are the method's, as in a campaign file.
    """
    check_request(inputs, runs, seed)
    for name, item in inputs.items():
        if item.low is None or item.high is None or not math.isfinite(item.high - item.low):
            raise BadInput(f"input {name}: a search needs a finite range")
    if method in ("table", "estimate"):
        raise BadInput(f"{method} is not a search; choose nsga2, coverage or random")
    try:
        settings: AnyMethod = TypeAdapter(AnyMethod).validate_python({"name": method, **options})
    except ValidationError as error:
        raise BadInput(f"method {explain(error)}") from None
    points, outcomes = question(settings.build(inputs, runs, seed), System(system), runs)
    return Found(tuple(inputs), points, outcomes.objectives, outcomes.failed, outcomes.errored)
