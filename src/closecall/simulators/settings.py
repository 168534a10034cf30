"""The `simulator` key of a campaign."""

from typing import Annotated, Literal

from pydantic import Field

from closecall.documents import Settings, named
from closecall.scene.inputs import InputSpec


class SimulatorSettings(Settings):
    def input_specs(self) -> dict[str, InputSpec]:
        """Inputs of the simulator's own, such as weather. Each counts only if the campaign names it."""
        return {}


class Builtin(SimulatorSettings):
    name: Literal["builtin"] = "builtin"
    profile: Literal["ideal", "prescan", "prosivic"] = "ideal"
    sample_period: float | None = Field(
        None, ge=0.001, le=0.05, description="Seconds; takes the objectives from samples, not in closed form"
    )


Simulator = Annotated[Builtin, named("builtin")]
