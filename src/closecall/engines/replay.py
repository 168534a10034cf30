"""Runs one stored case again on the graph, whichever engine first ran it."""

import math
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from closecall import __version__
from closecall.campaign.file import RESOLVED_NAME, load_campaign
from closecall.campaign.folder import new_folder, write_resolved
from closecall.campaign.provenance import tested
from closecall.campaign.runs import Runs, Scenarios
from closecall.campaign.settings import Campaign
from closecall.campaign.store import Store
from closecall.engines.choice import open_engine
from closecall.errors import BadInput, CannotFinish
from closecall.scene.noise import run_seeds

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Replay:
    stored: Runs
    again: Runs
    bag: Path | None
    changed: list[str]  # files, and closecall itself

    def differences(self) -> list[str]:
        before, after = self.stored.values_of(0), self.again.values_of(0)
        return [
            f"{name}: {before[name]:.6g} stored, {after[name]:.6g} now"
            for name in before
            if not math.isclose(before[name], after[name], rel_tol=0, abs_tol=TOLERANCE)
            and not (math.isnan(before[name]) and math.isnan(after[name]))
        ]

    @property
    def is_as_stored(self) -> bool:
        return self.stored.verdicts[0] == self.again.verdicts[0] and not self.differences()

    def __str__(self) -> str:
        before, after, run = self.stored.verdicts[0], self.again.verdicts[0], self.stored.run[0]
        verdict = f"{after} ({self.again.reason[0]})" if self.again.reason[0] else after
        if self.is_as_stored:
            lines = [f"Run {run} came out as stored: {verdict}."]
        else:
            lines = [f"Run {run} came out DIFFERENTLY: {before} stored, {verdict} now."]
            lines += [] if "error" in (before, after) else [f"  {line}" for line in self.differences()]
        lines += [f"{it} has changed since the campaign." for it in self.changed]
        return "\n".join([*lines, f"The bag is {self.bag}" if self.bag else "No bag was written."])


def replay_run(folder: Path, run: int, overrides: Sequence[str], stop: Callable[[], bool]) -> Replay:
    with Store(folder) as store:
        stored, before = store.between(run, run + 1), store.fact("tested")
        if not len(stored):
            raise BadInput(f"{folder} has no run {run}; its last is {store.last_run()}")
    # The run's inputs are stored, so the method's files are not needed.
    recording = ["engine.name=ros", "record.name=all", "record.for_rviz=true", "method=table", "search_for=failures"]
    original = load_campaign(folder / RESOLVED_NAME, stored=True)
    recording.append(f"record.topics={original.record.topics}")
    campaign = load_campaign(folder / RESOLVED_NAME, [*recording, *overrides])
    place = new_folder(folder / "replays", f"run_{run:06d}")
    again, bag = run_alone(campaign, _as_changed(stored, original, campaign), place, stop)
    changed = [file for file, now in tested(campaign)["files"].items() if before["files"].get(file, now) != now]
    changed += [f"closecall, which was {before['closecall']},"] if before["closecall"] != __version__ else []
    return Replay(stored, again, bag, changed)


def _as_changed(stored: Scenarios, original: Campaign, campaign: Campaign) -> Scenarios:
    """The stored case, with the inputs and the seed that overrides have changed."""
    inputs, before = stored.inputs_of(0), original.ranges()
    for name, (low, high) in campaign.ranges().items():
        if (low, high) != before.get(name):
            inputs[name] = min(max(inputs.get(name, low), low), high)
    seed = stored.seed if campaign.seed == original.seed else run_seeds(campaign.seed, stored.run)
    return Scenarios(tuple(inputs), stored.run, seed, np.array([list(inputs.values())]))


def run_alone(campaign: Campaign, single: Scenarios, place: Path, stop: Callable[[], bool]) -> tuple[Runs, Path | None]:
    """One scenario on a graph of its own, outside any store. Its logs and its bag go in `place`."""
    write_resolved(place, campaign.resolved())
    with open_engine(campaign, campaign.build(), place, stop) as engine:
        outcome = next(engine.run(single, stop), None)
        if outcome is None:
            raise CannotFinish("it was interrupted")
        bag = engine.take_bag(int(single.run[0]))
        return outcome, bag and Path(shutil.move(bag, place / "bag"))
