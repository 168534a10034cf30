"""A case in motion, seen from above."""

from collections.abc import Iterator

import numpy as np

from closecall.arrays import Floats
from closecall.intersection.case import Case
from closecall.intersection.motion import Track, car_trips, ego_trip, sample
from closecall.intersection.pictures import canvas
from closecall.intersection.pictures.canvas import BLUE, GREEN, INK, RED, View

PERIOD = 0.2  # s between key frames
MARGIN = 28.0  # m of road around the junction
LEAVING = 10.0  # m; the loop starts again once every vehicle is this near the end of its path


def animate(case: Case) -> str:
    """An SVG that loops in real time: the cars in blue, the passing witness in green, and the separating one in red.

    It has no ids, so a page can hold many.
    """
    frame, cars = case.frame, car_trips(case)
    passing, separating = ego_trip(case, case.passing), ego_trip(case, case.separating)
    busy = max(float(trip.motion.time(trip.body.end - LEAVING)) for trip in (*cars, passing, separating))
    duration = float(np.ceil(min(busy, frame.horizon)))
    times = np.linspace(0, duration, round(duration / PERIOD) + 1)

    view = View.around((each.outline for each in frame.connectors), MARGIN)
    parts = [canvas.roads(case.lanes, frame.connectors), *_stop_lines(case)]
    parts.append(canvas.polyline(frame.ego.path, GREEN, 0.15, 'stroke-dasharray="0.8 0.6"'))
    parts += [_vehicle(sample(trip, times), BLUE, trip.vehicle.name) for trip in cars]
    legend = {"cars": BLUE, "passing witness": GREEN}
    parts.append(_vehicle(sample(passing, times), GREEN))
    if cars:  # the witnesses often set off as one, so the upper is a ghost
        parts.append(_vehicle(sample(separating, times), RED, ghost=True))
        legend["separating witness"] = RED
    footer = view.size / 9
    parts += _footer(view, footer, legend, duration)
    return canvas.document(view, f"Junction {frame.junction}, step {case.step}", parts, footer)


def _stop_lines(case: Case) -> Iterator[str]:
    signed = {each.approach: each for each in case.frame.connectors if each.approach in case.frame.stop_signs}
    # An outline starts and ends at the two corners by which its connector is entered.
    return (canvas.polyline([each.outline[0], each.outline[-1]], "#ffffff", 0.5) for each in signed.values())


def _vehicle(track: Track, colour: str, name: str = "", *, ghost: bool = False) -> str:
    length, width = track.vehicle.length, track.vehicle.width
    loop = f'dur="{track.time[-1]:g}s" repeatCount="indefinite"'

    def moving(kind: str, *columns: Floats) -> str:
        values = [" ".join(f"{value:.2f}" for value in row) for row in zip(*columns, strict=True)]
        animation = f'<animateTransform attributeName="transform" type="{kind}" values="{";".join(values)}" {loop}/>'
        return f'<g transform="{kind}({values[0]})">{animation}'

    rim = f'stroke="{colour}" stroke-width="0.35"' if ghost else f'stroke="{INK}" stroke-width="0.1"'
    paint = f'fill-opacity="{0.25 if ghost else 1}" {rim}'
    gone = f'keyTimes="0;{track.present.mean():.3f}" values="1;0" calcMode="discrete"'
    return (
        moving("translate", track.x, -track.y)
        + f'<animate attributeName="opacity" {gone} {loop}/>'
        + moving("rotate", -track.heading)
        + f'<rect x="{-length / 2:.2f}" y="{-width / 2:.2f}" width="{length:.2f}" height="{width:.2f}" rx="0.4" '
        + f'fill="{colour}" {paint}/>'
        + f'<rect x="{length * 0.15:.2f}" y="{-width * 0.38:.2f}" width="{length * 0.14:.2f}" '
        + f'height="{width * 0.76:.2f}" rx="0.2" fill="{INK}" fill-opacity="0.45"/></g>'
        + (canvas.label(name, 0, 0, 1.4, "#ffffff") if name else "")
        + "</g>"
    )


def _footer(view: View, height: float, legend: dict[str, str], duration: float) -> Iterator[str]:
    """The legend, and a time line with a moving mark."""
    size, start, length = view.size / 48, view.left + view.size * 0.05, view.size * 0.9
    yield canvas.footer(view, height)
    for index, (text, colour) in enumerate(legend.items()):
        yield canvas.label(f"■ {text}", start + index * length / 3, view.bottom + height * 0.22, size, colour, "start")
    y = view.bottom + height * 0.52
    yield canvas.polyline([(start, -y), (start + length, -y)], canvas.ASPHALT, size / 4)
    for second in range(0, int(duration) + 1, 5 * int(1 + duration // 60)):
        yield canvas.label(
            f"{second} s", start + length * second / duration, y + 1.4 * size, size * 0.85, canvas.MARKING
        )
    yield (
        f'<circle cx="{start:.2f}" cy="{y:.2f}" r="{size / 2.5:.2f}" fill="#ffffff"><animate attributeName="cx" '
        f'values="{start:.2f};{start + length:.2f}" dur="{duration:g}s" repeatCount="indefinite"/></circle>'
    )
