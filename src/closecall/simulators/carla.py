"""The keys of `simulator: carla`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from closecall.errors import BadInput
from closecall.plugins import load_class
from closecall.scene.inputs import InputSpec
from closecall.sensors.uses import BY_TOPIC, LIDAR, PINHOLE, keys_of
from closecall.settings import Settings, at
from closecall.simulators.base import Finding, RelaySettings

if TYPE_CHECKING:
    from closecall.arrays import Floats
    from closecall.campaign.settings import Campaign

OPENDRIVE_MAP = "OpenDriveMap"  # CARLA's name for any world that it made from a file
STAND_IN_MAPS = "StandIn/"  # how the stand-in's map names begin
_SHARE = InputSpec(0, 100, "%", possible=(0, 100))
# By their names in CarlaWeatherParameters: each as an input, and its value where the campaign does not name it.
WEATHER = {
    **dict.fromkeys(("cloudiness", "precipitation", "precipitation_deposits", "wetness"), (_SHARE, 0.0)),
    **dict.fromkeys(("wind_intensity", "fog_density"), (_SHARE, 0.0)),
    "fog_distance": (InputSpec(0, 100, "m", possible=(0, 10_000)), 0.0),
    "sun_altitude_angle": (InputSpec(-10, 90, "deg", possible=(-90, 90)), 45.0),
    "sun_azimuth_angle": (InputSpec(0, 360, "deg", possible=(0, 360)), 0.0),
}


class Road(Settings):
    """A straight, level stretch, in the bridge's `map` frame. The defaults are those of road 12 in Town01."""

    x: float = Field(140.0, description="Where the car starts")
    y: float = -199.15
    z: float = Field(0.0, description="The height of the ground")
    heading: float = Field(0.0, description="Degrees, counter-clockwise from x")
    ahead: float = Field(175.0, gt=0, description="Metres of road before the car")
    behind: float = Field(30.0, ge=0)
    left: float = Field(10.3, gt=0, description="Metres from the car's line to the outer edge of the pavement")
    right: float = Field(6.3, gt=0)


class Carla(RelaySettings):
    node = "closecall.nodes.carla.relay:CarlaRelay"
    title = "CARLA"
    sensor_keys = (
        BY_TOPIC[LIDAR]
        | keys_of("radar", "frame", "x", "y", "z", "yaw", "rate", "range", "field_of_view")
        | keys_of("camera", "frame", "x", "y", "yaw", "rate")
        | PINHOLE
    )

    name: Literal["carla"]
    town: str = Field("Town01", min_length=1, description="A name, or an OpenDRIVE file's path")
    road: Road = Road()
    car: str = Field("vehicle.tesla.model3", pattern=r"^vehicle\.[\w.-]+$", description="A blueprint")
    pedestrian: str = Field("walker.pedestrian.0001", pattern=r"^walker\.[\w.-]+$")
    parked_car: str = Field("vehicle.tesla.model3", pattern=r"^vehicle\.[\w.-]+$")
    full_braking: float = Field(8, gt=0, le=20, description="m/s² with the pedal at 1; `closecall contract` checks it")

    @model_validator(mode="after")
    def _road_is_the_towns(self) -> Self:
        if self.town != "Town01" and "road" not in self.model_fields_set and self.road == Road():
            raise at("road", f"the default road is in Town01: say where the scene lies in {self.town}")
        return self

    def input_specs(self) -> dict[str, InputSpec]:
        return {name: spec for name, (spec, _) in WEATHER.items()}

    def in_callers_domain(self) -> bool:
        return self.stand_in is not True

    def check_starts(self, actors: "Floats") -> None:
        from closecall.scene.actors import X, Y

        x, y, road = actors[..., X], actors[..., Y], self.road
        for reached, room, where, name in (
            (-y, road.right, "to the right of", "right"),
            (y, road.left, "to the left of", "left"),
            (x, road.ahead, "ahead of", "ahead"),
            (-x, road.behind, "behind", "behind"),
        ):
            if reached.max() > room:
                who = "the pedestrian" if reached.max(axis=0).argmax() == 1 else "a car"
                raise BadInput(
                    f"{who} would start {reached.max():g} m {where} the car's start, off the road in {self.town}, "
                    f"which reaches {room:g} m (simulator.road.{name}): narrow the inputs, as config/carla.yaml does"
                )

    def caveats(self) -> list[str]:
        return [
            *super().caveats(),
            "The bodies have the sizes of CARLA's blueprints, not those in the campaign.",
            "CARLA's physics does the braking, so the car may slow by more or less than was asked.",
        ]

    def wrong_world(self, map_name: str) -> str:
        """Why the world that the bridge names is not the campaign's, if it is not."""
        loaded = map_name.rpartition("/")[2]
        if loaded != (OPENDRIVE_MAP if self.town.endswith(".xodr") else self.town.rpartition("/")[2]):
            return f"CARLA has loaded {loaded}, not {self.town}: start the bridge with town:={self.town}"
        return self.mistaken_identity(map_name.startswith(STAND_IN_MAPS))

    def doctor(self, campaign: "Campaign") -> Iterator[Finding]:
        yield from load_class("closecall.nodes.carla.doctor:findings")(self, campaign)  # settings must not import ROS
