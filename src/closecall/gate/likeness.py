"""Whether two campaigns can be compared, and how their settings differ."""

from pathlib import Path
from typing import Any

from closecall.campaign.changes import differences
from closecall.campaign.results import Results
from closecall.campaign.settings import Campaign
from closecall.errors import BadInput

CRITERIA = {"rule": "fail_on", "warning_time": "warning_time", "false_alarm_clearance": "false_alarm_clearance"}
NOT_UNDER_TEST = ("inputs", "method", "search_for", "false_alarm_limit", "budget", "engine", "record", "seed")


def shared_inputs(before: Campaign, after: Campaign) -> list[str]:
    """The inputs by which cases match. Refuses campaigns whose cases or verdicts mean different things."""
    scenes = [campaign.scene.rpartition(":")[2] for campaign in (before, after)]
    if scenes[0] != scenes[1]:
        raise BadInput(f"cannot compare runs of the scene {scenes[0]} with runs of {scenes[1]}")
    for attribute, key in CRITERIA.items():
        if (old := getattr(before, attribute, None)) != (new := getattr(after, attribute, None)):
            raise BadInput(f"cannot compare runs that are judged differently: {key} is {old} and {new}")
    shared = [name for name in before.ranges() if name in after.ranges()]
    if unmatched := [name for name in before.free_inputs() + after.free_inputs() if name not in shared]:
        raise BadInput(f"cannot compare: {unmatched[0]} varies in one campaign and is no input of the other")
    return shared


def refuse_other_ladder(before: Results, after: Results) -> None:
    """A step's number stands for its case only within one ladder."""
    if before.campaign.scene == "intersection":
        shorter, longer = sorted(map(_case_hashes, (before, after)), key=len)
        if not shorter <= longer:
            raise BadInput(f"cannot compare: {before.folder} and {after.folder} drove different ladders")


def changed_settings(before: Results, after: Results) -> list[str]:
    """In words; of a part that was exchanged, only its name."""
    found = {key: (old, new) for key, old, new in differences(_under_test(before), _under_test(after))}
    exchanged = tuple(key.removesuffix("name") for key in found if key.endswith(".name"))
    return [
        f"the file {key.removeprefix('files.')}" if key.startswith("files.") else f"{key} {old} to {new}"
        for key, (old, new) in found.items()
        if key.endswith(".name") or not key.startswith(exchanged)
    ]


def seeds_decide(results: Results) -> bool:
    """Whether all its parts are ours, whose noise comes from the seed alone."""
    return results.has_only_built_in_parts and ":" not in results.campaign.scene


def _case_hashes(results: Results) -> set[str]:
    ladder, files = results.campaign.resolved()["cases"], results.summary["tested"]["files"]
    return {digest for file, digest in files.items() if Path(file).is_relative_to(ladder)}


def _under_test(results: Results) -> dict[str, Any]:
    settings, tested = results.campaign.resolved(), results.summary["tested"]
    files = {
        Path(file).name: digest for file, digest in tested["files"].items() if file != settings["method"].get("file")
    }
    return settings | dict.fromkeys(NOT_UNDER_TEST) | {"files": files, "closecall": tested["closecall"]}
