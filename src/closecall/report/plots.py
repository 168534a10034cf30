"""The numbers behind the report's plots, which the page draws."""

from typing import Any

import moocore
import numpy as np

from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.report.survey import KEPT, Survey, sample

PLOTTED = 1_000  # runs of each kind
REFERENCE = 1.1  # of the hypervolume, where each objective's best value is 0 and its median 1
MOST_OBJECTIVES = 5  # beyond these, an exact hypervolume takes too long
UNITS = {
    **dict.fromkeys(("min_dist", "min_dist_awa", "clearance"), "m"),
    **dict.fromkeys(("min_ttc", "reported_ttc", "warning_time"), "s"),
    "impact_speed": "m/s",
}


def units_of(results: Results) -> dict[str, str]:
    """Of the inputs, and of the values that have one."""
    margin = {"margin": "m"} if getattr(results.campaign, "rule", None) == "contact" else {}
    return UNITS | margin | {name: spec.unit for name, spec in results.campaign.all_input_specs().items()}


def plot_data(results: Results, surveyed: Survey) -> dict[str, Any]:
    kinds = {"pass": surveyed.passes, "fail": surveyed.failures, "error": surveyed.errors}
    kinds |= {"untested": surveyed.untested, "front": results.front}
    every = surveyed.kept()
    return {
        "inputs": [name for name in every.input_names if len(np.unique(every.column(name))) > 1],
        "objectives": results.objectives,
        "values": [name for name in every.value_names if np.isfinite(every.column(name)).any()],
        "units": units_of(results),
        "points": {kind: _columns(sample(runs, PLOTTED)) for kind, runs in kinds.items()},
        "sampled": any(len(runs) > PLOTTED for runs in kinds.values()),
        "cells": _failing_cells(surveyed, results.summary["runs"]),
        "hypervolume": hypervolumes(surveyed, results.objectives),
    }


def hypervolumes(surveyed: Survey, objectives: tuple[str, ...]) -> dict[str, list[float]] | None:
    """Against runs, as shares of the box up to the reference point."""
    sound = sample(surveyed.sound(), KEPT)
    if not len(sound) or len(objectives) > MOST_OBJECTIVES:
        return None
    best, usual = surveyed.last_front.min(axis=0), np.median(sound.columns(objectives), axis=0)
    spans = np.where(usual > best, usual - best, 1)
    volumes = [
        moocore.hypervolume((front - best) / spans / REFERENCE, ref=np.ones(len(best))) if len(front) else 0.0
        for front in surveyed.fronts.values()
    ]
    return {"x": list(surveyed.fronts), "y": volumes}


def _failing_cells(surveyed: Survey, runs: int) -> dict[str, list[int]]:
    """How many had been found, against runs. The curve goes on level to the last run."""
    found = np.unique(np.linspace(0, len(surveyed.pioneers), PLOTTED).round().astype(int)).tolist()
    after = np.append(0, surveyed.pioneers.run + 1)[found].tolist()
    return {"x": [*after, max(runs, after[-1])], "y": [*found, found[-1]]}


def _columns(runs: Runs) -> dict[str, Any]:
    names = *runs.input_names, *runs.value_names
    return {"runs": runs.run.tolist(), "columns": {name: runs.column(name).astype(np.float32) for name in names}}
