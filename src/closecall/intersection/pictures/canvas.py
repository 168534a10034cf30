"""What all the pictures share. One SVG unit is one metre, and y is flipped as it is written."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import shapely

from closecall.intersection.case import Connector, Outline

GROUND, ASPHALT, MARKING, INK = "#eef1ea", "#5b6169", "#d9dce0", "#1c2026"
GREEN, RED, BLUE, AMBER = "#2fbf71", "#ef4444", "#4c9bf5", "#f7b32b"


class View(NamedTuple):
    """A square of the map."""

    x: float
    y: float
    size: float

    @classmethod
    def around(cls, outlines: Iterable[Outline], margin: float) -> "View":
        west, south, east, north = shapely.total_bounds([shapely.LineString(each) for each in outlines])
        return cls((west + east) / 2, (south + north) / 2, max(east - west, north - south) + 2 * margin)

    @property
    def left(self) -> float:
        return self.x - self.size / 2

    @property
    def bottom(self) -> float:
        """In SVG's coordinates."""
        return -self.y + self.size / 2


def document(view: View, title: str, parts: Iterable[str], footer: float = 0.0, pixels: int = 720) -> str:
    """`footer` adds that many units below the map."""
    height = round(pixels * (1 + footer / view.size))  # without it, a tall window would show what lies outside the view
    box = f'x="{view.left:.2f}" y="{view.bottom - view.size:.2f}" width="{view.size:.2f}" height="{view.size:.2f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" '
        f'width="{pixels}" height="{height}" font-family="sans-serif" '
        f'viewBox="{view.left:.2f} {view.bottom - view.size:.2f} {view.size:.2f} {view.size + footer:.2f}">'
        f'<title>{escape(title)}</title><rect {box} fill="{GROUND}"/>{"".join(parts)}</svg>\n'
    )


def footer(view: View, height: float) -> str:
    box = f'x="{view.left:.2f}" y="{view.bottom:.2f}" width="{view.size:.2f}" height="{height + 1:.2f}"'
    return f'<rect {box} fill="{INK}"/>'


def points(line: Iterable[Sequence[float]]) -> str:
    return " ".join(f"{x:.2f},{-y:.2f}" for x, y, *_ in line)


def polyline(line: Iterable[Sequence[float]], colour: str, width: float, extra: str = "") -> str:
    return f'<polyline points="{points(line)}" fill="none" stroke="{colour}" stroke-width="{width:.2f}" {extra}/>'


def surface(outlines: Iterable[Outline], edge: str, width: float = 0.1) -> str:
    shapes = "".join(f'<polygon points="{points(each)}"/>' for each in outlines)
    return f'<g fill="{ASPHALT}" stroke="{edge}" stroke-width="{width:.2f}" stroke-linejoin="round">{shapes}</g>'


def roads(lanes: list[Outline], connectors: list[Connector]) -> str:
    return surface(lanes, MARKING) + surface([each.outline for each in connectors], ASPHALT, 0.15)


def label(text: str, x: float, y: float, size: float, colour: str = INK, anchor: str = "middle") -> str:
    """At (x, y) in SVG's coordinates. Scaled down from a large font: browsers lay out tiny ones badly."""
    return (
        f'<text transform="translate({x:.2f} {y:.2f}) scale({size / 20:.4f})" font-size="20" dy="7" fill="{colour}" '
        f'text-anchor="{anchor}">{escape(text)}</text>'
    )


def badge(text: str, x: float, y: float, size: float, colour: str) -> str:
    """A label on a plate, at (x, y) in the map."""
    width = size * (0.6 * len(text) + 0.6)
    plate = f'x="{x - width / 2:.2f}" y="{-y - 0.7 * size:.2f}" width="{width:.2f}" height="{1.4 * size:.2f}"'
    return f'<rect {plate} rx="{size / 4:.2f}" fill="{colour}"/>' + label(text, x, -y, size)
