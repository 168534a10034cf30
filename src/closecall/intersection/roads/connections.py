"""A junction's table of connections, checked against the links of its roads and lanes.

A map says most things twice, and producers leave out one statement or the other. Either is enough, but where both are
made they must agree: nothing tells which of the two is the mistake.
"""

from collections import defaultdict
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from closecall.errors import BadInput
from closecall.intersection.roads.left_hand import keeps_left
from closecall.intersection.roads.network import LINK_AT, Lane, Network
from closecall.intersection.roads.road import NOT_FOR_CARS, Road, word


@dataclass(frozen=True)
class Connection:
    """One end of a connecting road, and the road that it meets there."""

    outer: Road
    inner: Road
    end: str  # "start" or "end" of the inner road
    links: dict[int, set[int]]  # the outer lanes' ids, by the id of the inner lane

    @property
    def section(self) -> int:
        return 0 if self.end == "start" else len(self.inner.sections) - 1

    def lanes(self, *, entering: bool) -> list[Lane]:
        """The inner road's driving lanes by which traffic enters the junction at this end, or leaves it."""
        along = (self.end == "start") == entering
        return [Lane(self.inner.id, self.section, id) for id in self.inner.drivable(self.section) if (id < 0) == along]

    def lists(self, *, entering: bool) -> bool:
        return any(lane.id in self.links or not self.links for lane in self.lanes(entering=entering))


def read_connections(network: Network, junction: str, where: str) -> list[Connection]:
    """Raises BadInput, beginning with `where`, for a connection that the roads' own links contradict."""
    table = network.junctions[junction]
    if (kind := word(table, "type")) not in ("", "default", "common"):
        raise BadInput(
            f"{where}: it is a {kind} junction, and only one with a connecting road for every route can be used"
        )
    connections = [each for element in table.findall("connection") for each in _read(network, element, where)]
    if any(each.lists(entering=False) for each in connections) and not any(
        each.lists(entering=True) for each in connections
    ):
        raise keeps_left(where, "its connections come in by the lanes on the left")
    for connection in connections:
        _check_lane_links(connection, where)
    return connections


def _read(network: Network, element: Element, where: str) -> list[Connection]:
    """Without a contact point, a connection holds at each end that the road's own links allow."""
    if element.get("connectingRoad") is None:
        raise BadInput(f"{where}: the <connection> from road {element.get('incomingRoad')} names no connecting road")
    inner, outer = network.road(element.get("connectingRoad")), network.road(element.get("incomingRoad"))
    links = defaultdict(set)
    for link in element.findall("laneLink"):
        links[int(inner.number(link, "to"))].add(int(inner.number(link, "from")))
    contact = word(element, "contactPoint")
    met = {end: inner.link(LINK_AT[end]) for end in ([contact] if contact in LINK_AT else LINK_AT)}
    ends = [end for end, link in met.items() if link in (("road", outer.id), ("junction", outer.junction))]
    ends = ends or [end for end, link in met.items() if link is None]
    if not ends:
        others = " and ".join(f"{' '.join(link or ())} at its {end}" for end, link in met.items())
        raise BadInput(
            f"{where}: a <connection> leads from road {outer.id} into road {inner.id}, "
            f"but road {inner.id} is linked to {others}"
        )
    return [Connection(outer, inner, end, dict(links)) for end in ends]


def _check_lane_links(connection: Connection, where: str) -> None:
    outer, inner, section = connection.outer, connection.inner, connection.section
    for id, outer_ids in sorted(connection.links.items()):
        if id not in inner.drivable(section):
            driven = outer_ids & {*outer.drivable(0), *outer.drivable(-1)}
            if driven and id not in inner.lanes[section]:
                raise BadInput(f"{where}: a <laneLink> is broken, for road {inner.id} has no lane {id}")
            if driven and (kind := word(inner.lanes[section][id], "type")) not in NOT_FOR_CARS:
                raise BadInput(f"{where}: the type of lane {inner.id}:{id} is {kind!r}, which the rules do not cover")
            continue
        if missing := outer_ids - {*outer.lanes[0], *outer.lanes[-1]}:
            raise BadInput(f"{where}: a <laneLink> is broken, for road {outer.id} has no lane {min(missing)}")
        own = inner.linked_lanes(section, id, LINK_AT[connection.end])
        if own and outer_ids.isdisjoint(own):
            raise BadInput(
                f"{where}: a <laneLink> joins lane {inner.id}:{id} to lane {outer.id}:{min(outer_ids)}, "
                f"but the lane's own link names lane {outer.id}:{own[0]}"
            )
