"""The verdict at each step of an intersection ladder, for a terminal."""

from pathlib import Path

import numpy as np

from closecall.campaign.runs import Runs
from closecall.campaign.store import Store


def worst_by_step(runs: Runs) -> Runs:
    """In the order of the steps."""
    runs = runs[np.lexsort([runs.column("margin"), ~runs.errored, ~runs.failed])]
    return runs[np.unique(runs.column("step"), return_index=True)[1]]


def step_table(folder: Path) -> list[str]:
    """A step that ran several times shows its worst run."""
    with Store(folder) as store:
        runs = worst_by_step(store.runs())
    steps, verdicts = runs.column("step"), runs.verdicts
    rows = range(len(runs))
    lines = ["step  verdict  run"]
    for row in rows:
        first, *more = runs.reason[row].split("; ") if verdicts[row] == "fail" else [runs.reason[row]]
        detail = first.partition(". ")[0] + (f" (and {len(more)} more)" if more else "")
        if verdicts[row] == "pass":
            detail = f"through at {runs.column('exit_time')[row]:.1f} s"
        lines.append(f"{steps[row]:4g}  {verdicts[row]:<7} {runs.run[row]:4}  {detail}")
    if failed := [row for row in rows if verdicts[row] == "fail"]:
        lines.append(f"It first fails at step {steps[failed[0]]:g}. Step 0 is the empty junction.")
    return lines if rows else []
