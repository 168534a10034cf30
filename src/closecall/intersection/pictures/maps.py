"""Pictures that show which id belongs to which junction, and to which lane."""

import shapely

from closecall.errors import BadInput
from closecall.intersection.pictures import canvas
from closecall.intersection.roads.junction import Junction, outline
from closecall.intersection.roads.network import Lane, Network

TURNS = {"left": canvas.AMBER, "straight": "#ffffff", "right": canvas.BLUE}


def map_svg(network: Network) -> str:
    """The whole map, with its junctions' ids."""
    outlines = {
        road.id: [outline(network, [lane], 0.2) for lane in network.lanes_of(road)] for road in network.roads.values()
    }
    everything = [each for lanes in outlines.values() for each in lanes]
    if not everything:
        raise BadInput(f"{network.file}: it has no driving lane")
    view = canvas.View.around(everything, 15)
    parts = [canvas.surface(everything, canvas.ASPHALT, view.size / 1000)]
    for id in network.junctions:
        if inside := [each for road in network.inside[id] for each in outlines[road.id]]:
            centre = canvas.View.around(inside, 0)
            parts.append(canvas.badge(id, centre.x, centre.y, view.size / 70, canvas.AMBER))
    return canvas.document(view, f"Junctions of {network.file.name}", parts, pixels=1000)


def junction_svg(junction: Junction) -> str:
    """One junction, with its routes and the names of the lanes that lead in and out."""
    network = junction.network
    view = canvas.View.around((each.outline for each in junction.connectors), 12)
    size, footer = view.size / 45, view.size / 18
    parts = [canvas.roads(junction.surroundings(view.size), junction.connectors)]
    plates = {}
    for connector in junction.connectors:
        approach, *inside, exit = junction.chains[connector.route]
        parts.append(canvas.polyline(junction.centre_line(inside), TURNS[connector.turn], 0.15))
        plates[approach] = canvas.badge(str(approach), *_plate(junction, approach, ahead=False), size, canvas.GREEN)
        plates[exit] = canvas.badge(str(exit), *_plate(junction, exit, ahead=True), size, canvas.MARKING)
    parts += plates.values()
    parts.append(canvas.footer(view, footer))
    legend = {"lane in": canvas.GREEN, "lane out": canvas.MARKING} | TURNS
    for index, (text, colour) in enumerate(legend.items()):
        parts.append(
            canvas.label(text, view.left + view.size * (index + 0.5) / 5, view.bottom + footer / 2, size, colour)
        )
    return canvas.document(view, f"Junction {junction.id} of {network.file.name}", parts, footer)


def _plate(junction: Junction, lane: Lane, *, ahead: bool) -> tuple[float, float]:
    """A place on a lane near the junction. Neighbours are staggered, since a name can be wider than its lane."""
    reach = 6.0 if lane.id % 2 else 2.5
    lanes = junction.follow(lane, reach, ahead=ahead)
    line = shapely.LineString(junction.centre_line(lanes if ahead else lanes[::-1]))
    point = line.interpolate(reach if ahead else -reach)
    return point.x, point.y
