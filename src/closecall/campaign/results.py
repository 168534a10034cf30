"""A results folder, opened for reading."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from closecall.campaign.bags import bagged_runs
from closecall.campaign.cells import worst_distinct
from closecall.campaign.file import RESOLVED_NAME, load_campaign
from closecall.campaign.limit import with_limit
from closecall.campaign.runs import Runs
from closecall.campaign.settings import Campaign
from closecall.campaign.silence import Silence
from closecall.campaign.store import FORMAT_VERSION, Store
from closecall.campaign.totals import Totals
from closecall.methods.estimate.limit import certain_upper_end
from closecall.methods.settings import Estimate
from closecall.pedestrian.settings import PedestrianSettings, PythonDetector

MOST_CAUSES = 20  # of errors, in the summary
FEWEST_CHANCES = 5  # false alarms are a share of at least this many runs, so that one in one is not "always"
ALL_UNTESTED, NO_COLLISION_COURSE = "all_untested", "no_collision_course"  # why a campaign tested nothing
TOO_MANY_FILES = "The stack's folders hold too many files to record them all, so an edit may go unnoticed."


@dataclass(frozen=True)
class Results:
    """What is small enough to hold however long the campaign was. `Store(folder)` gives all the runs."""

    folder: Path
    campaign: Campaign
    settings: dict[str, Any]  # as they ran. `campaign` lacks the keys of an own scene whose file is not loaded
    objectives: tuple[str, ...]
    summary: dict[str, Any]  # as in summary.json
    front: Runs
    worst: Runs  # the worst failure of each failing cell, worst first

    @property
    def is_whole(self) -> bool:
        return self.summary["finished"] and not self.summary["errors"]

    @property
    def brakes_too_readily(self) -> bool:
        """A stack that always brakes hits nobody, so its failures alone would make it the best."""
        return self.summary.get("too_many_false_alarms", False)

    @property
    def misses_limit(self) -> bool:
        """An estimate has not ruled out a failure probability above its `max_probability`."""
        return self.summary.get("within_max_probability") is False

    @property
    def unknown_counts(self) -> list[str]:
        """The keys of the summary that are 0 only because no run could tell."""
        summary, unknown = self.summary, []
        if summary["errors"] + summary["untested"] == summary["runs"]:
            unknown += ["distinct_failures", "collisions", "obstacle_collisions", "avoidable", "unavoidable"]
        elif summary["failures"] and summary.get("avoidability_unknown") == summary["failures"]:
            unknown += ["avoidable", "unavoidable"]
        if summary.get("needed_no_braking") == 0:
            unknown += ["false_alarms", "too_many_false_alarms"]
        return [key for key in unknown if key in summary]

    @property
    def completed_by_retry(self) -> int:
        return sum(map(len, self.summary["retry_causes"].values()))

    @property
    def has_only_built_in_parts(self) -> bool:
        """In the loop: simulator, detector and control. The scene may be the user's."""
        has_plug_in = isinstance(getattr(self.campaign, "detector", None), PythonDetector)
        return self.campaign.simulator.name == "builtin" and not self.campaign.external_stacks() and not has_plug_in

    @property
    def case_files(self) -> dict[str, str]:
        """Of an intersection: the SHA-256 of each file of its ladder, as it was driven."""
        files = self.summary["tested"]["files"]
        return {file: digest for file, digest in files.items() if Path(file).is_relative_to(self.settings["cases"])}

    def exit_status(self, *, fail_on_failure: bool = False) -> int:
        if not self.is_whole:
            return 3
        if "max_probability" in self.summary and (self.misses_limit or self.summary["tested_nothing"]):
            return 1
        return int(fail_on_failure and bool(self.summary["verdict"] == "fail" or self.summary["tested_nothing"]))


def _verdict_of_campaign(summary: dict[str, Any]) -> str:
    """Only `pass` may be shown green."""
    if any(summary.get(key) for key in ("failures", "too_many_false_alarms", "blind", "never_braked")):
        return "fail"
    if summary["errors"] or not summary["finished"]:
        return "error"
    if summary.get("within_max_probability") is False:
        return "fail"
    return "untested" if summary["tested_nothing"] or summary["untested"] else "pass"


def read_results(folder: Path) -> Results:
    with Store(folder) as store:
        reader = ResultsReader(store)
        for chunk in store.chunks():
            reader.add(chunk)
        return reader.results()


class ResultsReader:
    """Is given each of a store's chunks, so that others can share that pass over it."""

    def __init__(self, store: Store, max_probability: float | None = None) -> None:
        self._store, self._folder = store, store.path.parent
        self.campaign = with_limit(load_campaign(self._folder / RESOLVED_NAME, stored=True), max_probability)
        self.objectives = tuple(store.fact("objectives"))
        self._totals, self._worst = Totals(self.objectives), store.between(0, 0)
        self._seeing, self._braking = Silence(), Silence()

    def add(self, chunk: Runs) -> None:
        self._totals.add(chunk)
        self._worst = worst_distinct(Runs.joined([self._worst, chunk[chunk.failed]]), self.campaign.ranges())
        in_view, detected = chunk.column("in_plain_view") == 1, chunk.column("detection") == 1
        # `regress` repeats one failing case many times in a row, which would look like a stack that has gone silent.
        in_view &= chunk.run < self._store.fact("first_repeat", float("inf"))
        self._seeing.add(chunk.run[in_view], detected[in_view])
        # Brakes are not to blame for what a detector kept from them, and a run that was cut short proves nothing.
        had_to_brake = in_view & (detected | (self.campaign.perception() is None)) & ~chunk.untested
        had_to_brake &= (chunk.column("at_risk") == 1) & (chunk.column("hit_obstacle") == 0)
        reacted = (chunk.column("braked") == 1) | (chunk.column("collision") == 0)
        self._braking.add(chunk.run[had_to_brake], reacted[had_to_brake])

    def results(self) -> Results:
        summary = self._of_any_scene() | self._of_this_scene() | {"distinct_failures": len(self._worst)}
        summary |= self._of_silence() | {"tested_nothing": self._why_nothing_was_tested(summary)}
        summary |= self._store.fact("findings", {})
        if isinstance(self.campaign.method, Estimate) and (limit := self.campaign.method.max_probability):
            summary |= {"max_probability": limit, "within_max_probability": certain_upper_end(summary) <= limit}
        summary["verdict"] = _verdict_of_campaign(summary)
        summary.pop("maps", None)  # thousands of numbers, for an estimate's plots alone
        settings, front = self._store.fact("campaign"), self._totals.front()
        return Results(self._folder, self.campaign, settings, self.objectives, summary, front, self._worst)

    def _of_any_scene(self) -> dict[str, Any]:
        store, totals, tested = self._store, self._totals, self._store.fact("tested")
        stopped = store.fact("stopped", "it is still running, or was killed")
        if stopped is None and not totals.counts["runs"]:
            stopped = "its time was up before the first run"
        return {
            "format": FORMAT_VERSION,
            "finished": stopped is None,
            "stopped": stopped,
            **{name: totals.counts[name] for name in ("runs", "failures", "errors", "untested", "retried")},
            "wall_seconds": store.fact("wall_seconds", 0.0),
            "simulated_seconds": round(totals.simulated_seconds, 6),
            "method": self.campaign.method.name,
            "error_causes": dict(totals.causes.most_common(MOST_CAUSES)),
            "retry_causes": dict(sorted(totals.retry_causes.items(), key=lambda it: -len(it[1]))),
            "dropped_errors": store.fact("dropped_errors", {}),
            "bags": len(bagged_runs(self._folder)),
            "tested": tested | {"simulator": store.fact("simulator")},
            "caveats": self.campaign.caveats() + ([TOO_MANY_FILES] if "files_are_incomplete" in tested else []),
        }

    def _of_this_scene(self) -> dict[str, Any]:
        """What only some scenes and stacks measure."""
        campaign, counts, measured = self.campaign, self._totals.counts, self._store.value_names
        summary: dict[str, Any] = {}
        if "collision" in measured:
            summary["collisions"] = counts["collisions"]
        if "hit_obstacle" in measured:
            summary["obstacle_collisions"] = counts["obstacle_collisions"]
        if "at_risk" in measured:
            summary["at_risk"] = counts["at_risk"]
        if "false_alarm" in measured and campaign.control():
            alarms, chances = counts["false_alarms"], counts["needed_no_braking"]
            too_many = alarms / max(chances, FEWEST_CHANCES) > campaign.false_alarm_limit
            summary |= {"false_alarms": alarms, "needed_no_braking": chances, "too_many_false_alarms": too_many}
        if "avoidable" in measured:
            known = {name: counts[name] for name in ("avoidable", "unavoidable")}
            summary |= known | {"avoidability_unknown": counts["failures"] - sum(known.values())}
        if stacks := campaign.external_stacks():
            summary |= {"latency": max(stack.latency for stack in stacks), "response_time": self._totals.response_time}
        return summary

    def _why_nothing_was_tested(self, summary: dict[str, Any]) -> str | None:
        """Never said of a campaign with errors or missing runs, since any of those might have been a test."""
        if summary["failures"] or summary["errors"] or not summary["finished"]:
            return None
        if summary["untested"] == summary["runs"]:
            return ALL_UNTESTED
        return NO_COLLISION_COURSE if summary.get("at_risk") == 0 else self._store.fact("harmless")

    def _of_silence(self) -> dict[str, Any]:
        """Of a real detector and of external brakes. The mock is blind by design, and our brakes need no wiring."""
        campaign, seeing, braking = self.campaign, self._seeing, self._braking
        summary: dict[str, Any] = {}
        if not isinstance(campaign, PedestrianSettings) or "in_plain_view" not in self._store.value_names:
            return summary
        if campaign.detector.name not in ("mock", "none"):
            keeps_state = campaign.detector.name != "reference"  # ours starts afresh in each run
            blind = seeing.total() or (seeing.long_stretch() if keeps_state else None)
            summary |= {"in_plain_view": seeing.chances, "overlooked": seeing.missed, "blind": blind and asdict(blind)}
        if campaign.brakes.name == "external" and campaign.rule != "undetected":
            idle = braking.total() or braking.long_stretch()
            summary |= {"had_to_brake": braking.chances, "never_braked": idle and asdict(idle)}
        return summary
