"""What the settings of every simulator have, and what those behind a relay add."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import Field

from closecall.scene.inputs import InputSpec
from closecall.scene.stack import Command, Folder
from closecall.settings import Settings

if TYPE_CHECKING:
    from closecall.arrays import Floats
    from closecall.campaign.settings import Campaign

RADAR_POINTS, IMAGE, CAMERA_INFO = "sensors/radar/points", "sensors/camera/image", "sensors/camera/camera_info"
Finding = tuple[bool, str]  # whether all is well, and a sentence


class SimulatorSettings(Settings):
    node: ClassVar[str] = "closecall.nodes.simulator:BuiltinSimulator"
    sensor_topics: ClassVar[tuple[str, ...]] = ()  # beyond the built-in simulator's; recorded if a stack reads them
    sensor_keys: ClassVar[frozenset[str]] = frozenset()  # the keys under `sensors` that describe its own sensors

    def input_specs(self) -> dict[str, InputSpec]:
        """Inputs of the simulator's own, such as weather. Each counts only if the campaign names it."""
        return {}

    def in_callers_domain(self) -> bool:
        """Whether the graph must stay in the caller's ROS domain to find this simulator."""
        return False

    def check_starts(self, actors: "Floats") -> None:
        """Raise BadInput unless there is room for these (runs, actors, columns) at the start of a run."""

    def caveats(self) -> list[str]:
        return []

    def doctor(self, campaign: "Campaign") -> Iterator[Finding]:
        """Looks at the simulator, and changes nothing in it."""
        yield from ()


class RelaySettings(SimulatorSettings):
    title: ClassVar[str]
    sensor_topics = (RADAR_POINTS, IMAGE, CAMERA_INFO)

    timeout: float = Field(15, gt=0, le=3600, description="Wall seconds for one step or command")
    startup_timeout: float = Field(90, gt=0, le=3600, description="Wall seconds to start, or to load a world")
    restart_command: Command | None = Field(
        None, min_length=1, description="Starts the simulator when it does not answer; no shell is involved"
    )
    folder: Folder = Field(".", validate_default=True, description="Where the command runs")
    stand_in: bool | Literal["running"] = Field(
        False, description="Rehearse on the stand-in: true starts one, `running` uses one that you started"
    )

    @abstractmethod
    def check_starts(self, actors: "Floats") -> None: ...

    @property
    def version(self) -> str:
        return f"{self.title} stand-in" if self.stand_in else self.title

    def caveats(self) -> list[str]:
        rehearsal = f"This was a rehearsal on a stand-in: these results say nothing about {self.title}."
        return [rehearsal] if self.stand_in else []

    def absent(self, sentence: str) -> Finding:
        """A simulator that does not answer is no fault where the campaign can start it."""
        return (True, f"{sentence}; restart_command will start it") if self.restart_command else (False, sentence)

    def mistaken_identity(self, is_stand_in: bool) -> str:
        """Why results from what has answered would carry the wrong label, if they would."""
        if is_stand_in and not self.stand_in:
            return f"a stand-in answers in place of {self.title}: to rehearse on it, set simulator.stand_in=running"
        if self.stand_in and not is_stand_in:
            return f"{self.title} itself answers, not a stand-in: set simulator.stand_in=false"
        return ""
