"""Reads a campaign file, with the settings of the scene that it names."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from closecall.campaign.own_scene import own_model
from closecall.campaign.settings import Campaign
from closecall.documents import Document
from closecall.plugins import load_class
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


@cache
def campaign_model(scene_class: str) -> type[Campaign]:
    return type("Campaign", (load_class(scene_class), Campaign), {"__module__": __name__})


def load_campaign(
    path: Path, overrides: Sequence[str] = (), *, stored: bool = False, confined_to: Path | None = None
) -> Campaign:
    """Read and check a campaign, or raise BadInput. closecall.settings.Source explains the options."""
    document, model = _open(path, overrides, stored=stored)
    return document.validate(model, stored=stored, confined_to=confined_to)


def campaign_keys(path: Path, overrides: Sequence[str]) -> list[str]:
    """Those that the file's scene takes. The file need not be valid yet."""
    return list(_open(path, overrides, stored=False)[1].model_fields)


def as_yaml(resolved: dict[str, Any]) -> str:
    return yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True)


def _open(path: Path, overrides: Sequence[str], *, stored: bool) -> tuple[Document, type[Campaign]]:
    document = Document(path)
    document.override(overrides)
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
    return document, model
