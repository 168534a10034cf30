"""The results of an intersection ladder, step by step."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from closecall.campaign.provenance import changed_files
from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.campaign.store import Store
from closecall.intersection.case import Outline, load_case
from closecall.intersection.pictures.animation import animate
from closecall.report.steps import worst_by_step

FILMED = 3  # failed steps that the report can play


@dataclass(frozen=True)
class Ladder:
    steps: Runs  # the worst run of each, in order
    passed_up_to: int | None  # the last step with nothing but passes up to it
    shown: Runs  # the lowest steps that fail, or else the highest step
    picture: str  # SVG of the first of those, with its witnesses
    roads: list[Outline]


def ladder_of(results: Results) -> Ladder | None:
    """Of an intersection campaign; None if it has no run yet."""
    with Store(results.folder) as store:
        runs = store.runs()  # all of them: a sample could lack a step's only failure
    if not len(runs):
        return None
    steps = worst_by_step(runs)
    passed = steps.column("step")[np.logical_and.accumulate(steps.verdicts == "pass")]
    shown = steps[steps.failed][:FILMED] if steps.failed.any() else steps[~steps.errored][-1:]
    picture, roads = "", []
    if len(shown) and not changed_files({"files": results.case_files}):
        cases = [load_case(Path(file)) for file in results.case_files]  # the folder may have gained others since
        case = next((case for case in cases if case.step == shown.column("step")[0]), cases[0].emptied())
        picture, roads = animate(case), [*case.lanes, *(connector.outline for connector in case.frame.connectors)]
    return Ladder(steps, int(passed[-1]) if len(passed) else None, shown, picture, roads)
