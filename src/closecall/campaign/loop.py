"""The campaign loop: ask the method, run what the store lacks, store it, tell the method."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from closecall.campaign.bags import Shelf
from closecall.campaign.plan import Plan
from closecall.campaign.runs import Engine, Runs, Scenarios
from closecall.campaign.store import Store
from closecall.campaign.totals import Totals
from closecall.errors import BadInput, CannotFinish


class Loop:
    """A resume is no special case: stored outcomes are told to a freshly seeded method, which asks for them again."""

    def __init__(
        self, plan: Plan, folder: Path, store: Store, watch: Callable[[Totals], None], stop: Callable[[], bool]
    ) -> None:
        self._plan, self._store, self._watch, self._stop = plan, store, watch, stop
        self._shelf = Shelf(folder, plan.campaign, store)
        self._totals = Totals(plan.scene.objectives)
        self._last_sound_run = store.last_run(errors=False)
        self._last_stored_run = store.last_run()
        self._seconds_before = store.fact("wall_seconds", 0.0)
        self._began: float | None = None
        self._errors_in_a_row = 0

    def run(self, engine: Engine) -> bool:
        """Whether it came to its end, rather than being stopped."""
        plan, done = self._plan, 0
        while done != plan.runs and len(points := plan.method.ask()):
            scenarios = plan.scenarios(points[: None if plan.runs is None else plan.runs - done], done)
            outcomes = [self._stored(scenarios)] if done <= self._last_stored_run else []
            missing = scenarios[~np.isin(scenarios.run, outcomes[0].run)] if outcomes else scenarios
            if len(missing) and not self._stop() and not self._out_of_time():
                outcomes += self._simulate(engine, missing)
            if sum(map(len, outcomes)) < len(scenarios):
                return not self._stop()
            if len(scenarios) == len(points) and plan.method.adaptive:
                plan.method.tell(plan.feedback(Runs.joined(outcomes)))
            done += len(scenarios)
        return True

    def _stored(self, scenarios: Scenarios) -> Runs:
        first, end = int(scenarios.run[0]), int(scenarios.run[-1]) + 1
        # An error runs again, unless a sound run that the method chose after hearing of it is stored.
        if not self._plan.method.adaptive or end > self._last_sound_run:
            self._store.forget_errors(first)
        stored = self._store.between(first, end)
        if not np.array_equal(stored.inputs, scenarios.inputs[stored.run - first]):
            raise BadInput(
                f"cannot resume: from run {first} the method asks for other scenarios than those stored. "
                "Its plan may depend on the budget, or on the version of a numerical library"
            )
        self._count(stored)
        return stored

    def _simulate(self, engine: Engine, scenarios: Scenarios) -> list[Runs]:
        self._began = self._began or time.monotonic()
        outcomes = []
        for runs in engine.run(scenarios, self._stop):
            if len(runs) == 1:  # engines that record yield each run alone
                self._shelf.put(runs, engine.take_bag(int(runs.run[0])))
            self._store.add(runs, wall_seconds=self._seconds())
            self._count(runs)
            self._refuse_endless_errors(runs)
            outcomes.append(runs)
            if self._stop() or self._out_of_time():
                break
        return outcomes

    def _count(self, runs: Runs) -> None:
        self._totals.add(runs)
        self._watch(self._totals)

    def _refuse_endless_errors(self, runs: Runs) -> None:
        sound = np.flatnonzero(~runs.errored)
        self._errors_in_a_row = len(runs) - 1 - int(sound[-1]) if len(sound) else self._errors_in_a_row + len(runs)
        if self._errors_in_a_row >= self._plan.campaign.engine.stop_after_errors:
            raise CannotFinish(f"{self._errors_in_a_row} runs in a row were errors, the last: {runs.reason[-1]}")

    def _seconds(self) -> float:
        return self._seconds_before + (time.monotonic() - self._began if self._began else 0.0)

    def _out_of_time(self) -> bool:
        return self._plan.seconds is not None and self._seconds() >= self._plan.seconds
