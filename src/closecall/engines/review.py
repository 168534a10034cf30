"""Whose fault? Each failure runs again with perfect perception and the same brakes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from closecall.campaign.runs import Ask, Engine, Runs, Scenarios, never
from closecall.engines.local import LocalEngine
from closecall.errors import CannotFinish
from closecall.scene.base import Scene


def reviewed(engine: Engine, scene: Scene) -> Engine:
    """An engine that also fills in `avoidable`, where the scene can tell."""
    return _Reviewing(engine, scene) if scene.can_review else engine


class _Reviewing:
    def __init__(self, engine: Engine, scene: Scene) -> None:
        self._engine, self.simulator_version = engine, engine.simulator_version
        # The built-in simulator gives the same result here as on the graph, and sooner.
        on_graph = scene.settings.simulator.name == "builtin" and not isinstance(engine, LocalEngine)
        self._reviewer = LocalEngine(scene, compiled=False) if on_graph else engine

    def run(self, scenarios: Scenarios, stop: Ask, *, perfect: bool = False, enough: Ask = never) -> Iterator[Runs]:
        for runs in self._engine.run(scenarios, stop, perfect=perfect, enough=enough):
            try:
                if runs.failed.any() and not self._review(runs, stop):
                    return  # a resume runs it again, so that its review is not missing for good
            except CannotFinish:
                yield runs  # as unknown, and still a failure
                raise
            yield runs

    def take_bag(self, run: int) -> Path | None:
        return self._engine.take_bag(run)

    def _review(self, runs: Runs, stop: Ask) -> bool:
        """Whether it got through them all."""
        left = int(runs.failed.sum())
        for again in self._reviewer.run(runs[runs.failed], stop, perfect=True):
            left -= len(again)
            rows, column = np.searchsorted(runs.run, again.run), runs.value_names.index("avoidable")
            runs.values[rows, column] = np.where(again.errored | again.untested, np.nan, again.passed)
        return not left
