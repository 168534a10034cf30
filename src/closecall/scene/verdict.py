"""The one rule that turns a run's values into its verdict, for campaigns, the graph and bags alike."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Floats
from closecall.scene.base import Judge, Measured, Scene

VERDICTS = np.array(["pass", "untested", "fail", "error"], object)
PASS, UNTESTED, FAIL, ERROR = range(len(VERDICTS))


def verdict_codes(margin: Floats, untested: Floats) -> NDArray[np.int64]:
    """Positions in VERDICTS, from values that `void_undecided` has seen. A failure stands, even if marked untested."""
    return np.where(margin > 0, np.where(untested == 1, UNTESTED, PASS), np.where(margin <= 0, FAIL, ERROR))


def verdict_of(values: Mapping[str, float]) -> str:
    """Of one run, from the values that `conclude` gave."""
    return str(VERDICTS[verdict_codes(np.array(values["margin"]), np.array(values.get("untested", 0)))])


def void_undecided(scene: Scene, table: Floats, reasons: NDArray[np.object_]) -> None:
    """Make an error of each row whose margin or objective is not finite: it loses its values, and gets a reason."""
    for name in ("margin", *scene.objectives):
        column = table[:, scene.values.index(name)]
        broken = ~np.isfinite(column)
        reasons[np.isnan(column) & (reasons == "")] = f"{name} is not a number: the run is undecided"
        reasons[np.isinf(column)] = f"{name} is infinite: the run is undecided"
        table[broken] = np.nan


def conclude(scene: Scene, judge: Judge, seconds: float) -> Measured:
    """The judge's values after the last frame. If they cannot be used, all are NaN and the reason says why."""
    given = judge.values()
    if fault := _fault_in(given, scene):
        return Measured(dict.fromkeys(scene.values, math.nan), seconds, fault)
    table = np.array([[given[name] for name in scene.values]], float)
    reasons = np.array([str(judge.reason or "")], object)
    void_undecided(scene, table, reasons)
    return Measured(dict(zip(scene.values, table[0].tolist(), strict=True)), seconds, reasons[0])


def _fault_in(given: Any, scene: Scene) -> str:
    if not isinstance(given, Mapping):
        return f"the judge's values() must return a number for each name, but returned {given!r:.60}"
    for name in scene.values:
        if name not in given:
            return f"the judge's values() lack {name}"
        value = given[name]
        if isinstance(value, np.ndarray | np.generic) and value.ndim == 0 and not np.ma.is_masked(value):
            value = value.item()
        # A margin of True could mean a collision as well as a pass.
        if not isinstance(value, Real) or (name == "margin" and isinstance(value, bool)):
            return f"the judge's values() give {name} as {value!r:.60}, which is not a number"
    return ""
