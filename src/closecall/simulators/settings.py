"""The `simulator` key of a campaign."""

from typing import Annotated, Literal

from pydantic import Field

from closecall import __version__
from closecall.settings import named
from closecall.simulators.base import SimulatorSettings
from closecall.simulators.carla import Carla
from closecall.simulators.prosivic.settings import ProSivic

BUILTIN_VERSION = f"builtin {__version__}"


class Builtin(SimulatorSettings):
    name: Literal["builtin"] = "builtin"
    profile: Literal["ideal", "prescan", "prosivic"] = "ideal"
    sample_period: float | None = Field(
        None, ge=0.001, le=0.05, description="Seconds; takes the objectives from samples, not in closed form"
    )

    def caveats(self) -> list[str]:
        departs = f"Under the simulator's profile {self.profile}, the actors do not start or move quite as stated."
        return [] if self.profile == "ideal" else [departs]


Simulator = Annotated[Builtin | Carla | ProSivic, Field(discriminator="name"), named("builtin")]
