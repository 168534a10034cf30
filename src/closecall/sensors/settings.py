"""The `sensors` key of a campaign. Mounts count from the ground below the car's centre, in metres and degrees."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from closecall.scene.clock import TICK_RATE
from closecall.settings import Settings, at

MAX_LATENCY = 1.0  # s


def _whole_ticks(rate: float) -> float:
    if abs(TICK_RATE / rate - round(TICK_RATE / rate)) > 0.01:
        raise ValueError(f"must divide {TICK_RATE} Hz, as 20, 10 and 5 do")
    return rate


Rate = Annotated[float, Field(ge=1, le=TICK_RATE), AfterValidator(_whole_ticks)]
Height = Annotated[float, Field(gt=0)]
Reach = Annotated[float, Field(gt=0, le=1000)]
View = Annotated[float, Field(gt=0, le=360, description="Degrees, from edge to edge")]
RangeNoise = Annotated[float, Field(ge=0, description="Standard deviation, m")]
NoiseShare = Annotated[float, Field(ge=0, le=0.3, description="A further deviation, as a share of the range")]
BearingNoise = Annotated[float, Field(ge=0, description="Standard deviation, degrees")]
Dropout = Annotated[float, Field(ge=0, le=1, description="The chance of missing an object in one report")]
Latency = Annotated[float, Field(ge=0, le=MAX_LATENCY, description="Seconds, rounded up to ticks")]


class Mounted(Settings):
    frame: str
    x: float = 0
    y: float = 0
    z: Height
    yaw: float = 0
    rate: Rate = TICK_RATE
    range: Reach
    field_of_view: View

    @property
    def period(self) -> int:
        """In ticks."""
        return round(TICK_RATE / self.rate)


class ObjectSensor(Mounted):
    range_noise: RangeNoise
    range_noise_share: NoiseShare
    bearing_noise: BearingNoise
    dropout: Dropout
    latency: Latency


class Radar(ObjectSensor):
    frame: str = "radar"
    x: float = 1.8
    z: Height = 0.5
    range: Reach = 80
    field_of_view: View = 90
    range_noise: RangeNoise = 0.15
    range_noise_share: NoiseShare = 0
    bearing_noise: BearingNoise = 0.8
    dropout: Dropout = 0.1
    latency: Latency = 0.05


class Camera(ObjectSensor):
    frame: str = "camera"
    x: float = 0.5
    z: Height = 1.3
    range: Reach = 60
    field_of_view: float = Field(60, gt=0, lt=180, description="Degrees; a pinhole sees less than 180")
    range_noise: RangeNoise = 0.1
    range_noise_share: NoiseShare = 0.03
    bearing_noise: BearingNoise = 0.15
    dropout: Dropout = 0.05
    latency: Latency = 0.1
    image_width: int = Field(800, gt=0, description="Pixels, for simulators that render and for 2D detections")
    image_height: int = Field(600, gt=0)

    @property
    def optical_frame(self) -> str:
        return f"{self.frame}_optical"


class Lidar(Mounted):
    frame: str = "lidar"
    z: Height = 1.8
    range: Reach = 100
    field_of_view: View = 360
    channels: int = Field(16, ge=1, le=256)
    lowest: float = Field(-15, ge=-89, le=89, description="Elevation of the lowest channel, degrees")
    highest: float = Field(15, ge=-89, le=89)
    resolution: float = Field(0.2, ge=0.05, le=10, description="Degrees between rays of one channel")
    range_noise: RangeNoise = 0.02
    layout: Literal["plain", "autoware"] = "plain"

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.lowest > self.highest:
            raise at("lowest", f"{self.lowest:g} is above highest, {self.highest:g}")
        return self


class Sensors(Settings):
    radar: Radar = Radar()
    camera: Camera = Camera()
    lidar: Lidar = Lidar()
    map_frame: str = "map"
    base_frame: str = "base_link"
    base_x: float = Field(0, description="The base frame's place ahead of the car's centre; a rear axle is negative")

    def slowest_rate(self) -> float:
        return min(self.radar.rate, self.camera.rate, self.lidar.rate)
