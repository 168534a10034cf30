"""What a scene supplies. Nodes, engines and the store know scenes only through these types."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Floats
from closecall.errors import RunError
from closecall.scene.actors import Actor, Actors
from closecall.scene.settings import SceneSettings

NO_DANGER = 4.0  # s; times to collision are capped here


@dataclass(frozen=True)
class Scenario:
    run: int
    seed: int
    inputs: dict[str, float]
    case: str = ""  # JSON, for a scene whose scenarios are more than numbers
    perfect_perception: bool = False


@dataclass(slots=True)
class Frame:
    """The world at one tick."""

    tick: int
    time: float  # s since the scenario began
    actors: Actors
    commanded_acceleration: float = 0.0  # m/s², over the tick that led here
    samples: Sequence[tuple[float, Actors]] = ()  # since the last tick, under a profile with a sample period
    last: bool = False

    def check(self) -> None:
        """NaN loses every comparison, so a judge would see no contact."""
        if not np.isfinite(self.actors).all():
            raise RunError(f"at {self.time:.2f} s an actor has a value that is not a number")


class ObjectList(NamedTuple):
    """A radar's or camera's report, in its own frame."""

    objects: Actors
    age: float  # s since the measurement
    pose: tuple[float, float, float]  # the sensor's x, y and yaw in the map, then


@dataclass(slots=True)
class Readings:
    """What the sensors deliver at one tick; None from one that is not due, or not asked for."""

    radar: ObjectList | None = None
    camera: ObjectList | None = None
    lidar: Floats | None = None  # (n, 3) in the lidar's frame


class Detections(NamedTuple):
    objects: Actors  # in the map frame, at the current tick
    time_to_collision: float


class World(Protocol):
    """One run on the built-in simulator."""

    frame: Frame

    def step(self, acceleration: float) -> Frame: ...


class Detector(Protocol):
    def detect(self, frame: Frame, readings: Readings) -> Detections: ...


class Controller(Protocol):
    def command(self, time: float, ego: Actor, objects: Actors) -> float:
        """The acceleration for the next tick, in m/s²."""


class Judge(Protocol):
    reason: str = ""  # after `values`: why the run failed, where the values do not say it

    def observe(self, frame: Frame, detections: Detections | None) -> None: ...

    def values(self) -> dict[str, float]:
        """The scene's values after the last frame. A `margin` of 0 or less fails.

        A scene may have a value `untested`: 1 says that the run never put the stack to the test, so it is no pass.
        """


class Measured(NamedTuple):
    values: dict[str, float]
    simulated_seconds: float
    reason: str


@dataclass
class Trace:
    """Every tick of one run, for pictures."""

    frames: list[Frame] = field(default_factory=list)
    detections: list[Detections | None] = field(default_factory=list)


# (inputs by name, seeds, perfect perception) -> values (n, len(Scene.values)) and simulated seconds (n,)
BatchRunner = Callable[[dict[str, Floats], NDArray[np.int64], bool], tuple[Floats, Floats]]


class Scene(ABC):
    """Makes the parts of each run. A part keeps its own state and is never reused."""

    objectives: tuple[str, ...]  # minimised
    values: tuple[str, ...]  # all that a run reports: the objectives, `margin`, and any more
    horizon: float  # s; a run that has not ended by then is an error

    def __init__(self, settings: SceneSettings) -> None:
        self.settings = settings

    @abstractmethod
    def start(self, scenario: Scenario) -> World: ...

    @abstractmethod
    def ending(self, scenario: Scenario) -> Callable[[Frame], bool]:
        """Asked about each frame in turn, from any simulator: is this the last?"""

    @abstractmethod
    def measure(self, scenario: Scenario) -> Judge: ...

    def load(self) -> None:  # noqa: B027
        """Load what the detector needs, such as a user's class, or raise BadInput."""

    def check_fit(self, inputs: dict[str, Floats]) -> None:  # noqa: B027
        """Raise BadInput unless another simulator than ours can stage all these scenarios."""

    def detector(self, scenario: Scenario) -> Detector:
        """Needed if the settings have a perception part that is not external, and for perfect perception."""
        raise NotImplementedError

    def controller(self, scenario: Scenario) -> Controller:
        """Needed if the settings have a control part that is not external."""
        raise NotImplementedError

    def time_to_collision(self, ego: Actor, objects: Actors) -> float:
        """By the objects that a detector reports."""
        return NO_DANGER

    def case(self, inputs: dict[str, float]) -> str:
        """The JSON that a scenario with these inputs carries."""
        return ""

    def guide(self, inputs: dict[str, Floats]) -> Floats | None:
        """What is known before any run, for an estimate to aim by: see closecall.methods.base.Guide."""
        return None

    def listed(self) -> dict[str, Floats] | None:
        """The scene's own scenarios, by input, which `method: table` runs when it names no file."""
        return None

    @property
    def can_review(self) -> bool:
        """Whether a rerun with perfect perception can tell if a failure was avoidable (a value `avoidable`)."""
        return False

    def compiled(self, compile_loop: Callable[..., Callable[..., None]]) -> BatchRunner | None:
        """A faster way through many runs, if there is one. `compile_loop(function, step_modules)` compiles."""
        return None
