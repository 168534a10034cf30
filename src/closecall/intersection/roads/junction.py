"""A junction of a map: its connectors, the paths along them, and the road around it."""

import re
from pathlib import Path

import numpy as np
import shapely

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.intersection.case import Connector, Frame, Outline, Poses, Turn, area_of
from closecall.intersection.roads.chains import Chain, chains_by_route
from closecall.intersection.roads.curves import distances_along
from closecall.intersection.roads.network import Lane, Network, find_map
from closecall.intersection.roads.road import SPACING
from closecall.intersection.roads.roundabouts import is_roundabout

RUN_OUT = 30.0  # m that a path goes on past the junction
TURNING = 20.0  # degrees by which the heading changes on a route that is not straight
U_TURN = 160.0  # degrees; a sharper turn counts as left, whichever way its heading winds
CONNECTOR_TOLERANCE, PICTURE_TOLERANCE = 0.005, 0.05  # m by which an outline may miss its lane


class Junction:
    """Raises BadInput for one that is unknown, broken or a roundabout."""

    def __init__(self, network: Network, id: str | None) -> None:
        if id is None and len(network.junctions) == 1:
            [id] = network.junctions
        if id is None or id not in network.junctions:
            wrong = "name the junction" if id is None else f"there is no junction {id}"
            raise BadInput(f"{network.file}: {wrong}. The map has: {', '.join(network.junctions) or 'none'}")
        self.network, self.id = network, id
        self.where = f"{network.file}, junction {id}"
        self.chains = chains_by_route(network, id, self.where)
        self.connectors = [self._connector(name, chain) for name, chain in sorted(self.chains.items())]
        self.area = area_of(self.connectors)
        if is_roundabout(network, id, list(self.chains.values()), self.area):
            raise BadInput(f"{self.where}: this is a roundabout, and the rules cover only crossings, Ts and Ys")

    def route(self, text: str) -> str:
        """The full name of a route that was typed as `9:1 to 45:-1` or `9:1 left`."""
        typed = re.sub(r"\s*:\s*", ":", " ".join(text.replace("->", " to ").split())).lower()
        for connector in self.connectors:
            if typed == connector.route.lower():
                return connector.route
        approach = typed.partition(" ")[0]
        choices = [each for each in self.connectors if each.approach.lower() == approach]
        if not choices:
            lanes = ", ".join(dict.fromkeys(each.approach for each in self.connectors))
            raise BadInput(f"{self.where}: lane {approach} does not lead into it. These do: {lanes}")
        turning = [each for each in choices if typed == f"{approach} {each.turn}"]
        if len(turning) != 1:
            routes = ", ".join(f"{each.route} ({each.turn})" for each in choices)
            raise BadInput(f"{self.where}: '{text}' does not name one route. From lane {approach} there are: {routes}")
        return turning[0].route

    def run_up(self, route: str, wanted: float) -> float:
        """How much of `wanted` metres of road there is before the junction."""
        lanes = self.follow(self.chains[route][0], wanted, ahead=False)
        return min(wanted, sum(self.network.strip(lane).length for lane in lanes))

    def path(self, route: str, spawn: float) -> Poses:
        """The centre line from `spawn` metres before the junction to RUN_OUT past it, or to the end of the map."""
        chain = self.chains[route]
        if (room := self.run_up(route, spawn)) < spawn:
            raise BadInput(f"{self.where}: spawn is {spawn:g} m, but only {room:.1f} m of road lead to lane {chain[0]}")
        # A metre more at each end, so that the headings there are those of the road.
        before = self.follow(chain[0], spawn + 1, ahead=False)[::-1]
        inside = chain[1:-1]
        after = self.follow(chain[-1], RUN_OUT + 1, ahead=True)
        points = self.centre_line(before + inside + after)
        along = distances_along(*points.T)
        entry, leaving = (along[len(self.centre_line(lanes)) - 1] for lanes in (before, before + inside))
        start, end = entry - spawn, min(leaving + RUN_OUT, along[-1])

        def at(s: Floats) -> Floats:
            return np.interp(s, along, points[:, 0]) + 1j * np.interp(s, along, points[:, 1])

        s = np.linspace(start, end, round((end - start) / SPACING) + 1)
        heading = np.degrees(np.unwrap(np.angle(at(s + SPACING) - at(s - SPACING)))).round(3)
        bends = np.diff(heading) != 0
        keep = np.append(True, bends) | np.append(bends, True)  # a straight needs only its ends
        return [(x, y, yaw) for x, y, yaw in np.column_stack([at(s).real, at(s).imag, heading])[keep].round(4).tolist()]

    def centre_line(self, lanes: list[Lane]) -> Floats:
        """Points (n, 2) along consecutive lanes."""
        return np.concatenate([self.network.strip(lane).centre for lane in lanes])

    def surroundings(self, reach: float) -> list[Outline]:
        """Outlines of the lanes that lead to and from the junction, for pictures."""
        lanes: dict[Lane, None] = {}
        for chain in self.chains.values():
            around = self.follow(chain[0], reach, ahead=False) + self.follow(chain[-1], reach, ahead=True)
            lanes |= dict.fromkeys(around)
        return [outline(self.network, [lane], PICTURE_TOLERANCE) for lane in lanes]

    def follow(self, lane: Lane, length: float, *, ahead: bool) -> list[Lane]:
        """This lane and its straightest continuations, until they are `length` long or the road ends."""
        lanes = [lane]
        while (length := length - self.network.strip(lanes[-1]).length) > 0:
            onward = self.network.neighbours(lanes[-1], ahead=ahead)
            onward = [
                each for each in onward if each not in lanes and self.network.roads[each.road].junction != self.id
            ]
            if not onward:
                break
            lanes.append(min(onward, key=self._bend))
        return lanes

    def _connector(self, route: str, chain: Chain) -> Connector:
        strips = [self.network.strip(lane) for lane in chain]
        headings = np.concatenate([strips[0].heading[-1:], *(s.heading for s in strips[1:-1]), strips[-1].heading[:1]])
        first, *_, last = np.degrees(np.unwrap(headings)).tolist()
        change = last - first
        turn: Turn = "straight" if abs(change) <= TURNING else "right" if -U_TURN < change < 0 else "left"
        border = outline(self.network, chain[1:-1], CONNECTOR_TOLERANCE)
        return Connector(route=route, turn=turn, heading=round(first, 3) % 360, outline=border)

    def _bend(self, lane: Lane) -> float:
        """Radians between the extreme headings of its road, rounded so that equally straight roads tie."""
        road = self.network.roads[lane.road]
        _, heading = road.reference(np.linspace(0, road.number(road.element, "length"), 20))
        return round(float(np.ptp(np.unwrap(heading))), 6)


def junction_of(frame: Frame, map: Path | None = None) -> Junction:
    """A case's junction, on the map that it names or on one that has moved. The caller compares the hashes."""
    try:
        file = find_map(map or frame.map.file)
    except BadInput as error:
        if map:
            raise
        raise BadInput(f"the case's map is no longer at {frame.map.file}: say where it is with --map") from error
    return Junction(Network(file), frame.junction)


def outline(network: Network, lanes: list[Lane], tolerance: float) -> Outline:
    """The border of consecutive lanes, with no more points than `tolerance` metres needs."""
    strips = [network.strip(lane) for lane in lanes]
    sides = np.concatenate([s.left for s in strips]), np.concatenate([s.right for s in strips])[::-1]
    points = shapely.get_coordinates(shapely.simplify([shapely.LineString(side) for side in sides], tolerance))
    return [(x, y) for x, y in points.round(3).tolist()]
