"""The ways through a junction, from the map's table of connections and its lanes' links.

A route that was quietly left out would shrink the junction's area, move its events, and could turn a crossing into a T.
So every driving lane in the junction, and every road that leads to it, must be on a route.
"""

from collections.abc import Iterator
from itertools import count

from closecall.errors import BadInput
from closecall.intersection.roads.connections import read_connections
from closecall.intersection.roads.left_hand import keeps_left, oncoming_side
from closecall.intersection.roads.network import LINK_AT, Lane, Network
from closecall.intersection.roads.road import DRIVABLE, WIDEST_GAP, Road, word

MOST_ROUTES = 200
LONGEST_CHAIN = 100  # lanes; it bounds the recursion
TAPERED = 0.5  # m; a lane that is narrower at one end opens or closes there, and is reached by changing lanes

Chain = list[Lane]  # the approach, the lanes inside the junction, and the exit


def chains_by_route(network: Network, junction: str, where: str) -> dict[str, Chain]:
    """Raises BadInput, beginning with `where`, if the junction is broken, left-handed or has no way through it."""
    walk = _Walk(network, junction, where)
    chains: dict[str, Chain] = {}
    for chain in walk.chains():
        chains[next(name for name in _names(chain) if name not in chains)] = chain
        if len(chains) > MOST_ROUTES:
            raise BadInput(f"{where}: it has more than {MOST_ROUTES} routes, which is the limit")
    found = list(chains.values())
    walk.refuse_unused_lanes(found)
    if not chains:
        raise BadInput(f"{where}: no driving lane leads through it on a connecting road")
    walk.refuse_stray_roads(found)
    _refuse_left_hand_layout(network, found, where)
    return chains


def _names(chain: Chain) -> Iterator[str]:
    """The plain name first. Several routes can join the same two lanes."""
    route = f"{chain[0]} to {chain[-1]}"
    yield route
    yield f"{route} via {chain[1]}"
    yield from (f"{route} via {chain[1]} ({number})" for number in count(2))


def _refuse_left_hand_layout(network: Network, chains: list[Chain], where: str) -> None:
    """A map of one-way roads needs no mark to keep left. One odd arm, such as a slip road, does not decide."""
    approaches = {chain[0]: network.strip(chain[0]).pose(-1) for chain in chains}
    exits = {network.strip(chain[-1]).pose(0) for chain in chains}
    sides = {lane: oncoming_side(pose, exits) for lane, pose in approaches.items()}
    if sum(sides.values()) < 0:
        raise keeps_left(where, f"oncoming traffic passes to the right of lane {min(sides, key=sides.__getitem__)}")


class _Walk:
    def __init__(self, network: Network, junction: str, where: str) -> None:
        self.network, self.junction, self.where = network, junction, where
        self.connections = read_connections(network, junction, where)
        self.inside = {
            road.id: road for road in [*(each.inner for each in self.connections), *network.inside[junction]]
        }

    def chains(self) -> Iterator[Chain]:
        """In the table's order, then those that only the roads' links give, such as a two-way road's way back."""
        network = self.network
        listed: dict[Lane, list[Lane]] = {}
        for connection in self.connections:
            outer = network.ends(connection.outer, first=False)
            for first in connection.lanes(entering=True):
                if ways_in := [lane for lane in outer if lane.id in connection.links.get(first.id, ())]:
                    listed.setdefault(first, []).extend(ways_in)
                elif not connection.links:
                    listed.setdefault(first, []).extend(lane for lane in outer if self._meets(lane, first))
        unlisted = [first for road in self.inside.values() for first in network.ends(road, first=True)]
        for first in dict.fromkeys([*listed, *unlisted]):
            if ways_in := listed.get(first) or network.neighbours(first, ahead=False):
                approach = self._nearest(first, ways_in, ahead=False)
                if approach.road not in self.inside:
                    yield from self._through([approach, first])

    def refuse_unused_lanes(self, chains: list[Chain]) -> None:
        used = {lane for chain in chains for lane in chain}
        for road in self.inside.values():
            unused = [lane for lane in self.network.lanes_of(road) if lane not in used]
            tapering = {lane.id < 0 for lane in unused if min(self.network.strip(lane).end_widths) < TAPERED}
            if stranded := [lane for lane in unused if (lane.id < 0) not in tapering]:
                raise BadInput(f"{self.where}: {self._why_unused(road, stranded)}")

    def refuse_stray_roads(self, chains: list[Chain]) -> None:
        """The roads that routes begin and end on must be those whose own links name this junction."""
        here = {("junction", self.junction), *(("road", id) for id in self.inside)}
        reached = set()
        for chain in chains:
            for lane, is_approach in (chain[0], True), (chain[-1], False):
                road, end = self.network.roads[lane.road], "end" if (lane.id < 0) == is_approach else "start"
                reached.add((road.id, end))
                if (link := road.link(LINK_AT[end])) and link not in here:
                    raise BadInput(
                        f"{self.where}: road {chain[1 if is_approach else -2].road} meets the {end} of road {road.id}, "
                        f"but that is linked to {' '.join(link)}"
                    )
        # RoadRunner can put a sliver of road before an arm, and link both to the junction.
        behind = {self.network.roads[id].link(LINK_AT["end" if end == "start" else "start"]) for id, end in reached}
        for road, end in self.network.arms[self.junction]:
            lanes = road.lanes[0 if end == "start" else -1].values()
            is_driven = any(word(lane, "type") in (*DRIVABLE, "bidirectional") for lane in lanes)
            is_used = road.id in self.inside or (road.id, end) in reached or ("road", road.id) in behind
            if is_driven and not is_used:
                raise BadInput(f"{self.where}: the {end} of road {road.id} is linked to it, but is on no route")

    def _through(self, chain: Chain) -> Iterator[Chain]:
        """Every way to complete a chain that has reached the junction's inside."""
        last = chain[-1]
        if last.road not in self.inside:
            yield chain
        elif last in chain[1:-1] or len(chain) > LONGEST_CHAIN:
            raise BadInput(f"{self.where}: its lanes run in a circle, as at a roundabout, which no rule covers")
        elif linked := self.network.linked(last, ahead=True):
            for lane in self.network.neighbours(last, ahead=True) or [self._nearest(last, linked, ahead=True)]:
                yield from self._through([*chain, lane])

    def _why_unused(self, road: Road, lanes: list[Lane]) -> str:
        for lane in lanes:
            for ahead in (True, False):
                if not self.network.neighbours(lane, ahead=ahead):
                    return self._loose_end(road, lane, ahead=ahead)
        return f"no route from one road to another uses lane {lanes[0]}"

    def _loose_end(self, road: Road, lane: Lane, *, ahead: bool) -> str:
        end = "end" if (lane.id < 0) == ahead else "start"
        is_last = lane.section == (len(road.sections) - 1 if end == "end" else 0)
        link = road.link(LINK_AT[end]) if is_last else ("its", "next lane section")
        if link is None:
            return f"connecting road {road.id} is linked to no road at its {end}"
        named = "".join(f" (its link names lane {id})" for id in road.linked_lanes(lane.section, lane.id, LINK_AT[end]))
        return f"lane {lane} meets no driving lane of {' '.join(link)} that runs the same way{named}"

    def _meets(self, lane: Lane, onward: Lane) -> bool:
        return self.network.gap(lane, onward, ahead=True) <= WIDEST_GAP

    def _nearest(self, lane: Lane, others: list[Lane], *, ahead: bool) -> Lane:
        gap, other = min((self.network.gap(lane, other, ahead=ahead), other) for other in others)
        if gap > WIDEST_GAP:
            raise BadInput(f"{self.where}: lanes {lane} and {other} are linked, but their ends are {gap:.1f} m apart")
        return other
