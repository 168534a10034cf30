"""A junction of a map: its connectors, the paths along them, and the road around it."""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import permutations

import numpy as np
import shapely

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.intersection.case import Connector, Outline, Poses, Turn
from closecall.intersection.roads.network import WIDEST_GAP, Lane, Network
from closecall.intersection.roads.road import SPACING, Road, word

RUN_OUT = 30.0  # m that a path goes on past the junction
TURNING = 20.0  # degrees
LONGEST_RING = 200.0  # m; a one-way loop up to this long is a roundabout, not a city block
LONGEST_STRAIGHT = 10.0  # m on a roundabout; the loops of a divided highway have longer ones
MOST_CONNECTORS = 200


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
        self.chains: dict[str, list[Lane]] = {}  # by route: the approach, the lanes inside, the exit
        for chain in self._chains():
            name = plain = f"{chain[0]} to {chain[-1]}"
            if name in self.chains:
                name = f"{plain} via {chain[1]}"
            self.chains[name] = chain
            if len(self.chains) > MOST_CONNECTORS:
                raise BadInput(f"{self.where}: it has more than {MOST_CONNECTORS} routes, which is the limit")
        if not self.chains:
            raise BadInput(f"{self.where}: no driving lane leads through it on a connecting road")
        self.connectors = [self._connector(name, chain) for name, chain in sorted(self.chains.items())]
        if id in network.roundabouts or self._circles_an_island() or self._lies_on_a_ring():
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
        lanes = self._follow(self.chains[route][0], wanted, ahead=False)
        return min(wanted, sum(self.network.strip(lane).length for lane in lanes))

    def path(self, route: str, spawn: float) -> Poses:
        """The centre line from `spawn` metres before the junction to RUN_OUT past it, or to the end of the map."""
        chain = self.chains[route]
        if (room := self.run_up(route, spawn)) < spawn:
            raise BadInput(f"{self.where}: spawn is {spawn:g} m, but only {room:.1f} m of road lead to lane {chain[0]}")
        before = self._follow(chain[0], spawn + 1, ahead=False)[::-1]
        lanes = before + chain[1:-1] + self._follow(chain[-1], RUN_OUT + 1, ahead=True)
        strips = [self.network.strip(lane) for lane in lanes]
        points = np.concatenate([strip.centre for strip in strips])
        along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
        last = np.cumsum([len(strip.centre) for strip in strips]) - 1
        start = along[last[len(before) - 1]] - spawn
        end = min(along[last[len(before) + len(chain) - 3]] + RUN_OUT, along[-1])

        def at(s: Floats) -> Floats:
            return np.interp(s, along, points[:, 0]) + 1j * np.interp(s, along, points[:, 1])

        s = np.linspace(start, end, round((end - start) / SPACING) + 1)
        heading = np.degrees(np.unwrap(np.angle(at(s + SPACING) - at(s - SPACING)))).round(3)
        bends = np.diff(heading) != 0
        keep = np.append(True, bends) | np.append(bends, True)
        return [(x, y, yaw) for x, y, yaw in np.column_stack([at(s).real, at(s).imag, heading])[keep].round(4).tolist()]

    def surroundings(self, reach: float) -> list[Outline]:
        """Outlines of the lanes that lead to and from the junction, for pictures."""
        lanes: dict[Lane, None] = {}
        for chain in self.chains.values():
            around = self._follow(chain[0], reach, ahead=False) + self._follow(chain[-1], reach, ahead=True)
            lanes |= dict.fromkeys(around)
        return [outline(self.network, [lane], 0.05) for lane in lanes]

    @cached_property
    def area(self) -> shapely.Geometry:
        return shapely.union_all([connector.polygon() for connector in self.connectors])

    def _chains(self) -> Iterator[list[Lane]]:
        network, seen = self.network, set()
        for connection in network.junctions[self.id].findall("connection[@connectingRoad]"):
            inner = network.road(connection.get("connectingRoad"))
            outer = network.road(connection.get("incomingRoad"))
            links = {(inner.number(each, "from"), inner.number(each, "to")) for each in connection.findall("laneLink")}
            self._refuse_missing_lanes(outer, inner, links)
            for first in network.ends(inner, first=True):
                if word(connection, "contactPoint") == ("end" if first.id < 0 else "start"):
                    continue  # this lane leaves the junction there
                ways_in = [lane for lane in network.ends(outer, first=False) if (lane.id, first.id) in links]
                if not links:
                    ways_in = [lane for lane in network.neighbours(first, ahead=False) if lane.road == outer.id]
                if ways_in and first not in seen:
                    seen.add(first)
                    yield from self._through([self._nearest(first, ways_in, ahead=False), first])

    def _refuse_missing_lanes(self, outer: Road, inner: Road, links: set[tuple[float, float]]) -> None:
        """A route that was quietly left out would shrink the junction's area, and so move its events."""
        for link in sorted(links):
            for (road, id), (other, other_id) in permutations(zip((outer, inner), link, strict=True)):
                driven = other_id in other.drivable(0) + other.drivable(-1)
                if driven and id not in road.lanes[0] | road.lanes[-1]:
                    raise BadInput(f"{self.where}: a <laneLink> is broken, for road {road.id} has no lane {id:g}")

    def _through(self, chain: list[Lane]) -> Iterator[list[Lane]]:
        last = chain[-1]
        if self.network.roads[last.road].junction != self.id and last.road != chain[1].road:
            yield chain
        elif last in chain[1:-1] or len(chain) > 100:
            raise BadInput(f"{self.where}: its lanes run in a circle, as at a roundabout, which no rule covers")
        elif linked := self.network.linked(last, ahead=True):
            for lane in self.network.neighbours(last, ahead=True) or [self._nearest(last, linked, ahead=True)]:
                yield from self._through([*chain, lane])
        elif (
            self.network.roads[last.road].element.find(f"link/{'successor' if last.id < 0 else 'predecessor'}") is None
        ):
            raise BadInput(f"{self.where}: connecting road {last.road} is linked to no road at its far end")

    def _nearest(self, lane: Lane, others: list[Lane], *, ahead: bool) -> Lane:
        gap, other = min((self.network.gap(lane, other, ahead=ahead), other) for other in others)
        if gap > WIDEST_GAP:
            raise BadInput(f"{self.where}: lanes {lane} and {other} are linked, but their ends are {gap:.1f} m apart")
        return other

    def _connector(self, route: str, chain: list[Lane]) -> Connector:
        strips = [self.network.strip(lane) for lane in chain]
        headings = np.concatenate([strips[0].heading[-1:], *(s.heading for s in strips[1:-1]), strips[-1].heading[:1]])
        first, *_, last = np.degrees(np.unwrap(headings)).tolist()
        change = last - first
        turn: Turn = "straight" if abs(change) <= TURNING else "right" if -160 < change < 0 else "left"
        return Connector(
            route=route, turn=turn, heading=round(first, 3) % 360, outline=outline(self.network, chain[1:-1], 0.005)
        )

    def _follow(self, lane: Lane, length: float, *, ahead: bool) -> list[Lane]:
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

    def _bend(self, lane: Lane) -> float:
        road = self.network.roads[lane.road]
        _, heading = road.reference(np.linspace(0, road.number(road.element, "length"), 20))
        return round(float(np.ptp(np.unwrap(heading))), 6)

    def _circles_an_island(self) -> bool:
        """A roundabout drawn as one junction: routes swing right, left and right again, round a hole."""
        holes = [shapely.Polygon(ring).area for part in shapely.get_parts(self.area) for ring in part.interiors]
        for chain in self.chains.values():
            turns = np.diff(np.unwrap(np.concatenate([self.network.strip(lane).heading for lane in chain[1:-1]])))
            if min(turns[turns > 0].sum(), -turns[turns < 0].sum()) > math.radians(45) and max(holes, default=0) > 10:
                return True
        return False

    def _lies_on_a_ring(self) -> bool:
        """A roundabout drawn as several junctions: a short loop of one-way roads, never straight, leads back here."""
        network = self.network
        approaches = {chain[0] for chain in self.chains.values()}
        reached: dict[Lane, float] = {}
        pending = [(chain[-1], 0.0) for chain in self.chains.values()]
        while pending:
            lane, distance = pending.pop()
            road = network.roads[lane.road]
            two_way = road.junction == "-1" and any(id * lane.id < 0 for id in road.drivable(lane.section))
            strip = network.strip(lane)
            straight = strip.length > LONGEST_STRAIGHT and np.ptp(np.unwrap(strip.heading)) < math.radians(5)
            if two_way or straight or road.junction == self.id or distance >= reached.get(lane, LONGEST_RING):
                continue
            reached[lane] = distance
            distance += strip.length
            if lane in approaches and distance < LONGEST_RING:
                return True
            pending += [(each, distance) for each in network.neighbours(lane, ahead=True)]
        return False


def outline(network: Network, lanes: list[Lane], tolerance: float) -> Outline:
    """The border of consecutive lanes, with no more points than `tolerance` metres needs."""
    strips = [network.strip(lane) for lane in lanes]
    sides = np.concatenate([s.left for s in strips]), np.concatenate([s.right for s in strips])[::-1]
    points = shapely.get_coordinates(shapely.simplify([shapely.LineString(side) for side in sides], tolerance))
    return [(x, y) for x, y in points.round(3).tolist()]
