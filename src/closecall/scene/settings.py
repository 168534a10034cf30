"""The part of a campaign file that a scene defines. Importing it costs no NumPy, so a bad file is refused quickly."""

from abc import abstractmethod
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from closecall.scene.stack import ExternalStack
from closecall.scene.unused import Unused
from closecall.sensors.settings import Sensors
from closecall.sensors.uses import MEASURING
from closecall.settings import Settings
from closecall.simulators.settings import Builtin, Simulator

if TYPE_CHECKING:
    from closecall.scene.base import Scene
    from closecall.scene.inputs import InputSpec


@dataclass(frozen=True)
class Part:
    """A stage between the simulator and the car's command. It becomes a node."""

    sensors: tuple[str, ...] = ()  # those that it reads, if it is ours
    external: ExternalStack | None = None
    node: str | None = None  # module:Class, in place of the usual node


class SceneSettings(Settings):
    default_method: ClassVar[str] = "nsga2"

    simulator: Simulator = Builtin()
    sensors: Sensors = Sensors()

    @abstractmethod
    def input_specs(self) -> dict[str, "InputSpec"]: ...

    @abstractmethod
    def build(self) -> "Scene": ...

    @property
    def follows_a_study(self) -> bool:
        """Whether the objectives are a study's, so that a search ranks by them alone, as the study did."""
        return False

    def perception(self) -> Part | None:
        """Without one, the control part is given the true actors."""
        return None

    def control(self) -> Part | None:
        """Without one, the car holds its speed."""
        return None

    def simulator_node(self) -> str:
        """As module:Class. A scene that a relay must stage in its own way names another."""
        return self.simulator.node

    def external_stacks(self) -> list[ExternalStack]:
        return [part.external for part in (self.perception(), self.control()) if part and part.external]

    def sensor_keys(self) -> frozenset[str]:
        """The keys under `sensors` that the parts use, whichever topics a user's stack turns out to read."""
        perception = self.perception()
        measured = (MEASURING[name] for name in (perception.sensors if perception else ()))
        return self.simulator.sensor_keys.union(*measured, *(it.sensor_keys() for it in self.external_stacks()))

    def unused_by_scene(self, sensor_keys: Set[str]) -> Iterator[Unused]:
        """The campaign's keys that this scene leaves unused. `sensor_keys` are those under `sensors` that do act."""
        yield from ()

    def caveats(self) -> list[str]:
        """What a reader of the results must know about this set-up."""
        caveats, stacks = self.simulator.caveats(), self.external_stacks()
        if any(stack.sync == "timer" for stack in stacks):
            caveats.append(
                "A node on a timer can catch a frame one tick sooner or later if another timer feeds it, or if it "
                "runs on another machine. A case near the boundary may then vary: repeat it."
            )
        if unused := [topic for stack in stacks for topic in stack.unused_inputs]:
            caveats.append(
                f"The world did not wait for a message on {', '.join(unused)}, so one from a node that waits for a GPU "
                "or a server may have come late."
            )
        return caveats
