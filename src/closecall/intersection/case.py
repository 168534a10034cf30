"""A test case, and its JSON file. It carries its own geometry, so only `extend` and `check` need the map."""

import hashlib
import os
from pathlib import Path
from typing import Annotated, Literal, Self

import shapely
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from closecall.errors import BadInput
from closecall.files import read_limited

# The format's version fixes these, so they are the same in every case.
PIECE = 0.25  # s of constant acceleration
HARDEST_BRAKING, HARDEST_ACCELERATION = -8.0, 4.0  # m/s²
NOTICEABLE = 0.5  # s; events closer than this are simultaneous
STOPPED = 0.5  # m/s
ARRIVAL = 4.0  # m from the front bumper to the junction
OVERLAP = 0.5  # m² that two connectors must share for their routes to conflict

MOST_CARS = 60
LONGEST_HORIZON = 300.0  # s
FURTHEST_SPAWN = 500.0  # m
LARGEST = 20_000_000  # bytes
EGO = "ego"

Kind = Literal["all_way_stop", "open_four_way", "t_junction", "y_junction"]
Rule = Literal["STOP", "INSIDE", "RIGHT", "LEFT", "TURNER", "MINOR", "COMMITTED"]
Turn = Literal["left", "straight", "right"]
Arm = tuple[str, bool]  # a road, and whether its traffic runs along its reference line
Outline = Annotated[list[tuple[float, float]], Field(min_length=4)]
Poses = Annotated[list[tuple[float, float, float]], Field(min_length=2)]  # x, y, heading in degrees, unwrapped
Speeds = Annotated[list[float], Field(min_length=2)]  # m/s, one every PIECE from time zero
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,39}$")]
Horizon = Annotated[float, Field(ge=5, le=LONGEST_HORIZON, multiple_of=PIECE)]
Spawn = Annotated[float, Field(gt=0, le=FURTHEST_SPAWN)]
SpeedLimit = Annotated[float, Field(ge=1, le=25)]
Length = Annotated[float, Field(ge=1, le=20)]
Width = Annotated[float, Field(ge=0.4, le=3)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Reference(Record):
    """Another file. The hash says which; the name only helps to find it, and is stored relative to the case."""

    file: str
    sha256: str


class Connector(Record):
    """One lane through the junction."""

    route: Annotated[str, Field(pattern=r"^\S+:-?\d+ to \S+:-?\d+")]  # "9:1 to 45:-1"
    turn: Turn
    heading: float  # degrees, of the approach at the junction's edge
    outline: Outline

    @property
    def approach(self) -> str:
        return self.route.partition(" ")[0]

    @property
    def road(self) -> str:
        return self.approach.rpartition(":")[0]

    @property
    def arm(self) -> Arm:
        """Shared by approaches that lie side by side. One road can be two arms, if both its ends are here."""
        return self.road, ":-" in self.approach

    def polygon(self) -> shapely.Geometry:
        # The inner border of a tight turn can cross itself.
        return shapely.make_valid(shapely.Polygon(self.outline), method="structure", keep_collapsed=False)


def area_of(connectors: list[Connector]) -> shapely.Geometry:
    return shapely.union_all([connector.polygon() for connector in connectors])


def arms(connectors: list[Connector]) -> set[Arm]:
    """Those by which traffic comes in."""
    return {each.arm for each in connectors}


def through_arms(connectors: list[Connector]) -> set[Arm]:
    """Those from which traffic can go straight on."""
    return {each.arm for each in connectors if each.turn == "straight"}


class Vehicle(Record):
    name: Name
    route: str
    spawn: Spawn
    speed_limit: SpeedLimit
    length: Length
    width: Width
    model: str | None = None  # a CARLA blueprint
    path: Poses


class Car(Vehicle):
    """A vehicle with a fixed motion."""

    exempt: list[Rule] = []
    speeds: Speeds


class Frame(Record):
    """All that a case shares with its extensions."""

    map: Reference
    junction: str
    rules: Kind
    stop_signs: list[str]  # approaches
    horizon: Horizon
    ego: Vehicle
    connectors: list[Connector]

    def connector(self, route: str) -> Connector:
        return next(connector for connector in self.connectors if connector.route == route)

    def has_stop_sign(self, route: str) -> bool:
        return self.connector(route).approach in self.stop_signs


class Case(Record):
    format: Literal["closecall intersection case"] = "closecall intersection case"
    version: Literal[1] = 1
    step: Annotated[int, Field(ge=0)]  # 1 for a new case; the empty junction, which is never written, is 0
    parent: Reference | None = None
    frame: Frame
    cars: Annotated[list[Car], Field(max_length=MOST_CARS)]
    constraints: list[str] = []  # of this step; `ego` in them is the passing witness
    passing: Speeds
    separating: Speeds
    lanes: list[Outline] = []  # for pictures only

    @model_validator(mode="after")
    def _on_known_routes(self) -> Self:
        routes = {connector.route for connector in self.frame.connectors}
        for vehicle in (self.frame.ego, *self.cars):
            if vehicle.route not in routes:
                raise ValueError(f"{vehicle.name} takes {vehicle.route}, which is no route of its junction")
        return self

    def digest(self) -> str:
        """A hash that stays the same when files are moved, renamed or indented."""
        text = self.model_dump_json(exclude={"parent": {"file"}, "frame": {"map": {"file"}}})
        return hashlib.sha256(text.encode()).hexdigest()

    def emptied(self) -> "Case":
        """The same junction without cars. Whatever passes this case passes that."""
        bare = {"step": 0, "parent": None, "cars": [], "constraints": [], "separating": self.passing}
        return self.model_copy(update=bare)


def load_case(file: Path) -> Case:
    try:
        case = Case.model_validate_json(read_limited(file, LARGEST).decode("utf-8-sig", "replace"))
    except ValidationError as error:
        first = error.errors()[0]
        cause = filter(None, [".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")])
        raise BadInput(f"{file}: not an intersection case: {': '.join(cause)}") from error
    return _relocate(case, file.resolve().parent, relative=False)


def load_cases(place: Path) -> dict[Path, Case]:
    """One case, or all in a folder in the order of their steps."""
    files = sorted(place.glob("*.[jJ][sS][oO][nN]")) if place.is_dir() else [place]
    if not files:
        raise BadInput(f"{place}: it holds no case (*.json)")
    return dict(sorted(((file, load_case(file)) for file in files), key=lambda item: item[1].step))


def save_case(case: Case, file: Path) -> None:
    """Never overwrites: a later step may rest on the file."""
    text = _relocate(case, file.resolve().parent, relative=True).model_dump_json()
    draft = file.with_name(file.name + ".part")
    refuse_to_overwrite(file)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(text + "\n", "utf-8")
        draft.replace(file)
    except OSError as error:
        raise BadInput(f"{file}: cannot be written: {error.strerror}") from error


def refuse_to_overwrite(file: Path) -> None:
    if file.exists():
        raise BadInput(f"{file}: it exists already, and other cases may rest on it. Remove it, or write elsewhere")


def _relocate(case: Case, folder: Path, *, relative: bool) -> Case:
    """File names are absolute in memory and relative on disk. A shipped map's bare name stays as it is."""

    def moved(reference: Reference) -> Reference:
        name = reference.file
        if relative and Path(name).is_absolute():
            name = "./" + Path(os.path.relpath(name, folder)).as_posix()
        elif not relative and "/" in name:
            name = os.path.normpath(folder / name)
        return reference.model_copy(update={"file": name})

    frame = case.frame.model_copy(update={"map": moved(case.frame.map)})
    return case.model_copy(update={"frame": frame, "parent": case.parent and moved(case.parent)})
