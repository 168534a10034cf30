"""Pictures that show which id belongs to which junction, and to which lane."""

import numpy as np

from closecall.errors import BadInput
from closecall.intersection.pictures import canvas
from closecall.intersection.roads.junction import Junction, outline
from closecall.intersection.roads.network import Lane, Network

TURNS = {"left": canvas.AMBER, "straight": "#ffffff", "right": canvas.BLUE}


def map_svg(network: Network) -> str:
    """The whole map, with its junctions' ids."""
    outlines = {
        road.id: [
            outline(network, [Lane(road.id, section, id)], 0.2)
            for section in range(len(road.sections))
            for id in road.drivable(section)
        ]
        for road in network.roads.values()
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
        centre = np.concatenate([network.strip(lane).centre for lane in inside])
        parts.append(canvas.polyline(centre, TURNS[connector.turn], 0.15))
        for lane, end, outward, colour in ((approach, -1, -1, canvas.GREEN), (exit, 0, 1, canvas.MARKING)):
            strip = network.strip(lane)
            # Neighbours are staggered, since a name can be wider than its lane.
            reach = outward * (2.5 + 3.5 * (abs(lane.id) % 2))
            x, y = strip.centre[end] + reach * np.array([np.cos(strip.heading[end]), np.sin(strip.heading[end])])
            plates[lane] = canvas.badge(str(lane), x, y, size, colour)
    parts += plates.values()
    parts.append(canvas.footer(view, footer))
    legend = {"lane in": canvas.GREEN, "lane out": canvas.MARKING} | TURNS
    for index, (text, colour) in enumerate(legend.items()):
        parts.append(
            canvas.label(text, view.left + view.size * (index + 0.5) / 5, view.bottom + footer / 2, size, colour)
        )
    return canvas.document(view, f"Junction {junction.id} of {network.file.name}", parts, footer)
