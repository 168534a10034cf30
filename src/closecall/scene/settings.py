"""The part of a campaign file that a scene defines. Importing it costs no NumPy, so a bad file is refused quickly."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from closecall.scene.stack import ExternalStack
from closecall.sensors.settings import Sensors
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

    def caveats(self) -> list[str]:
        """What a reader of the results must know about this set-up."""
        racing = "The world waits for the stack's timer, not for the nodes that feed it: results can vary with load."
        on_timer = any(stack.sync == "timer" for stack in self.external_stacks())
        return [*self.simulator.caveats(), *([racing] if on_timer else [])]
