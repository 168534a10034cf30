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


class Mounted(Settings):
    frame: str
    x: float = 0
    y: float = 0
    z: float = Field(gt=0)
    yaw: float = 0
    rate: Rate = TICK_RATE
    range: float = Field(gt=0, le=1000)
    field_of_view: float = Field(gt=0, le=360)

    @property
    def period(self) -> int:
        """In ticks."""
        return round(TICK_RATE / self.rate)


class ObjectSensor(Mounted):
    range_noise: float = Field(ge=0, description="Standard deviation, m")
    range_noise_share: float = Field(ge=0, le=0.3, description="A further deviation, as a share of the range")
    bearing_noise: float = Field(ge=0, description="Standard deviation, degrees")
    dropout: float = Field(ge=0, le=1, description="The chance of missing an object in one report")
    latency: float = Field(ge=0, le=MAX_LATENCY, description="Seconds, rounded up to ticks")


class Radar(ObjectSensor):
    frame: str = "radar"
    x: float = 1.8
    z: float = Field(0.5, gt=0)
    range: float = Field(80, gt=0, le=1000)
    field_of_view: float = Field(90, gt=0, le=360)
    range_noise: float = Field(0.15, ge=0)
    range_noise_share: float = Field(0, ge=0, le=0.3)
    bearing_noise: float = Field(0.8, ge=0)
    dropout: float = Field(0.1, ge=0, le=1)
    latency: float = Field(0.05, ge=0, le=MAX_LATENCY)


class Camera(ObjectSensor):
    frame: str = "camera"
    x: float = 0.5
    z: float = Field(1.3, gt=0)
    range: float = Field(60, gt=0, le=1000)
    field_of_view: float = Field(60, gt=0, lt=180)
    range_noise: float = Field(0.1, ge=0)
    range_noise_share: float = Field(0.03, ge=0, le=0.3)
    bearing_noise: float = Field(0.15, ge=0)
    dropout: float = Field(0.05, ge=0, le=1)
    latency: float = Field(0.1, ge=0, le=MAX_LATENCY)
    image_width: int = Field(800, gt=0, description="Pixels, for simulators that render and for 2D detections")
    image_height: int = Field(600, gt=0)

    @property
    def optical_frame(self) -> str:
        return f"{self.frame}_optical"


class Lidar(Mounted):
    frame: str = "lidar"
    z: float = Field(1.8, gt=0)
    range: float = Field(100, gt=0, le=1000)
    field_of_view: float = Field(360, gt=0, le=360)
    channels: int = Field(16, ge=1, le=256)
    lowest: float = Field(-15, ge=-89, le=89, description="Elevation of the lowest channel, degrees")
    highest: float = Field(15, ge=-89, le=89)
    resolution: float = Field(0.2, ge=0.05, le=10, description="Degrees between rays of one channel")
    range_noise: float = Field(0.02, ge=0)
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
