"""Whether two campaigns can be compared, and how their settings differ."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from closecall.campaign.changes import differences
from closecall.campaign.results import Results
from closecall.campaign.settings import Campaign
from closecall.errors import BadInput
from closecall.pedestrian.settings import PedestrianSettings

# What decides a verdict: the campaign's attribute, and the key that sets it.
CRITERIA = {"rule": "fail_on"} | {key: key for key in ("warning_time", "false_alarm_clearance", "false_alarm_lead")}
NOT_UNDER_TEST = ("inputs", "method", "search_for", "false_alarm_limit", "budget", "engine", "record", "seed")


def refuse_unlike(earlier: Results, later: Campaign, later_settings: dict[str, Any]) -> None:
    """Refuse campaigns in which the same inputs, or the same verdict, would mean different things."""
    before = earlier.campaign
    if before.scene_name != later.scene_name:
        raise BadInput(f"cannot compare runs of the scene {before.scene_name} with runs of {later.scene_name}")
    for attribute, key in CRITERIA.items():
        if (old := getattr(before, attribute, None)) != (new := getattr(later, attribute, None)):
            raise BadInput(f"cannot compare runs that are judged differently: {key} is {old} and {new}")
    # Each simulator has its own pedestrian and its own inputs, such as weather, and two may be compared.
    one_simulator = before.simulator.name == later.simulator.name
    for key in _staging_keys(earlier):
        old, new = earlier.settings[key], later_settings.get(key, earlier.settings[key])
        if old != new and (one_simulator or key != "pedestrian"):
            raise BadInput(f"cannot compare runs that are staged differently: {key} is {old} and {new}")
    for name in _unshared_inputs(before, later):
        if one_simulator or name in before.free_inputs() + later.free_inputs():
            raise BadInput(f"cannot compare: {name} is an input of only one of the campaigns")


def refuse_other_ladder(before: Results, after: Results) -> None:
    """A step's number stands for its case only within one ladder."""
    if before.campaign.scene == "intersection":
        shorter, longer = sorted((set(it.case_files.values()) for it in (before, after)), key=len)
        if not shorter <= longer:
            raise BadInput(f"cannot compare: {before.folder} and {after.folder} drove different ladders")


def shared_inputs(before: Campaign, after: Campaign) -> list[str]:
    """The inputs by which cases match."""
    return [name for name in before.ranges() if name in after.ranges()]


def changed_settings(before: Results, after: Results) -> list[str]:
    """In words; of a part that was exchanged, only its name."""
    found = {key: (old, new) for key, old, new in differences(_under_test(before), _under_test(after))}
    exchanged = tuple(key.removesuffix("name") for key in found if key.split(".")[1:] == ["name"])
    settings = [
        f"{key} {old} to {new}"
        for key, (old, new) in found.items()
        if key.removesuffix("name") in exchanged or not key.startswith(exchanged)
    ]
    inputs = [f"the input {name}, which only one has" for name in _unshared_inputs(before.campaign, after.campaign)]
    # One campaign's table is only a file beside the stack to the other.
    tables = {Path(it.settings["method"].get("file") or "").name for it in (before, after)}
    files = [name for name, *_ in differences(_hashes(before), _hashes(after)) if name not in tables]
    return settings + inputs + [f"the file {name}" for name in files]


def seeds_decide(results: Results) -> bool:
    """Whether its scene and all its parts are ours, whose noise comes from the seed alone."""
    return results.has_only_built_in_parts and ":" not in results.campaign.scene


def _staging_keys(results: Results) -> list[str]:
    """The keys that a pedestrian scene adds, which place its bodies. The car is part of what is tested."""
    if not isinstance(results.campaign, PedestrianSettings):
        return []
    others = {*PedestrianSettings.model_fields, *Campaign.model_fields, "car"}
    return [key for key in results.settings if key not in others]


def _unshared_inputs(before: Campaign, after: Campaign) -> list[str]:
    return sorted(before.ranges().keys() ^ after.ranges().keys())


def _under_test(results: Results) -> dict[str, Any]:
    tested = results.summary["tested"]
    versions = {"closecall": tested["closecall"], "the simulator's version": tested["simulator"]}
    return results.settings | dict.fromkeys(NOT_UNDER_TEST) | versions


def _hashes(results: Results) -> dict[str, set[str]]:
    """By bare name, since files may have moved. Several may share one, such as __init__.py."""
    hashes = defaultdict(set)
    for file, digest in results.summary["tested"]["files"].items():
        hashes[Path(file).name].add(digest)
    return hashes
