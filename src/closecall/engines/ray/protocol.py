"""What the pool and its workers tell each other."""

import importlib.util
from dataclasses import dataclass, field
from typing import Any

from closecall import __version__
from closecall.campaign.engine_settings import GraphSettings, Ray
from closecall.campaign.file import as_yaml
from closecall.campaign.runs import Runs, Scenarios
from closecall.campaign.settings import Campaign
from closecall.campaign.workers import Worker
from closecall.engines.ray.parcel import Files


@dataclass(frozen=True)
class Brief:
    """All that a worker is told at its start."""

    version: str
    settings: dict[str, Any]  # a resolved campaign, on the engine ros or local
    in_bags: str  # the whole campaign, as YAML


def briefs_for(campaign: Campaign) -> list[Brief]:
    """One for each of its workers."""
    whole = campaign.resolved()
    in_bags = as_yaml(whole)
    return [Brief(__version__, whole | _own_keys(campaign, worker), in_bags) for worker in campaign.workers()]


def _own_keys(campaign: Campaign, worker: Worker) -> dict[str, Any]:
    assert isinstance(campaign.engine, Ray)
    usual = "ros" if campaign.needs_graph() or importlib.util.find_spec("closecall_msgs") else "local"
    engine: dict[str, Any] = {"name": campaign.engine.each or usual}
    if engine["name"] == "ros":
        engine |= campaign.engine.model_dump(mode="json", include=set(GraphSettings.model_fields))
        engine |= {} if worker.domain is None else {"domain": worker.domain}
    simulator = worker.own(campaign.simulator).model_dump(mode="json", by_alias=True)
    return {"engine": engine, "simulator": simulator}


@dataclass(frozen=True)
class Job:
    scenarios: Scenarios
    perfect: bool


@dataclass
class Report:
    """What has happened since the last report."""

    simulator_version: str | None = None  # once, when it is ready
    job_size: int = 1
    runs: Runs | None = None
    bag: Files | None = None
    fault: Exception | None = None  # the worker has ended
    stalled: float = 0.0  # s for which its run has not advanced
    logs: dict[str, bytes] = field(default_factory=dict)
