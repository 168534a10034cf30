"""Where the failures lie, as a few rules in physical units, and how well those hold on runs that they never saw."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from closecall.arrays import Flags
from closecall.campaign.folder import replacing
from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.campaign.store import Store
from closecall.report.survey import Survey
from closecall.report.tree import Box, failing_boxes
from closecall.scene.noise import mix
from closecall.tables import as_text

DEPTH = 4
LEAST = 5  # failures, and passes, to learn from
SMALLEST_LEAF = 0.02  # of the runs that are learnt from
FEWEST_STEPS = 15  # each input is rounded to a power of ten that leaves it so many, which keeps the bounds short
HELD_OUT = 30  # per cent
TWIN_BINS = 50  # runs that share a cell of this grid are held out together, or a twin would give the answer away


@dataclass(frozen=True)
class Region:
    box: Box
    conditions: list[str]
    failures: int
    runs: int


@dataclass(frozen=True)
class Regions:
    found: list[Region]  # the one with the most failures first
    failures_outside: int
    held_out: list[list[int]]  # counts, by [failed][inside a region]


def conditions(box: Box, units: dict[str, str]) -> list[str]:
    """`units` names every input, in the order of the box's."""
    texts = []
    for (name, unit), low, high in zip(units.items(), box.low, box.high, strict=True):
        if np.isfinite(low) and np.isfinite(high):
            texts.append(f"{name} {low:.12g} to {high:.12g} {unit}".strip())
        elif np.isfinite(low) or np.isfinite(high):
            texts.append(f"{name} {f'above {low:.12g}' if np.isfinite(low) else f'up to {high:.12g}'} {unit}".strip())
    return texts


def find_regions(results: Results, surveyed: Survey) -> Regions | None:
    """None with too few failures or passes to learn from. The counts are of all failures and passes."""
    ranges, known = results.campaign.ranges(), surveyed.sound()
    taught = known[~_held_out(known, ranges)]
    if min(taught.failed.sum(), taught.passed.sum()) < LEAST:
        return None
    boxes = _learn(taught)
    counts = np.zeros((len(boxes) + 1, 2), int)  # by [box, or last for none][failed]
    held_out = np.zeros((2, 2), int)
    for runs in _sound_runs(results, known):
        places = np.column_stack([*(box.holds(runs.inputs) for box in boxes), np.ones(len(runs), bool)]).argmax(1)
        failed, unseen = runs.failed.astype(int), _held_out(runs, ranges)
        np.add.at(counts, (places, failed), 1)
        np.add.at(held_out, (failed[unseen], (places[unseen] < len(boxes)).astype(int)), 1)
    units = {name: spec.unit for name, spec in results.campaign.all_input_specs().items()}
    found = [
        Region(box, conditions(box, units), failures, passes + failures)
        for box, (passes, failures) in zip(boxes, counts[:-1].tolist(), strict=True)
    ]
    return Regions(sorted(found, key=lambda region: -region.failures), int(counts[-1, 1]), held_out.tolist())


def _learn(runs: Runs) -> list[Box]:
    # Failures weigh as much as passes in all, or the best rule for rare failures would be that nothing fails.
    weights = np.where(runs.failed, 1 / runs.failed.sum(), 1 / runs.passed.sum())
    spans = np.ptp(runs.inputs, axis=0)
    steps = 10 ** np.floor(np.log10(np.where(spans > 0, spans, 1) / FEWEST_STEPS))
    rounded = (runs.inputs / steps).round() * steps
    return failing_boxes(rounded, runs.failed, weights, depth=DEPTH, least=max(LEAST, int(SMALLEST_LEAF * len(runs))))


def _sound_runs(results: Results, known: Runs) -> Iterator[Runs]:
    """All of them. The store is read again only if those that are `known` are a sample."""
    if len(known) == results.summary["runs"] - results.summary["errors"] - results.summary["untested"]:
        yield known
        return
    with Store(results.folder) as store:
        yield from (chunk[chunk.failed | chunk.passed] for chunk in store.chunks())


def write_regions(results: Results, regions: Regions | None) -> None:
    """An empty cell is an open end."""
    names = [f"{name}_{end}" for name in results.worst.input_names for end in ("above", "up_to")]
    with replacing(results.folder / "regions.csv") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text, ["failures", "runs", *names]))
        for region in regions.found if regions else []:
            ends = np.column_stack([region.box.low, region.box.high]).ravel().tolist()
            writer.writerow([region.failures, region.runs, *(end if np.isfinite(end) else "" for end in ends)])


def _held_out(runs: Runs, ranges: dict[str, tuple[float, float]]) -> Flags:
    keys = np.zeros(len(runs), np.int64)
    for name, (low, high) in ranges.items():
        keys = mix(keys, np.floor((runs.column(name) - low) / (high - low or 1) * TWIN_BINS).astype(np.int64))
    return keys % 100 < HELD_OUT
