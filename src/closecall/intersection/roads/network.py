"""An OpenDRIVE file as a graph of lanes."""

import hashlib
import math
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from closecall.errors import BadInput
from closecall.files import full_path, read_limited
from closecall.intersection.roads import left_hand
from closecall.intersection.roads.road import WIDEST_GAP, Road, Strip, word

MAPS = Path(__file__).parent.parent / "maps"
LARGEST = 200_000_000  # bytes
LINK_AT = {"start": "predecessor", "end": "successor"}  # the name of the link at each end of a road


class Lane(NamedTuple):
    road: str
    section: int
    id: int  # negative ids run along the reference line

    def __str__(self) -> str:
        return f"{self.road}:{self.id}"


def find_map(name: str | Path, folder: Path = Path()) -> Path:
    """A file, taken from `folder`, or else the shipped map of that name."""
    shipped = {file.stem: file for file in sorted(MAPS.glob("*.xodr"))}
    file = full_path(name, folder)
    if file.is_file():
        return file
    if str(name) in shipped:
        return shipped[str(name)]
    raise BadInput(f"{file}: no such map. Give an OpenDRIVE file, or one of {', '.join(shipped)}")


class Network:
    """The roads and junctions of one map."""

    def __init__(self, file: Path, data: bytes | None = None) -> None:
        """Given its `data`, the file only names the map in messages."""
        self.file, data = file, read_limited(file, LARGEST) if data is None else data
        try:
            root = ElementTree.fromstring(data.lstrip())
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise BadInput(f"{file}: not readable as XML: {error}") from error
        self.sha256 = hashlib.sha256(data).hexdigest()
        if root.tag.startswith("{"):
            for element in root.iter():
                element.tag = element.tag.rpartition("}")[2]
        if root.tag != "OpenDRIVE":
            raise BadInput(f"{file}: not an OpenDRIVE map: it starts with <{root.tag}>")
        left_hand.refuse_marks(str(file), root)
        self.roads: dict[str, Road] = {}
        self.inside: dict[str, list[Road]] = defaultdict(list)  # by junction
        self.arms: dict[str, list[tuple[Road, str]]] = defaultdict(list)  # by junction: the road ends linked to it
        for element in root.findall("road"):
            road = Road(element, str(file))
            if self.roads.setdefault(road.id, road) is not road:
                raise BadInput(f"{file}: two roads have the id {road.id}")
            self.inside[road.junction].append(road)
            for end, name in LINK_AT.items():
                if (link := road.link(name)) and link[0] == "junction":
                    self.arms[link[1]].append((road, end))
        self.junctions: dict[str, ElementTree.Element] = {}
        for element in root.findall("junction"):
            if self.junctions.setdefault(id := element.get("id", "").strip(), element) is not element:
                raise BadInput(f"{file}: two junctions have the id {id}")
        groups = [group for group in root.findall("junctionGroup") if word(group, "type") == "roundabout"]
        self.roundabouts = {member.get("junction") for group in groups for member in group}
        self._strips: dict[Lane, Strip] = {}

    def road(self, id: str | None) -> Road:
        road = self.roads.get((id or "").strip())
        if road is None:
            raise BadInput(f"{self.file}: a link names road {id}, which the map does not have")
        return road

    def strip(self, lane: Lane) -> Strip:
        if lane not in self._strips:
            self._strips[lane] = self.roads[lane.road].strip(lane.section, lane.id)
        return self._strips[lane]

    def neighbours(self, lane: Lane, *, ahead: bool) -> list[Lane]:
        """The lanes that traffic goes on to, or comes from: those that are linked, and do meet this one."""
        return [other for other in self.linked(lane, ahead=ahead) if self.gap(lane, other, ahead=ahead) <= WIDEST_GAP]

    def gap(self, lane: Lane, other: Lane, *, ahead: bool) -> float:
        """Metres from the end of one centre line to the start of the next."""
        first, second = (lane, other) if ahead else (other, lane)
        return math.dist(self.strip(first).centre[-1], self.strip(second).centre[0])

    def linked(self, lane: Lane, *, ahead: bool) -> list[Lane]:
        """The lanes that the file says come next, or before, wherever they lie."""
        road = self.roads[lane.road]
        step = 1 if (lane.id < 0) == ahead else -1
        end, back = ("successor", "predecessor")[::step]
        ids = road.linked_lanes(lane.section, lane.id, end)
        if 0 <= lane.section + step < len(road.sections):
            section = lane.section + step
            onward = [id for id in road.drivable(section) if id * lane.id > 0]
            # Where a lane splits, often only the branches name it.
            branches = [id for id in onward if lane.id in road.linked_lanes(section, id, back)]
            return [Lane(road.id, section, id) for id in dict.fromkeys((ids or [lane.id]) + branches) if id in onward]
        if (link := road.link(end)) is None:
            return []
        kind, name = link
        if kind == "junction":
            return self._into_junction(lane, name, ahead=ahead)
        return [other for other in self.ends(self.road(name), first=ahead) if other.id in ids or not ids]

    def lanes_of(self, road: Road) -> list[Lane]:
        """The driving lanes of all its sections."""
        return [Lane(road.id, section, id) for section in range(len(road.sections)) for id in road.drivable(section)]

    def ends(self, road: Road, *, first: bool) -> list[Lane]:
        """The lanes by which traffic enters a road (`first`), or leaves it."""
        low, high = 0, len(road.sections) - 1
        along, against = (low, high) if first else (high, low)
        return [Lane(road.id, along, id) for id in road.drivable(along) if id < 0] + [
            Lane(road.id, against, id) for id in road.drivable(against) if id > 0
        ]

    def _into_junction(self, lane: Lane, junction: str, *, ahead: bool) -> list[Lane]:
        """A junction's table often lists only the ways in, so take every road in it that links to this one."""
        roads = [
            road
            for road in self.inside[junction]
            if any(link.get("elementId", "").strip() == lane.road for link in road.element.findall("link/*"))
        ]
        for connection in self.junctions.get(junction, ElementTree.Element("junction")).findall("connection"):
            pair = {connection.get("incomingRoad"), connection.get("linkedRoad")}
            if lane.road in pair:  # a direct junction has no roads of its own
                roads += [self.road(id) for id in sorted(filter(None, pair - {lane.road}))]
        return [other for road in roads for other in self.ends(road, first=ahead)]
