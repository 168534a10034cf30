"""The bags/ folder of a campaign, held under its size cap."""

import shutil
from pathlib import Path

import numpy as np

from closecall.campaign.cells import first_in_cell, worst_first
from closecall.campaign.runs import Runs
from closecall.campaign.settings import Campaign
from closecall.campaign.store import Store

EARLY_ERRORS = 10  # errored runs that outrank failures; more of them seldom say more
FIRST_TRY = "first_try"  # in the bag of a run that a retry completed: the bag of the try that broke


def bag_path(folder: Path, run: int) -> Path:
    return folder / "bags" / f"run_{run:06d}"


def bagged_runs(folder: Path) -> list[int]:
    return sorted(int(bag.name.removeprefix("run_")) for bag in folder.glob("bags/run_[0-9]*[0-9]"))


class Shelf:
    """Over the cap it drops, in turn: passes, untested runs, near-copies of a failure, later errors, mild failures."""

    def __init__(self, folder: Path, campaign: Campaign, store: Store) -> None:
        self._folder, self._ranges, self._cap = folder, campaign.ranges(), campaign.record.max_megabytes * 1e6
        self._held = []
        for run in bagged_runs(folder):
            if len(stored := store.between(run, run + 1)):
                self._held.append(stored)
            else:  # the campaign was killed before it stored this run
                shutil.rmtree(bag_path(folder, run))
        self._sizes = {int(run.run[0]): _size(bag_path(folder, run.run[0])) for run in self._held}
        self._total = sum(self._sizes.values())

    def put(self, run: Runs, bag: Path | None) -> None:
        """Take in a single run's bag. That of an error which the run replaces is kept, as its first try."""
        number = int(run.run[0])
        if number in self._sizes:
            bag = self._with_first_try(number, bag)
            self._drop(number)
            self._held = [held[held.run != number] for held in self._held]
        if bag is None:
            return
        place = bag_path(self._folder, number)
        place.parent.mkdir(exist_ok=True)
        shutil.move(bag, place)
        self._sizes[number] = _size(place)
        self._total += self._sizes[number]
        self._held.append(run)
        if self._total > self._cap:
            ranked = self._ranked(Runs.joined(self._held))
            kept = len(ranked)
            while self._total > self._cap:
                kept -= 1
                self._drop(int(ranked.run[kept]))
            self._held = [ranked[:kept]]

    def _with_first_try(self, run: int, bag: Path | None) -> Path:
        """`bag`, or else a new folder, with a copy of the earliest try that the shelf holds."""
        held = bag_path(self._folder, run)
        bag = bag or held.with_name(".draft")
        shutil.rmtree(bag / FIRST_TRY, ignore_errors=True)
        shutil.copytree(held / FIRST_TRY if (held / FIRST_TRY).exists() else held, bag / FIRST_TRY)
        return bag

    def _ranked(self, runs: Runs) -> Runs:
        runs = worst_first(runs)
        ranks = np.select([runs.failed, runs.untested], [3, 4], 5)
        ranks[first_in_cell(runs[runs.failed], self._ranges)] = 1  # failures come first, so positions agree
        errors = np.concatenate([np.flatnonzero(runs.errored), np.flatnonzero(runs.first_error != "")])
        ranks[errors] = np.minimum(ranks[errors], 2)
        ranks[errors[:EARLY_ERRORS]] = 0
        return runs[np.argsort(ranks, kind="stable")]

    def _drop(self, run: int) -> None:
        shutil.rmtree(bag_path(self._folder, run))
        self._total -= self._sizes.pop(run)


def _size(bag: Path) -> int:
    return sum(file.stat().st_size for file in bag.rglob("*") if file.is_file())
