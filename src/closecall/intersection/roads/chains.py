"""The ways through a junction, from the map's table of connections and its lanes' links."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from closecall.errors import BadInput
from closecall.intersection.roads.network import WIDEST_GAP, Lane, Network
from closecall.intersection.roads.road import Road, word

MOST_ROUTES = 200
LONGEST_CHAIN = 100  # lanes; it bounds the recursion

Chain = list[Lane]  # the approach, the lanes inside the junction, and the exit


def chains_by_route(network: Network, junction: str, where: str) -> dict[str, Chain]:
    """Raises BadInput, beginning with `where`, if the junction is broken or nothing leads through it."""
    chains: dict[str, Chain] = {}
    for chain in _Walk(network, junction, where).chains():
        route = f"{chain[0]} to {chain[-1]}"
        chains[f"{route} via {chain[1]}" if route in chains else route] = chain
        if len(chains) > MOST_ROUTES:
            raise BadInput(f"{where}: it has more than {MOST_ROUTES} routes, which is the limit")
    if not chains:
        raise BadInput(f"{where}: no driving lane leads through it on a connecting road")
    return chains


@dataclass(frozen=True)
class _Walk:
    network: Network
    junction: str
    where: str

    def chains(self) -> Iterator[Chain]:
        network, seen = self.network, set()
        for connection in network.junctions[self.junction].findall("connection[@connectingRoad]"):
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

    def _through(self, chain: Chain) -> Iterator[Chain]:
        """Every way to complete a chain that has reached the junction's inside."""
        last = chain[-1]
        road = self.network.roads[last.road]
        if road.junction != self.junction and last.road != chain[1].road:
            yield chain
        elif last in chain[1:-1] or len(chain) > LONGEST_CHAIN:
            raise BadInput(f"{self.where}: its lanes run in a circle, as at a roundabout, which no rule covers")
        elif linked := self.network.linked(last, ahead=True):
            for lane in self.network.neighbours(last, ahead=True) or [self._nearest(last, linked, ahead=True)]:
                yield from self._through([*chain, lane])
        elif road.element.find("link/successor" if last.id < 0 else "link/predecessor") is None:
            raise BadInput(f"{self.where}: connecting road {last.road} is linked to no road at its far end")

    def _nearest(self, lane: Lane, others: list[Lane], *, ahead: bool) -> Lane:
        gap, other = min((self.network.gap(lane, other, ahead=ahead), other) for other in others)
        if gap > WIDEST_GAP:
            raise BadInput(f"{self.where}: lanes {lane} and {other} are linked, but their ends are {gap:.1f} m apart")
        return other
