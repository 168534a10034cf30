"""A campaign that drives the steps of a ladder."""

from collections.abc import Callable, Iterator, Set
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from closecall.scene.clock import TICK_RATE
from closecall.scene.inputs import InputSpec
from closecall.scene.settings import Part, SceneSettings
from closecall.scene.stack import ExternalControl, Topic
from closecall.scene.unused import Unused, unused
from closecall.sensors.settings import Rate
from closecall.settings import NamedFile, Settings, at, named

if TYPE_CHECKING:
    from closecall.scene.base import Scene

MOST_STEPS = 60


class Autopilot(Settings):
    name: Literal["autopilot"] = "autopilot"
    temperament: Literal["cautious", "normal", "aggressive"] = "normal"
    rss: bool = False
    stop_signs: bool = True


class Witness(Settings):
    """One of the case's own witnesses, played back."""

    name: Literal["witness"] = "witness"
    which: Literal["passing", "separating"] = "passing"


class CarlaAutopilot(Settings):
    """CARLA's Traffic Manager, through the bridge."""

    name: Literal["carla_autopilot"]


def _unless_asked_for(limit: float) -> Callable[[dict[str, Any]], float]:
    """A command that is itself an acceleration is carried out in full, so that asking too much shows as LIMITS."""
    return lambda given: 15 if given.get("type", "").endswith(("/AccelStamped", "/Control")) else limit


class Planner(ExternalControl):
    """The user's node. By default the car answers its commands at once."""

    needs_sim_time = False  # each message of the traffic tells it the time

    topic: Topic = "command"
    type: str = "geometry_msgs/msg/AccelStamped"
    rate: Rate | None = Field(TICK_RATE, description="Outputs a second")
    max_deceleration: float = Field(default_factory=_unless_asked_for(8), gt=0, le=15, description="m/s²")
    max_acceleration: float = Field(default_factory=_unless_asked_for(4), ge=0, le=15, description="m/s²")
    jerk: float = Field(1000, gt=0, description="m/s³; how fast the actuator follows")
    delay: float = Field(0, ge=0, le=5, description="Seconds from a command until the actuator moves")


class IntersectionSettings(SceneSettings):
    default_method = "table"

    cases: NamedFile = Field(description="A ladder's folder, or one case")
    driver: Annotated[
        Autopilot | Witness | Planner | CarlaAutopilot, Field(discriminator="name"), named("autopilot")
    ] = Autopilot()

    @field_validator("simulator", mode="before")
    @classmethod
    def _needs_no_road(cls, given: Any) -> Any:
        """A crossing scene must be told where in CARLA's town it lies. A case knows that."""
        keys = {str(key).lower(): str(value).lower() for key, value in given.items()} if isinstance(given, dict) else {}
        return given | {"road": {}} if keys.get("name") == "carla" and "road" not in keys else given

    @field_validator("method", mode="before", check_fields=False)
    @classmethod
    def _needs_no_name(cls, given: Any) -> Any:
        """Only a table drives a ladder, so options without a name are a table's."""
        return {"name": "table", **given} if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if getattr(self, "method").name != "table":  # noqa: B009  (a key of the campaign that this is joined with)
            raise at("method", "the steps of a ladder are a list, so the method must be table")
        if self.simulator.name == "builtin" and self.simulator.profile != "ideal":
            raise at("simulator", "the profiles are those of the crossing scene; an intersection has only ideal")
        if self.simulator.name != ("carla" if isinstance(self.driver, CarlaAutopilot) else "builtin"):
            raise at("driver", "carla_autopilot drives on the simulator carla, and the other drivers on builtin")
        return self

    def input_specs(self) -> dict[str, InputSpec]:
        return {"step": InputSpec(0, MOST_STEPS, possible=(0, MOST_STEPS))}

    def build(self) -> "Scene":
        from closecall.intersection.drive.scene import IntersectionScene

        return IntersectionScene(self)

    def control(self) -> Part | None:
        if isinstance(self.driver, Planner):
            return Part(external=self.driver, node="closecall.nodes.external.planner:PlannerNode")
        return None if isinstance(self.driver, CarlaAutopilot) else Part()

    def simulator_node(self) -> str:
        in_carla = isinstance(self.driver, CarlaAutopilot)
        return "closecall.nodes.carla.intersection:IntersectionRelay" if in_carla else super().simulator_node()

    def unused_by_scene(self, sensor_keys: Set[str]) -> Iterator[Unused]:
        yield from unused(["false_alarm_limit"], "no false alarms are measured at an intersection")
        yield from unused(["method.frame"], "a step is the same number in every frame")
        if self.simulator.name == "builtin":
            yield from unused(["simulator.sample_period"], "an intersection is judged at every tick")
        else:
            road = [f"simulator.road.{key}" for key in ("x", "y", "heading", "ahead", "behind", "left", "right")]
            yield from unused(road, "each case says where its junction lies")
            yield from unused(["simulator.pedestrian", "simulator.parked_car"], "the cases have only moving cars")
            yield from unused(["simulator.full_braking"], "CARLA's autopilot works the pedals itself")

    def files(self) -> Iterator[Path]:
        """Of a ladder's folder only the cases count: drawing one again must not stop a resume."""
        for path in super().files():
            yield from sorted(path.glob("*.[jJ][sS][oO][nN]")) if path == self.cases and path.is_dir() else [path]

    def caveats(self) -> list[str]:
        lines = ["The other cars never react. A driver does, so it may fail one step and pass a later one."]
        if isinstance(self.driver, Autopilot):
            lines.append("The autopilot is a model of CARLA's: these results say nothing about CARLA's own.")
        if isinstance(self.driver, CarlaAutopilot):
            lines.append("Vehicles have their blueprints' sizes here, but the steps were proved for the case's sizes.")
        return [*lines, *super().caveats()]
