"""Reads a campaign file, with the settings of the scene that it names."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import yaml

from closecall.campaign.settings import Campaign
from closecall.documents import Document, suggest
from closecall.plugins import load_class

SCENES = {
    "pedestrian_crossing": "closecall.pedestrian.settings:CrossingSettings",
    "intersection": "closecall.intersection.drive.settings:IntersectionSettings",
}
RESOLVED_NAME = "campaign.yaml"


@cache
def campaign_model(scene_class: str) -> type[Campaign]:
    return type("Campaign", (load_class(scene_class), Campaign), {"__module__": __name__})


def load_campaign(path: Path, overrides: Sequence[str] = (), *, stored: bool = False) -> Campaign:
    """Read and check a campaign, or raise BadInput. A `stored` one opens even if the files that it names are gone."""
    document = Document(path)
    document.override(overrides)
    keys = {str(key).lower(): key for key in document.values}
    scene = str(document.values.pop(keys.get("scene"), "pedestrian_crossing")).lower()
    if scene not in SCENES:
        raise document.refuse((keys["scene"],), f"unknown scene '{scene}'; {suggest(scene, list(SCENES))}")
    model = campaign_model(SCENES[scene])
    document.values["scene"] = scene
    document.values.setdefault(keys.get("method", "method"), model.default_method)
    return document.validate(model, stored=stored)


def as_yaml(campaign: Campaign) -> str:
    return yaml.safe_dump(campaign.resolved(), sort_keys=False, allow_unicode=True)
