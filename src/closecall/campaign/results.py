"""A results folder, opened for reading."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from closecall.campaign.bags import bagged_runs
from closecall.campaign.cells import worst_distinct
from closecall.campaign.file import RESOLVED_NAME, load_campaign
from closecall.campaign.runs import Runs
from closecall.campaign.settings import Campaign
from closecall.campaign.store import FORMAT_VERSION, Store
from closecall.campaign.totals import Totals


@dataclass(frozen=True)
class Results:
    """What is small enough to hold however long the campaign was. `Store(folder)` gives all the runs."""

    folder: Path
    campaign: Campaign
    objectives: tuple[str, ...]
    summary: dict[str, Any]  # as in summary.json
    front: Runs
    worst: Runs  # the worst failure of each failing cell, worst first

    def exit_status(self, *, fail_on_failure: bool = False) -> int:
        if self.summary["errors"] or not self.summary["finished"]:
            return 3
        return int(fail_on_failure and self.summary["failures"] > 0)


def read_results(folder: Path) -> Results:
    with Store(folder) as store:
        campaign = load_campaign(folder / RESOLVED_NAME, stored=True)
        objectives = tuple(store.fact("objectives"))
        totals, worst = Totals(objectives), store.between(0, 0)
        for chunk in store.chunks():
            totals.add(chunk)
            worst = worst_distinct(Runs.joined([worst, chunk[chunk.failed]]), campaign.ranges())
        summary = _summary(folder, campaign, store, totals) | {"distinct_failures": len(worst)}
        summary |= store.fact("findings", {})
        summary.pop("maps", None)  # thousands of numbers, for an estimate's plots alone
    return Results(folder, campaign, objectives, summary, totals.front(), worst)


def _summary(folder: Path, campaign: Campaign, store: Store, totals: Totals) -> dict[str, Any]:
    counts, stopped = totals.counts, store.fact("stopped", "it is still running, or was killed")
    summary = {
        "format": FORMAT_VERSION,
        "finished": stopped is None,
        "stopped": stopped,
        **{name: counts[name] for name in ("runs", "failures", "errors", "retried")},
        "wall_seconds": store.fact("wall_seconds", 0.0),
        "simulated_seconds": float(np.round(totals.simulated_seconds, 6)),
        "method": campaign.method.name,
        "error_causes": dict(totals.causes.most_common(20)),
        "retry_causes": dict(sorted(totals.retry_causes.items(), key=lambda it: -len(it[1]))),
        "bags": len(bagged_runs(folder)),
        "tested": store.fact("tested") | {"simulator": store.fact("simulator")},
        "caveats": campaign.caveats(),
    }
    if "collision" in store.value_names:
        summary["collisions"] = counts["collisions"]
    if "false_alarm" in store.value_names and campaign.control():
        summary["false_alarms"] = counts["false_alarms"]
    if "avoidable" in store.value_names:
        known = {name: counts[name] for name in ("avoidable", "unavoidable")}
        summary |= known | {"avoidability_unknown": counts["failures"] - sum(known.values())}
    if stacks := campaign.external_stacks():
        summary |= {"latency": max(stack.latency for stack in stacks), "response_time": totals.response_time}
    return summary
