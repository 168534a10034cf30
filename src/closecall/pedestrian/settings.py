"""The campaign keys of the pedestrian scenes."""

from abc import abstractmethod
from collections.abc import Iterator, Set
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from closecall.pedestrian.bodies import Body
from closecall.plugins import ClassReference, source_of
from closecall.scene.inputs import InputSpec
from closecall.scene.settings import Part, SceneSettings
from closecall.scene.stack import ExternalControl, ExternalDetector
from closecall.scene.unused import Unused, is_changed, unused
from closecall.sensors.uses import sensors_at_work
from closecall.settings import Settings, at, named

if TYPE_CHECKING:
    from closecall.pedestrian.scene import PedestrianScene


Lead = Annotated[float | None, Field(gt=0, description="Seconds; braking longer before a contact is a false alarm")]


class MockDetector(Settings):
    name: Literal["mock"] = "mock"


class NoDetector(Settings):
    name: Literal["none"] = "none"


class ReferenceDetector(Settings):
    name: Literal["reference"]
    confirm_after: int = Field(5, ge=1, description="Sensor hits before a track is reported")


class PythonDetector(Settings):
    name: Literal["python"]
    class_: ClassReference = Field(alias="class")
    options: dict[str, Any] = Field(default_factory=dict, description="Keyword arguments for the class")
    sensors: list[Literal["radar", "camera", "lidar"]] = Field(["radar", "camera"], min_length=1)
    latency: float = Field(0, ge=0, le=5, description="Seconds from sensing to output on the vehicle")

    def files(self) -> Iterator[Path]:
        if source := source_of(self.class_):
            yield source


class NoBrakes(Settings):
    name: Literal["none"] = "none"


class ReferenceBrakes(Settings):
    name: Literal["reference"] = "reference"
    delay: float = Field(0.2, ge=0, le=5, description="Seconds from the decision until the brakes bite")
    jerk: float = Field(30, gt=0, description="m/s³")
    max_deceleration: float = Field(8, gt=0, le=15, description="m/s²")
    lead_time: float = Field(0.45, ge=0, description="Seconds that the decision allows for delay and build-up")
    reserve: float = Field(1, ge=0, description="Metres short of the pedestrian at which it aims to stop")
    side_buffer: float = Field(0.4, ge=0, description="Metres beside the car that count as its path")


class ExternalBrakes(ExternalControl):
    standstill: float = Field(
        5, ge=0, description="Seconds of standing, in which the car may drive off, that end a run"
    )


Detector = MockDetector | ReferenceDetector | PythonDetector | ExternalDetector | NoDetector
Brakes = NoBrakes | ReferenceBrakes | ExternalBrakes


def _name(given: Any) -> str | None:
    name = given.get("name") if isinstance(given, dict) else getattr(given, "name", given)
    return name and str(name).lower()


class PedestrianSettings(SceneSettings):
    """A scene with one pedestrian. A subclass declares the inputs and places the bodies."""

    objectives: Literal["corrected", "published"] = "corrected"
    detector: Annotated[Detector, Field(discriminator="name"), named("mock")] = MockDetector()
    brakes: Annotated[Brakes, Field(discriminator="name"), named("reference")] = NoBrakes()
    fail_on: Literal["contact", "late_detection", "undetected"] | None = Field(
        None, description="By default contact; late_detection for a real detector with no brakes"
    )
    warning_time: float = Field(1.7, gt=0, description="Seconds before contact by which a detection is due")
    false_alarm_clearance: float = Field(1, ge=0, description="Metres; braking for a wider miss is a false alarm")
    false_alarm_lead: Lead = None

    @abstractmethod
    def place(self, inputs: dict[str, Any]) -> list[Body]:
        """The car, then the pedestrian, then any parked cars. Each input is an array, with one value for each run."""

    def listed(self) -> dict[str, list[float]] | None:
        """The scene's own scenarios, by input, which `method: table` runs when it names no file."""
        return None

    @model_validator(mode="before")
    @classmethod
    def _pair_detector_and_brakes(cls, given: Any) -> Any:
        """A real detector gets brakes, so that a worse one gets a worse verdict; a stack that brakes needs no mock."""
        if not isinstance(given, dict):
            return given
        chosen = {str(key).lower(): value for key, value in given.items()}
        if "brakes" not in chosen and _name(chosen.get("detector")) not in (None, "mock", "none"):
            return {**given, "brakes": "reference"}
        if "detector" not in chosen and _name(chosen.get("brakes")) == "external":
            return {**given, "detector": "none"}
        return given

    @field_validator("car", mode="before", check_fields=False)
    @classmethod
    def _keep_other_sizes(cls, given: Any) -> Any:
        """A size that is left out stays that of the scene's own car, which need not be the usual one."""
        usual = cls.model_fields["car"].default
        if not (isinstance(given, dict) and isinstance(usual, Size)):
            return given
        return dict(usual) | {str(key).lower(): value for key, value in given.items()}

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if self.detector.name == "none" and self.brakes.name == "reference":
            raise at("brakes", "the reference brakes need a detector")
        if self.detector.name == "none" and self.rule != "contact":
            raise at("fail_on", f"{self.rule} needs a detector")
        return self

    @property
    def rule(self) -> str:
        watches_only = self.brakes.name == "none" and self.detector.name not in ("mock", "none")
        return self.fail_on or ("late_detection" if watches_only else "contact")

    @property
    def follows_a_study(self) -> bool:
        return self.objectives == "published"

    def perception(self) -> Part | None:
        match self.detector:
            case NoDetector():
                return None
            case ExternalDetector():
                return Part(external=self.detector)
            case PythonDetector():
                return Part(tuple(self.detector.sensors))
        return Part(("radar", "camera") if self.detector.name == "reference" else ())

    def control(self) -> Part | None:
        if isinstance(self.brakes, ExternalBrakes):
            return Part(external=self.brakes)
        return Part() if self.brakes.name == "reference" else None

    def unused_by_scene(self, sensor_keys: Set[str]) -> Iterator[Unused]:
        if self.rule != "late_detection":
            yield from unused(["warning_time"], f"runs fail on {self.rule}", "set fail_on: late_detection")
        if self.brakes.name == "none":
            keys = ["false_alarm_clearance", "false_alarm_lead", "false_alarm_limit"]
            yield from unused(keys, "a car without brakes raises no false alarm", "set `brakes`")
        if self.simulator.name == "carla":
            if len(self.place({name: spec.low for name, spec in self.input_specs().items()})) == 2:
                yield from unused(["simulator.parked_car"], "the scene has no parked car")
        elif not self.external_stacks():  # which may read the bodies from the ground truth
            yield from self._unused_of_bodies(sensor_keys)

    def _unused_of_bodies(self, sensor_keys: Set[str]) -> Iterator[Unused]:
        """Where only our own sensor models can see them."""
        yield from self._height_alone("car", "contact is judged in the plane, and the car does not sense itself")

    def _height_alone(self, body: str, reason: str, remedy: str = "") -> Iterator[Unused]:
        """A body's box counts as one setting, so its height may come along with a length or a width."""
        if not is_changed(self, (body, "length")) and not is_changed(self, (body, "width")):
            yield from unused([f"{body}.height"], reason, remedy)

    def caveats(self) -> list[str]:
        rules = {
            "contact": "A run fails on contact while the car moves.",
            "late_detection": f"A run fails on contact without a detection {self.warning_time:g} s before it.",
            "undetected": "A run fails if the pedestrian is never detected, with or without contact.",
        }
        mock = ["The detector is a mock that tosses a coin: these results say nothing about a real stack."]
        return [rules[self.rule], *(mock if self.detector.name == "mock" else []), *super().caveats()]

    def build(self) -> "PedestrianScene":
        from closecall.pedestrian.scene import PedestrianScene

        return PedestrianScene(self)


class Size(Settings):
    length: float = Field(3.6, gt=0, le=30)
    width: float = Field(2.0, gt=0, le=5)
    height: float = Field(1.5, gt=0, le=5)


class PedestrianSize(Size):
    length: float = Field(0.4, gt=0, le=3)
    width: float = Field(0.4, gt=0, le=3)
    height: float = Field(1.8, gt=0, le=3)


class ParkedCar(Size):
    x: float
    y: float
    length: float = Field(4.4, gt=0, le=30)
    width: float = Field(1.8, gt=0, le=5)


class CrossingSettings(PedestrianSettings):
    """A pedestrian who walks a straight line, at constant speed, from the first instant."""

    car: Size = Size()
    pedestrian: PedestrianSize = PedestrianSize()
    parked_cars: list[ParkedCar] = Field([], max_length=50)

    @model_validator(mode="after")
    def _lane_is_free(self) -> Self:
        for index, parked in enumerate(self.parked_cars):
            if abs(parked.y) <= (parked.width + self.car.width) / 2:
                raise at("parked_cars", f"car {index + 1}, at y = {parked.y:g} m, stands in the path of the car")
        return self

    def _unused_of_bodies(self, sensor_keys: Set[str]) -> Iterator[Unused]:
        yield from super()._unused_of_bodies(sensor_keys)
        sensing = sensors_at_work(sensor_keys)
        if not sensing:
            reason = "parked cars only hide the pedestrian from sensors, and no part of this campaign reads one"
            yield from unused(["parked_cars"], reason, "test a detector that does")
        if "lidar" not in sensing and not (sensing and self.parked_cars):
            reason = "it matters only to a lidar, or to a sensor whose view a parked car blocks"
            yield from self._height_alone("pedestrian", reason)

    def input_specs(self) -> dict[str, InputSpec]:
        return {
            "ped_x": InputSpec(20, 85, "m", possible=(0, 1000), plausible=(0, 190)),
            "ped_y": InputSpec(-15, -2, "m", possible=(-100, 100), plausible=(-30, 30)),
            "ped_orient": InputSpec(40, 160, "deg", possible=(-360, 360)),
            "ped_speed": InputSpec(1, 5, "m/s", possible=(0, 15), plausible=(0, 7)),
            "car_speed": InputSpec(1, 25, "m/s", possible=(0.1, 70), plausible=(0.1, 28)),
        }

    def place(self, inputs: dict[str, Any]) -> list[Body]:
        return [
            Body(speed=inputs["car_speed"], **dict(self.car)),
            Body(
                x=inputs["ped_x"],
                y=inputs["ped_y"],
                heading=inputs["ped_orient"],
                speed=inputs["ped_speed"],
                **dict(self.pedestrian),
            ),
            *(Body(**dict(parked)) for parked in self.parked_cars),
        ]
