"""Runs in bulk, as arrays: scenarios on their way to an engine, and outcomes on their way back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Flags, Floats
from closecall.scene import verdict
from closecall.scene.base import Scenario, Scene

Ints = NDArray[np.int64]
Ask = Callable[[], bool]


def never() -> bool:
    return False


@dataclass(frozen=True)
class Scenarios:
    """Indexing one with a mask, a slice or an array of positions picks rows."""

    input_names: tuple[str, ...]
    run: Ints  # numbered from 0
    seed: Ints
    inputs: Floats  # (n, inputs)

    def __len__(self) -> int:
        return len(self.run)

    def __getitem__(self, rows: Any) -> Self:
        return replace(self, **{name: array[rows] for name, array in self._arrays().items()})

    def _arrays(self) -> dict[str, Any]:
        return {field.name: it for field in fields(self) if isinstance(it := getattr(self, field.name), np.ndarray)}

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """All rows, in run order."""
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(p, name) for p in parts]) for name in parts[0]._arrays()
        }
        whole = replace(parts[0], **arrays)
        return whole[np.argsort(whole.run, kind="stable")]

    def inputs_of(self, row: int) -> dict[str, float]:
        return dict(zip(self.input_names, self.inputs[row].tolist(), strict=True))

    def scenario(self, row: int, scene: Scene, *, perfect_perception: bool = False) -> Scenario:
        inputs = self.inputs_of(row)
        return Scenario(int(self.run[row]), int(self.seed[row]), inputs, scene.case(inputs), perfect_perception)


@dataclass(frozen=True)
class Runs(Scenarios):
    value_names: tuple[str, ...]
    values: Floats  # (n, values); NaN in an errored run
    simulated_seconds: Floats
    reason: NDArray[np.object_]  # the cause of an error; for other runs the scene's words, often none
    retries: Ints
    response_time: Floats  # an external stack's mean, in wall seconds; else NaN
    first_error: NDArray[np.object_]  # why an earlier try broke, for a run that a retry or a resume took up; else empty

    @classmethod
    def of(
        cls,
        scenarios: Scenarios,
        scene: Scene,
        values: Any = np.nan,
        simulated_seconds: Any = 0.0,
        *,
        reason: str = "",
        retries: int = 0,
        response_time: float = np.nan,
        first_error: str = "",
    ) -> "Runs":
        """The outcomes of `scenarios`. No values, or a margin or an objective that is not finite, make an error."""
        count = len(scenarios)
        table = np.array(np.broadcast_to(values, (count, len(scene.values))), float)
        reasons = np.full(count, reason, object)
        verdict.void_undecided(scene, table, reasons)
        return cls(
            *(scenarios.input_names, scenarios.run, scenarios.seed, scenarios.inputs, scene.values, table),
            simulated_seconds=np.full(count, simulated_seconds, float),
            reason=reasons,
            retries=np.full(count, retries),
            response_time=np.full(count, response_time),
            first_error=np.full(count, first_error, object),
        )

    def after(self, errors: "Runs") -> "Runs":
        """These outcomes, with each that replaces one of `errors` marked as its retry."""
        _, rows, replaced = np.intersect1d(self.run, errors.run, return_indices=True)
        retries, first_error, earlier = self.retries.copy(), self.first_error.copy(), errors[replaced]
        retries[rows] += earlier.retries + 1
        first_error[rows] = np.where(earlier.first_error == "", earlier.reason, earlier.first_error)
        return replace(self, retries=retries, first_error=first_error)

    def column(self, name: str) -> Floats:
        """A value or an input; NaN if the scene has none of that name."""
        if name in self.value_names:
            return self.values[:, self.value_names.index(name)]
        return self.inputs[:, self.input_names.index(name)] if name in self.input_names else np.full(len(self), np.nan)

    def columns(self, names: Sequence[str]) -> Floats:
        return np.column_stack([self.column(name) for name in names])

    def values_of(self, row: int) -> dict[str, float]:
        return dict(zip(self.value_names, self.values[row].tolist(), strict=True))

    @property
    def errored(self) -> Flags:
        return self._verdict_codes == verdict.ERROR

    @property
    def failed(self) -> Flags:
        return self._verdict_codes == verdict.FAIL

    @property
    def passed(self) -> Flags:
        return self._verdict_codes == verdict.PASS

    @property
    def untested(self) -> Flags:
        """Sound runs that never put the stack to the test. Nobody knows whether it would have passed them."""
        return self._verdict_codes == verdict.UNTESTED

    @property
    def verdicts(self) -> NDArray[np.object_]:
        return verdict.VERDICTS[self._verdict_codes]

    @cached_property
    def _verdict_codes(self) -> Ints:
        return verdict.verdict_codes(self.column("margin"), self.column("untested"))


class Engine(Protocol):
    """Ready to run once it is constructed."""

    simulator_version: str

    def run(self, scenarios: Scenarios, stop: Ask, *, perfect: bool = False, enough: Ask = never) -> Iterator[Runs]:
        """Yield outcomes as they finish, in any order, and end early once `stop()` is true.

        Once `enough()` is true no run starts, but those under way finish. `perfect` asks for perfect perception.
        Raises CannotFinish, after yielding the run's error, when no further run could succeed.
        """

    def take_bag(self, run: int) -> Path | None:
        """The bag of a run that was just yielded, if it has one, for the caller to move."""
