"""Reads a campaign file, with the settings of the scene that it names."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from closecall.campaign.effects import without_effect
from closecall.campaign.own_scene import own_model
from closecall.campaign.settings import Campaign
from closecall.documents import Document
from closecall.errors import BadInput
from closecall.plugins import load_class
from closecall.scene.unused import Unused, value_at
from closecall.settings import suggest

SCENES = {
    "pedestrian_crossing": "closecall.pedestrian.settings:CrossingSettings",
    "ncap_cpna": "closecall.pedestrian.ncap:Cpna",
    "ncap_cpfa": "closecall.pedestrian.ncap:Cpfa",
    "ncap_cpnco": "closecall.pedestrian.ncap:Cpnco",
    "ncap_cpla": "closecall.pedestrian.ncap:Cpla",
    "ncap_cpla_fast": "closecall.pedestrian.ncap:CplaFast",
    "intersection": "closecall.intersection.drive.settings:IntersectionSettings",
}
DEFAULT_SCENE = "pedestrian_crossing"
RESOLVED_NAME = "campaign.yaml"
RESOLVED_HEADING = "# Every setting, as closecall wrote them. Checksum {:08x}\n"


@cache
def campaign_model(scene_class: str) -> type[Campaign]:
    return type("Campaign", (load_class(scene_class), Campaign), {"__module__": __name__})


def load_campaign(
    path: Path,
    overrides: Sequence[str] = (),
    *,
    stored: bool = False,
    confined_to: Path | None = None,
    resumes: Path | None = None,
) -> Campaign:
    """Read and check a campaign, or raise BadInput. `resumes` is the results folder that it is to go on with.

    closecall.settings.Source explains the other options.
    """
    document = Document(path)
    as_written = deepcopy(document) if overrides else document
    document.override(overrides)
    campaign = document.validate(_model_for(document, stored=stored), stored=stored, confined_to=confined_to)
    if stored or not (refused := without_effect(campaign)):
        return campaign
    # A resume may change no setting, so it must be free to repeat those that the results began with.
    for source in as_written, *([Document(resumes / RESOLVED_NAME)] if resumes and _holds_results(resumes) else []):
        refused = _not_left_over(refused, campaign, source)
    if refused:
        others = f". These have no effect either: {', '.join(it.key for it in refused[1:])}" if refused[1:] else ""
        raise document.refuse(refused[0].place, refused[0].cause + others)
    return campaign


def campaign_keys(path: Path, overrides: Sequence[str]) -> list[str]:
    """Those that the file's scene takes. The file need not be valid yet."""
    document = Document(path)
    document.override(overrides)
    return list(_model_for(document, stored=False).model_fields)


def as_yaml(resolved: dict[str, Any]) -> str:
    """The heading tells this text from a copy that a user has edited, whose values are checked for their effect."""
    text = yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True)
    return RESOLVED_HEADING.format(zlib.crc32(text.encode())) + text


def _not_left_over(entries: list[Unused], campaign: Campaign, source: Document) -> list[Unused]:
    """Drops the values that `source` holds with good reason: they act in it as it stands, or a campaign ran with them.

    An override that switches the method or a part thus leaves the file's values for the old one behind.
    """
    with suppress(BadInput):  # a file that is complete only with its overrides vouches for nothing
        earlier = source.validate(_model_for(source, stored=False), stored=True)
        idle = set() if _is_resolved(source.path) else {entry.place for entry in without_effect(earlier)}
        return [it for it in entries if it.place in idle or value_at(earlier, it.place) != value_at(campaign, it.place)]
    return entries


def _is_resolved(path: Path) -> bool:
    """Whether closecall wrote the file. That of release 0.1 has no heading, and is known by its place."""
    if path.name == RESOLVED_NAME and _holds_results(path.parent):
        return True
    heading, _, text = (path.read_bytes() if path.is_file() else b"").partition(b"\n")  # a pipe reads only once
    return heading + b"\n" == RESOLVED_HEADING.format(zlib.crc32(text)).encode()


def _holds_results(folder: Path) -> bool:
    return (folder / "store.sqlite").exists()  # importing the store for this name would bring NumPy


def _model_for(document: Document, *, stored: bool) -> type[Campaign]:
    """It also completes the document's `scene` and `method`."""
    keys = {str(key).lower(): key for key in document.values}
    scene = str(document.values.pop(keys.get("scene"), DEFAULT_SCENE))
    if ":" in scene or scene.endswith(".py"):
        document.values["scene"] = scene
        model = own_model(document, stored=stored)
    elif scene.lower() in SCENES:
        document.values["scene"] = scene.lower()
        model = campaign_model(SCENES[scene.lower()])
    else:
        raise document.refuse((keys["scene"],), f"unknown scene '{scene}'; {suggest(scene, list(SCENES))}")
    document.values.setdefault(keys.get("method", "method"), model.default_method)
    return model
