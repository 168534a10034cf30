"""A user's black box, and the loop that lets a method question it."""

import math
import warnings
from typing import Any

import numpy as np

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.methods.base import Feedback, Input, Method
from closecall.methods.settings import MAX_INPUTS, MAX_RUNS

FLAG_LIKE_RUNS = 20  # floats that are all 0 or 1 for so long are no margin; a clipped margin could be for a few


def check_request(inputs: dict[str, Input], runs: int, seed: int) -> None:
    if not isinstance(inputs, dict) or not all(isinstance(item, Input) for item in inputs.values()):
        raise BadInput("inputs must be a dict of closecall.Input by name")
    if not 1 <= len(inputs) <= MAX_INPUTS:
        raise BadInput(f"give from 1 to {MAX_INPUTS} inputs, not {len(inputs)}")
    if not isinstance(runs, int | np.integer) or not 1 <= runs <= MAX_RUNS:
        raise BadInput(f"runs must be a whole number from 1 to {MAX_RUNS:,}, not {runs!r}")
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise BadInput(f"seed must be a whole number from 0 up, not {seed!r}")
    for name, item in inputs.items():
        if not (-math.inf if item.low is None else item.low) < (math.inf if item.high is None else item.high):
            raise BadInput(f"input {name}: low, {item.low}, must be below high, {item.high}")


class System:
    """A function of an (n, inputs) array, or an object with `evaluate` and any of the other hooks.

    A NaN or an exception makes an errored run. A batch that raises is errored as a whole, since `runs` caps every
    evaluation; `first_error` keeps the cause.
    """

    def __init__(self, system: Any, *, probabilities: bool = False, one_value: bool = False) -> None:
        self._evaluate = getattr(system, "evaluate", system)
        if not callable(self._evaluate):
            raise BadInput("system must be a function, or an object with an evaluate method")
        self._generate_input = getattr(system, "generate_input", None)
        self._probabilities, self._one_value = probabilities, one_value
        self._zeros = self._ones = self._margins = 0  # counts
        self._form: tuple[bool, int] | None = None  # whether it answers in booleans, and in how many columns
        self.first_error: Exception | None = None
        for hook in "initialize", "reset":
            if hasattr(system, hook):
                getattr(system, hook)()

    def evaluate(self, points: Floats) -> Feedback:
        try:
            given = points.copy()
            answer = self._evaluate([self._generate_input(row) for row in given] if self._generate_input else given)
        except Exception as error:
            self.first_error = self.first_error or error
            return self._errors(len(points))
        values = self._checked(answer, len(points))
        if values is None:
            return self._errors(len(points))
        return self._feedback(np.ma.filled(values.astype(float), np.nan), values.dtype == bool)

    def _errors(self, count: int) -> Feedback:
        are_flags, columns = self._form or (False, 1)
        return self._feedback(np.full((count, columns), np.nan), are_flags)

    def _checked(self, answer: Any, count: int) -> np.ma.MaskedArray | None:
        """Masked where a run broke; None if all did, which says nothing of the form."""
        try:
            values = _with_gaps(answer)
        except ValueError:
            raise BadInput("the system returned rows of unequal length") from None
        if values.ndim not in (1, 2) or len(values) != count or values.size == 0:
            raise BadInput(f"the system returned shape {values.shape} for {count} points; expected ({count},)")
        if np.ma.getmaskarray(values).all():
            return None
        if values.dtype.kind in "iu" and not self._probabilities:
            raise BadInput(
                "the system returned integers, which could be margins or flags: "
                "return floats for margins (<= 0 fails) or booleans (True fails)"
            )
        if values.dtype.kind not in "fbiu":
            raise BadInput(f"the system returned {values.dtype} values; expected floats or booleans")
        values = values.reshape(count, -1)
        if self._one_value and values.shape[1] > 1:
            raise BadInput(f"the system returned shape {values.shape}; an estimate takes one value a point")
        form = (values.dtype == bool, values.shape[1])
        if self._form not in (None, form):
            raise BadInput("the system changed the type or the number of its outputs from one call to the next")
        self._form = form
        return values

    def _feedback(self, values: Floats, are_flags: bool) -> Feedback:
        errored = ~np.isfinite(values.sum(axis=1))
        values[errored] = np.nan
        first = values[:, 0]
        if self._probabilities:
            if ((first < 0) | (first > 1)).any():
                raise BadInput("the system is declared to return failure probabilities, but gave one outside 0 to 1")
            return Feedback(first >= 0.5, errored, None, -values, first)
        if are_flags:
            return Feedback(first > 0, errored, None, -values)
        self._refuse_flags_as_floats(first[~errored])
        return Feedback(first <= 0, errored, first, values)

    def _refuse_flags_as_floats(self, margins: Floats) -> None:
        """Read as margins, 1.0 for a failure and 0.0 for a pass would swap every verdict."""
        self._zeros += int((margins == 0).sum())
        self._ones += int((margins == 1).sum())
        self._margins += len(margins)
        if self._zeros and self._ones and self._zeros + self._ones == self._margins >= FLAG_LIKE_RUNS:
            raise BadInput(
                "the system returned only 0.0 and 1.0, which could be margins or flags: return booleans (True fails), "
                "in a list with None for an errored run, or margins that vary (<= 0 fails)"
            )


def _with_gaps(answer: Any) -> np.ma.MaskedArray:
    """NumPy would turn a list of booleans and NaNs into floats, and so each True into a passing margin of 1."""
    if not isinstance(answer, list | tuple) or not answer:
        return np.ma.asarray(answer)
    gaps = [it is None or (isinstance(it, float | np.floating) and math.isnan(it)) for it in answer]
    filler = next((it for it, gap in zip(answer, gaps, strict=True) if not gap), math.nan)
    values = np.ma.asarray(np.array([filler if gap else it for it, gap in zip(answer, gaps, strict=True)]))
    values[gaps] = np.ma.masked
    return values


def question(method: Method, system: System, runs: int) -> tuple[Floats, Feedback]:
    """Every point and how it came out, once the method is done or `runs` are spent. It warns of errored runs."""
    points, batches = [], []
    while runs and len(asked := method.ask()):
        points.append(asked[:runs])
        batches.append(system.evaluate(points[-1]))
        if runs >= len(asked):
            method.tell(batches[-1])
        runs -= len(points[-1])
    outcomes = _joined(batches)
    errored, cause = outcomes.errored, repr(system.first_error) if system.first_error else "NaN or infinity"
    if errored.all():
        raise BadInput(f"the system gave no usable result, only errors, first {cause}") from system.first_error
    if errored.any():
        warnings.warn(
            f"{errored.sum()} of {len(errored)} runs were errors, first {cause}", RuntimeWarning, stacklevel=3
        )
    return np.vstack(points), outcomes


def _joined(batches: list[Feedback]) -> Feedback:
    def column(name: str) -> Any:
        parts = [getattr(batch, name) for batch in batches]
        return None if any(part is None for part in parts) else np.concatenate(parts)

    width = max(batch.objectives.shape[1] for batch in batches)  # unknown, and so 1, until a run has finished
    objectives = np.vstack([np.broadcast_to(batch.objectives, (len(batch.failed), width)) for batch in batches])
    return Feedback(column("failed"), column("errored"), column("margin"), objectives, column("failure_probability"))
