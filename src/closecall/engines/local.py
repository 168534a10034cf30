"""The local engine: the step functions in this process, with no ROS."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path

from closecall import guard
from closecall.campaign.runs import Ask, Runs, Scenarios, never
from closecall.errors import BadInput, describe
from closecall.scene.base import BatchRunner, Scene, Trace
from closecall.scene.stepping import simulate
from closecall.signals import ForcedExit
from closecall.simulators.settings import BUILTIN_VERSION

CHUNK = 2500  # runs between two writes to the store


class LocalEngine:
    simulator_version = BUILTIN_VERSION

    def __init__(self, scene: Scene, *, compiled: bool = True) -> None:
        self._scene = scene
        self._run_batch = scene.compiled(_compile) if compiled else None
        self._trace = Trace()

    @property
    def is_compiled(self) -> bool:
        return self._run_batch is not None

    @property
    def tick(self) -> int:
        """How far the present uncompiled run has come. Another thread may ask."""
        return len(self._trace.frames)

    def run(self, scenarios: Scenarios, stop: Ask, *, perfect: bool = False, enough: Ask = never) -> Iterator[Runs]:
        if self._run_batch is None:
            for row in takewhile(lambda _: not enough(), range(len(scenarios))):
                yield self._step_through(scenarios[row : row + 1], perfect)
        elif len(scenarios) <= CHUNK:
            yield self._compiled(self._run_batch, scenarios, perfect)
        else:
            yield from self._in_threads(self._run_batch, scenarios, perfect)

    def take_bag(self, run: int) -> Path | None:
        return None

    def _in_threads(self, run_batch: BatchRunner, scenarios: Scenarios, perfect: bool) -> Iterator[Runs]:
        """Compiled code frees the interpreter, so the next chunks run while the caller stores this one."""
        chunks = [scenarios[start : start + CHUNK] for start in range(0, len(scenarios), CHUNK)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            yield from pool.map(lambda chunk: self._compiled(run_batch, chunk, perfect), chunks)

    def _compiled(self, run_batch: BatchRunner, scenarios: Scenarios, perfect: bool) -> Runs:
        guard.set_activity("in a batch of runs")
        inputs = dict(zip(scenarios.input_names, scenarios.inputs.T, strict=True))
        return Runs.of(scenarios, self._scene, *run_batch(inputs, scenarios.seed.copy(), perfect))

    def _step_through(self, single: Scenarios, perfect: bool) -> Runs:
        self._trace = Trace()
        guard.set_activity(f"in run {single.run[0]}", int(single.run[0]))
        try:
            scenario = single.scenario(0, self._scene, perfect_perception=perfect)
            values, seconds, reason = simulate(self._scene, scenario, self._trace)
        except (BadInput, ForcedExit):
            raise
        except BaseException as error:  # a user's plug-in may raise anything, or call sys.exit(0)
            return Runs.of(single, self._scene, reason=describe(error))
        return Runs.of(single, self._scene, [values[name] for name in self._scene.values], seconds, reason=reason)


def _compile(loop: Callable[..., None], step_modules: tuple[object, ...]) -> Callable[..., None]:
    from closecall.engines.compiler import compile_loop

    return compile_loop(loop, step_modules)
