"""The YAML files that `new` and `extend` read, and the empty junction that a first one describes."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from closecall.errors import BadInput
from closecall.intersection.case import (
    EGO,
    MOST_CARS,
    Case,
    Frame,
    Horizon,
    Kind,
    Length,
    Name,
    Reference,
    Rule,
    Spawn,
    SpeedLimit,
    Vehicle,
    Width,
    arms,
    through_arms,
)
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import MAPS, Network
from closecall.settings import Settings

VIEW = 60.0  # m of each road that pictures show

AnyCaseRule = Annotated[Rule, BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)]


class VehicleSettings(Settings):
    route: str  # "9:1 to 45:-1", or "9:1 left"
    spawn: Spawn = 25.0
    speed_limit: SpeedLimit = 8.0
    length: Length = 4.18
    width: Width = 1.99
    model: str | None = None

    def place(self, name: str, junction: Junction) -> Vehicle:
        try:
            route = junction.route(self.route)
            path = junction.path(route, self.spawn)
        except BadInput as error:
            raise BadInput(f"{name}: {error}") from None
        size = self.model_dump(include={"spawn", "speed_limit", "length", "width", "model"})
        return Vehicle(name=name, route=route, path=path, **size)


class CarSettings(VehicleSettings):
    exempt: list[AnyCaseRule] = Field(default=[])


class Extension(Settings):
    cars: Annotated[dict[Name, CarSettings], Field(min_length=1, max_length=MOST_CARS)]
    constraints: Annotated[list[str], Field(max_length=200)] = Field(default=[])
    seed: int = 1
    time_limit: Annotated[float, Field(gt=0)] = 30.0  # s


class FirstCase(Extension):
    map: str  # a file beside this one, or a shipped map's name
    junction: str | None = None
    rules: Kind
    stop_signs: list[str] | None = None  # roads; by default those that the rules imply
    horizon: Horizon = 35.0
    ego: VehicleSettings


def likely_rules(junction: Junction) -> Kind:
    """Maps seldom say which signs govern a junction, so go by its shape."""
    straight = {each.heading for each in junction.connectors if each.turn == "straight"}
    # A crossing with a one-way road out of it has only three arms that lead in, but its straight routes still cross.
    if len(arms(junction.connectors)) >= 4 or any(45 < (a - b) % 180 < 135 for a in straight for b in straight):
        return "all_way_stop"
    return "t_junction" if 1 <= len(through_arms(junction.connectors)) <= 2 else "y_junction"


def empty_case(
    junction: Junction, rules: Kind, ego: VehicleSettings, horizon: float, stop_signs: list[str] | None = None
) -> Case:
    """Step 0, for the generator to extend. It has no witnesses yet: both stand still."""
    frame = Frame(
        map=map_reference(junction.network),
        junction=junction.id,
        rules=rules,
        stop_signs=_signed_approaches(junction, rules, stop_signs),
        horizon=horizon,
        ego=ego.place(EGO, junction),
        connectors=junction.connectors,
    )
    return Case(step=0, frame=frame, cars=[], passing=[0, 0], separating=[0, 0], lanes=junction.surroundings(VIEW))


def map_reference(network: Network) -> Reference:
    """A shipped map goes by its bare name, so that its cases work in any installation."""
    file = network.file
    return Reference(file=file.stem if file.parent == MAPS else str(file), sha256=network.sha256)


def _signed_approaches(junction: Junction, rules: Kind, roads: list[str] | None) -> list[str]:
    every, through = arms(junction.connectors), through_arms(junction.connectors)
    if rules == "t_junction" and not 1 <= len(through) <= 2:
        which = f"{len(through)} roads have" if through else "no road has"
        raise BadInput(
            f"{junction.where}: t_junction needs a through road and a minor one, but {which} a way straight on"
        )
    signed = {"all_way_stop": every, "t_junction": every - through}.get(rules, set())
    if roads is not None:
        known = sorted({road for road, _ in every})
        if unknown := set(roads) - set(known):
            raise BadInput(
                f"{junction.where}: stop_signs names road {min(unknown)}, but its roads are {', '.join(known)}"
            )
        signed = {arm for arm in every if arm[0] in roads}
    return sorted({each.approach for each in junction.connectors if each.arm in signed})
