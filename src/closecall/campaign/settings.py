"""The keys of a campaign file that every scene shares."""

import os
from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from closecall.campaign.effects import without_effect
from closecall.campaign.engine_settings import AnyEngine, GraphSettings, Ray, Ros
from closecall.campaign.inputs import Range, RangeOrNumber
from closecall.campaign.workers import Worker, refuse_sharing
from closecall.methods.settings import MAX_INPUTS, MAX_RUNS, AnyMethod, Nsga2
from closecall.scene.inputs import InputSpec
from closecall.scene.settings import SceneSettings
from closecall.scene.stack import Topic
from closecall.settings import Settings, at, named, suggest

MOST_WORKERS_UNASKED = 8


class Budget(Settings):
    runs: int | None = Field(None, ge=1, le=MAX_RUNS)
    seconds: float | None = Field(None, gt=0, description="Wall time after which no run starts")


class Record(Settings):
    name: Literal["failures", "all", "none"] = "failures"
    topics: list[Topic] = Field(default_factory=list, description="To record besides the graph's own")
    for_rviz: bool = Field(False, description="Odometry, tf and markers in the bags of passes too")
    max_megabytes: float = Field(2000, gt=0)


class Campaign(SceneSettings):
    """Each scene's own settings class is joined with this one."""

    scene: str = "pedestrian_crossing"
    label: str = Field("", max_length=1000, description="Your name for the stack under test, such as its commit")
    inputs: dict[str, RangeOrNumber] = Field(default_factory=dict)
    method: AnyMethod = Nsga2()
    search_for: Literal["failures", "avoidable"] = "failures"
    false_alarm_limit: float = Field(
        0.5, ge=0, le=1, description="False alarms in over this share of the runs that need no braking fail a campaign"
    )
    budget: Budget = Budget()
    engine: AnyEngine = Ros()
    record: Annotated[Record, named("failures")] = Record()
    seed: int = Field(1, ge=0, lt=2**32)

    @field_validator("inputs", mode="before")
    @classmethod
    def _none_given(cls, given: Any) -> Any:
        return {} if given is None else given

    @model_validator(mode="after")
    def _inputs_fit(self) -> Self:
        known = [*self.input_specs(), *self.simulator.input_specs()]
        spelt = {name.lower(): name for name in known}
        for name in [name for name in self.inputs if name not in known and name.lower() in spelt]:
            self.inputs[spelt[name.lower()]] = self.inputs.pop(name)
        specs = self.all_input_specs()
        if len(specs) > MAX_INPUTS:
            raise at("scene", f"more than the limit of {MAX_INPUTS} inputs")
        for name in self.inputs:
            if name not in specs:
                raise at(f"inputs.{name}", f"unknown input; {suggest(name, known)}")
        for name, (low, high) in self.ranges().items():
            if low > high:
                raise at(f"inputs.{name}", f"the range is reversed: with the scene's own end it is {low:g} to {high:g}")
            least, most = specs[name].possible or (low, high)
            if low < least or high > most:
                raise at(f"inputs.{name}", f"must lie within {least:g} to {most:g} {specs[name].unit}".strip())
        if self.method.name != "table" and not self.free_inputs():
            raise at("inputs", "every input is fixed, so there is nothing to vary; run one case with method: table")
        return self

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.runs_locally() and self.needs_graph():
            part = "an external stack" if self.external_stacks() else self.simulator.name
            raise at("engine", f"{part} needs the node graph: use ros in place of local")
        if self.search_for == "avoidable" and self.method.name not in ("nsga2", "coverage"):
            raise at("search_for", "only nsga2 and coverage can seek avoidable failures")
        return self

    @model_validator(mode="after")
    def _workers_are_apart(self) -> Self:
        if isinstance(self.engine, Ray):
            workers = self.workers()
            refuse_sharing(workers, self.simulator, domain=self.engine.domain, meets_outsiders=self.meets_outsiders())
            if not self.engine.address and any(it.resources.keys() - {"CPU", "GPU"} for it in workers):
                raise at("engine.workers", "only a cluster has resources besides CPU and GPU: give engine.address")
        return self

    @property
    def scene_name(self) -> str:
        """Of the user's own scene, that of its class."""
        return self.scene.rpartition(":")[2]

    def meets_outsiders(self) -> bool:
        """Whether the graph must be found by nodes that the user starts."""
        stacks = self.external_stacks()
        return self.simulator.in_callers_domain() or (bool(stacks) and not any(it.start_command() for it in stacks))

    def workers(self) -> list[Worker]:
        """Those of the Ray engine. Unless it says how many, one for each CPU here where nothing keeps them apart."""
        assert isinstance(self.engine, Ray)
        if isinstance(self.engine.workers, list):
            return self.engine.workers
        alone = self.simulator.name != "builtin" or self.meets_outsiders() or self.engine.domain is not None
        return [Worker()] * (self.engine.workers or (1 if alone else min(os.cpu_count() or 1, MOST_WORKERS_UNASKED)))

    def runs_locally(self) -> bool:
        """Whether runs take place without the node graph, here or on Ray's workers."""
        return "local" in (self.engine.name, getattr(self.engine, "each", None))

    def unread_settings(self, subscribed: Collection[str]) -> list[str]:
        """A message for each setting that has no effect, now that the topics which the user's stack reads are known.

        `subscribed` names them as ros/graph.py does, before any remapping. It covers all of the campaign's stacks.
        """
        known_before = {entry.place for entry in without_effect(self)}  # loading the file has dealt with those
        return [f"{it.key}: {it.cause}" for it in without_effect(self, subscribed) if it.place not in known_before]

    def needs_graph(self) -> bool:
        return bool(self.external_stacks()) or self.simulator.name != "builtin"

    def all_input_specs(self) -> dict[str, InputSpec]:
        """The scene's inputs, then those of the simulator that the campaign names."""
        extra = {name: spec for name, spec in self.simulator.input_specs().items() if name in self.inputs}
        return {**self.input_specs(), **extra}

    def ranges(self) -> dict[str, tuple[float, float]]:
        """Both ends of every input, in the order of the results' columns. A fixed input's are equal."""
        given = {name: (self.inputs.get(name, Range()), spec) for name, spec in self.all_input_specs().items()}
        return {name: it.ends(spec) if isinstance(it, Range) else (it, it) for name, (it, spec) in given.items()}

    def free_inputs(self) -> list[str]:
        return [name for name, (low, high) in self.ranges().items() if low < high]

    def graph_settings(self) -> GraphSettings:
        return self.engine if isinstance(self.engine, GraphSettings) else Ros()

    def planned_runs(self) -> int | None:
        """The budget in runs; None if it is in seconds alone. A table ignores it."""
        return self.budget.runs or (None if self.budget.seconds else self.method.default_runs)

    def resolved(self) -> dict[str, Any]:
        """Every setting, defaults included, as plain values that read back as the same campaign."""
        values = self.model_dump(mode="json", by_alias=True)
        if self.method.name != "table":  # its rows need not keep to the scene's ranges
            defaults = {name: Range(min=low, max=high).model_dump() for name, (low, high) in self.ranges().items()}
            values["inputs"] = defaults | values["inputs"]
            values["budget"]["runs"] = self.planned_runs()
        return {"scene": self.scene, **values}
