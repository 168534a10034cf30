"""The verdict at each step of an intersection ladder, for a terminal."""

from pathlib import Path

import numpy as np

from closecall.campaign.runs import Runs
from closecall.campaign.store import Store


def worst_by_step(runs: Runs) -> Runs:
    """In the order of the steps."""
    runs = runs[np.lexsort([runs.column("margin"), ~runs.untested, ~runs.errored, ~runs.failed])]
    return runs[np.unique(runs.column("step"), return_index=True)[1]]


def step_table(folder: Path) -> list[str]:
    """A step that ran several times shows its worst run."""
    with Store(folder) as store:
        runs = worst_by_step(store.runs())
    if not len(runs):
        return []
    steps, lines = runs.column("step"), ["step  verdict  run"]
    for row, verdict in enumerate(runs.verdicts):
        detail = _detail(verdict, runs.reason[row], runs.column("exit_time")[row])
        lines.append(f"{steps[row]:4g}  {verdict:<7} {runs.run[row]:4}  {detail}")
    if runs.failed.any():
        lines.append(f"It first fails at step {steps[runs.failed][0]:g}. Step 0 is the empty junction.")
    return lines


def _detail(verdict: str, reason: str, exit_time: float) -> str:
    """A failure's reason lists its findings, between semicolons. One sentence fits a line."""
    if verdict == "pass":
        return f"through at {exit_time:.1f} s"
    first, *more = reason.split("; ") if verdict == "fail" else [reason]
    return first.partition(". ")[0] + (f" (and {len(more)} more)" if more else "")
