"""The campaign loop: ask the method, run what the store lacks, store it, tell the method."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from closecall.campaign.bags import Shelf
from closecall.campaign.harmless import why_harmless
from closecall.campaign.plan import Plan
from closecall.campaign.runs import Ask, Engine, Runs, Scenarios
from closecall.campaign.store import Store
from closecall.campaign.totals import Totals
from closecall.errors import BadInput, CannotFinish


class Loop:
    """A resume is no special case: stored outcomes are told to a freshly seeded method, which asks for them again."""

    def __init__(self, plan: Plan, folder: Path, store: Store, watch: Callable[[Totals], None], stop: Ask) -> None:
        self._plan, self._folder, self._store, self._watch, self._stop = plan, folder, store, watch, stop
        self._totals = Totals(plan.scene.objectives)
        self._last_sound_run = store.last_run(errors=False)
        self._last_stored_run = store.last_run()
        self._budget_before = store.fact("campaign")["budget"]
        self._seconds_before = store.fact("wall_seconds", 0.0)
        self._began: float | None = None
        self._shelf: Shelf  # made when the engine starts
        self._errors_in_a_row = 0

    def run(self, start: Callable[[], Engine]) -> bool:
        """Whether it came to its end, rather than being stopped.

        `start` is called when a run is first missing. A resume that does not fit is refused before that.
        """
        if not self._run_all(start):
            return False
        counts, scene, cause = self._totals.counts, self._plan.scene, None
        if counts["runs"] and not counts["failures"] and not counts["errors"] and "at_risk" not in scene.values:
            cause = why_harmless(scene, self._store, self._stop)
            if self._stop():
                return False
        self._store.note(harmless=cause)
        return True

    def _run_all(self, start: Callable[[], Engine]) -> bool:
        plan, done, engine = self._plan, 0, None
        while done != plan.runs and len(points := plan.method.ask()):
            scenarios = plan.scenarios(points[: None if plan.runs is None else plan.runs - done], done)
            outcomes = [self._stored(scenarios)] if done <= self._last_stored_run else []
            missing = scenarios[~np.isin(scenarios.run, outcomes[0].run)] if outcomes else scenarios
            if len(missing) and not self._stop() and not self._out_of_time():
                if engine is None:
                    engine = start()
                    self._shelf, self._began = Shelf(self._folder, plan.campaign, self._store), time.monotonic()
                outcomes += self._simulate(engine, missing, done + len(scenarios))
            self._tell(outcomes, done, len(points))
            if sum(map(len, outcomes)) < len(scenarios):
                return self._out_of_time() and not self._stop()
            done += len(scenarios)
        if done <= self._last_stored_run:
            raise self._misfit(done)
        return True

    def _stored(self, scenarios: Scenarios) -> Runs:
        """Those that need not run again."""
        first, end = int(scenarios.run[0]), int(scenarios.run[-1]) + 1
        stored = self._store.between(first, end)
        if not np.array_equal(stored.inputs, scenarios.inputs[stored.run - first]):
            raise self._misfit(first)
        # An error runs again, unless a sound run that the method chose after hearing of it is stored.
        if (not self._plan.method.adaptive or end > self._last_sound_run) and not self._out_of_time():
            stored = stored[~stored.errored]
        self._count(stored)
        return stored

    def _misfit(self, run: int) -> BadInput:
        cause = "Has the version of a numerical library changed?"
        if self._has_new_budget():
            cause = f"The method had planned for its budget, which must stay {self._old_budget()}"
        return BadInput(f"cannot resume {self._folder}: from run {run} the method asks for other scenarios. {cause}")

    def _tell(self, outcomes: list[Runs], first: int, asked: int) -> None:
        """A method hears of whole batches. One that can take less hears of the runs before the first that is missing.

        Runs that overtook it are left out, as those that end sooner may also be those that pass.
        """
        method = self._plan.method
        if not method.adaptive or not outcomes:
            return
        runs = Runs.joined(outcomes)
        runs = runs[runs.run == first + np.arange(len(runs))]
        if len(runs) == asked or (len(runs) and method.takes_part_of_a_batch):
            retried = (runs.retries > 0) | np.isin(runs.run, self._store.fact("dropped_runs", []))
            method.tell(replace(self._plan.feedback(runs), retried=retried))

    def _has_new_budget(self) -> bool:
        return self._budget_before != self._plan.campaign.resolved()["budget"]

    def _old_budget(self) -> str:
        return " and ".join(f"{amount:,} {unit}" for unit, amount in self._budget_before.items() if amount)

    def _simulate(self, engine: Engine, scenarios: Scenarios, batch_end: int) -> list[Runs]:
        if self._plan.method.adaptive and batch_end <= self._last_stored_run:
            self._store.forget_errors(batch_end)  # they were chosen after errors that may now be mended
            self._last_stored_run = batch_end - 1
        outcomes, errors = [], self._errors_among(scenarios)
        for runs in engine.run(scenarios, self._stop, enough=self._out_of_time):
            runs = runs.after(errors) if errors else runs
            # Engines that record yield each run alone. A retry may have an earlier try's bag on the shelf.
            for row in np.flatnonzero((len(runs) == 1) | (runs.retries > 0)):
                self._shelf.put(runs[row : row + 1], engine.take_bag(int(runs.run[row])))
            self._store.add(runs, wall_seconds=self._seconds())
            self._count(runs)
            self._refuse_endless_errors(runs)
            outcomes.append(runs)
            if self._stop():
                break
        return outcomes

    def _errors_among(self, scenarios: Scenarios) -> Runs | None:
        """The stored errors that running them will replace."""
        if scenarios.run[0] > self._last_stored_run:
            return None
        stored = self._store.between(int(scenarios.run[0]), int(scenarios.run[-1]) + 1)
        return stored[stored.errored]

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
