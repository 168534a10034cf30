"""The keys of `simulator: prosivic`. Object names are those of the study's scene; fields, those of the stand-in."""

import importlib.util
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, Field

from closecall.errors import BadInput
from closecall.plugins import load_class
from closecall.scene.clock import TICK
from closecall.sensors.uses import keys_of
from closecall.settings import NamedFile, Settings
from closecall.simulators.base import Finding, RelaySettings

if TYPE_CHECKING:
    from closecall.arrays import Floats
    from closecall.campaign.settings import Campaign

STEP = 0.005  # s; `pass N` runs N of these


def missing_cyclone() -> str:
    cure = "run `pip install '.[prosivic]'` in the checkout"
    return "" if importlib.util.find_spec("cyclonedds") else f"Pro-SiVIC needs Cyclone DDS: {cure}"


def _whole_steps(period: float) -> float:
    if abs(period / STEP - round(period / STEP)) > 1e-6:
        raise ValueError(f"must be a multiple of Pro-SiVIC's step, {STEP} s")
    return period


Word = Annotated[str, Field(pattern=r"^[!-~]+$")]  # it goes into a command, where a space would end it
FieldPath = Annotated[str, Field(pattern=r"^\w+(\.\w+|\[\d+\])*$")]  # such as position.x, or values[15]
Period = Annotated[float, Field(ge=STEP, le=0.1), AfterValidator(_whole_steps)]


class Source(Settings):
    topic: str
    period: Period = 0.04
    timestamp: FieldPath = "timestamp"

    def paths(self) -> dict[str, str]:
        """The fields of a sample, by key."""
        return {key: value for key, value in self if key not in ("topic", "period", "encoding")}


class Observer(Source):
    period: Annotated[Period, Field(le=TICK)] = 0.04
    x: FieldPath = "position.x"
    y: FieldPath = "position.y"
    heading: FieldPath = Field("angle.z", description="Radians")
    speed: FieldPath = Field("speed", description="m/s")


class CarObserver(Observer):
    topic: str = "ego_car_obs/car_obs"


class PedestrianObserver(Observer):
    topic: str = "ped_obs"


class RadarSource(Source):
    topic: str = "radar/radar"
    period: Period = 0.1
    targets: FieldPath = "targets"
    distance: FieldPath = Field("distance", description="In a target; m")
    angle: FieldPath = Field("angle", description="In a target; degrees, positive to the left")
    speed: FieldPath = Field("longitudinal_speed", description="In a target; m/s, negative when closing")

    def paths(self) -> dict[str, str]:
        within = {key: f"{self.targets}[0].{getattr(self, key)}" for key in ("distance", "angle", "speed")}
        return {**super().paths(), **within}


class CameraSource(Source):
    topic: str = "dashcam/cam"
    width: FieldPath = "width"
    height: FieldPath = "height"
    pixels: FieldPath = Field("pixels", description="Bytes, row by row from the top")
    encoding: Literal["rgb8", "bgr8", "rgba8", "bgra8", "mono8"] = "rgb8"


class Topics(Settings):
    car: CarObserver = CarObserver()
    pedestrian: PedestrianObserver = PedestrianObserver()
    radar: RadarSource = RadarSource()
    camera: CameraSource = CameraSource()


class CarStart(Settings):
    """Where the scene's script puts the car's centre."""

    x: float = 282.70
    y: float = 301.75
    heading: float = Field(180, description="Degrees")


class ProSivic(RelaySettings):
    node = "closecall.nodes.prosivic.relay:ProSivicRelay"
    title = "Pro-SiVIC"
    sensor_keys = keys_of("radar", "frame", "rate") | keys_of(
        "camera", "frame", "rate", "field_of_view", "image_width", "image_height"
    )

    name: Literal["prosivic"]
    host: str = Field("127.0.0.1", pattern=r"^[\w.-]+$")
    port: int = Field(4444, ge=1, le=65535)
    domain: int = Field(15, ge=0, le=232, description="Of DDS")
    script: Word = "prescan_repl_minimal.script"
    car: Word = "ego_car/car"
    pedestrian: Word = "dummy/pedestrian"
    start: CarStart = CarStart()
    axle: float = Field(1.3, description="Metres from the point that the car's observer reports forward to its centre")
    topics: Topics = Topics()
    timestamps_per_second: float = Field(1e6, gt=0)
    idl: NamedFile | None = Field(None, description="The samples' types, if Pro-SiVIC does not announce them")

    def check_starts(self, actors: "Floats") -> None:
        if actors.shape[1] > 2:
            raise BadInput("this scene has parked cars, and the relay to Pro-SiVIC places only a car and a pedestrian")

    def caveats(self) -> list[str]:
        return [*super().caveats(), "The relay sets the car's speed, so Pro-SiVIC's brakes and tyres play no part."]

    def doctor(self, campaign: "Campaign") -> Iterator[Finding]:
        if missing := missing_cyclone():
            yield False, missing
        else:
            yield from load_class("closecall.simulators.prosivic.doctor:findings")(self)  # which needs Cyclone DDS
