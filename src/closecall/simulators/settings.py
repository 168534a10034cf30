"""The `simulator` key of a campaign."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from closecall import __version__
from closecall.documents import Settings, named
from closecall.scene.inputs import InputSpec

BUILTIN_VERSION = f"builtin {__version__}"


class SimulatorSettings(Settings):
    node: ClassVar[str] = "closecall.nodes.simulator:BuiltinSimulator"
    sensor_topics: ClassVar[tuple[str, ...]] = ()  # beyond the built-in simulator's; recorded if a stack reads them

    def input_specs(self) -> dict[str, InputSpec]:
        """Inputs of the simulator's own, such as weather. Each counts only if the campaign names it."""
        return {}

    def doctor(self) -> Iterator[tuple[bool, str]]:
        """Findings for `closecall doctor`: whether all is well, and a sentence."""
        yield from ()

    def in_callers_domain(self) -> bool:
        """Whether the graph must stay in the caller's ROS domain to find this simulator."""
        return False


class Builtin(SimulatorSettings):
    name: Literal["builtin"] = "builtin"
    profile: Literal["ideal", "prescan", "prosivic"] = "ideal"
    sample_period: float | None = Field(
        None, ge=0.001, le=0.05, description="Seconds; takes the objectives from samples, not in closed form"
    )


Simulator = Annotated[Builtin, named("builtin")]
