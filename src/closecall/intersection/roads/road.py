"""One <road> of an OpenDRIVE file: its links, and the borders of its lanes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

import numpy as np
from numpy.polynomial import Polynomial

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.intersection.roads import curves, left_hand

SPACING = 0.25  # m between samples
LONGEST = 100_000.0  # m of one lane section
ROUNDING = 0.01  # m by which the distances in a file may disagree
LARGEST_NUMBER = 1e12  # so that no cubic overflows
WIDEST_GAP = 1.0  # m between lines that should meet, such as the centre lines of linked lanes
DRIVABLE = {"driving", "entry", "exit", "mwyentry", "mwyexit", "onramp", "offramp", "connectingramp", "sliplane"}
# The standard's other types of lane, but for "bidirectional": no route of a car lies on them.
NOT_FOR_CARS = {
    *("none", "shoulder", "border", "stop", "restricted", "parking", "median", "curb", "roadworks", "shared"),
    *("biking", "sidewalk", "walking", "tram", "rail", "bus", "taxi", "hov", "special1", "special2", "special3"),
}


def word(element: Element, name: str) -> str:
    """A keyword attribute, in lower case."""
    return element.get(name, "").strip().lower()


@dataclass(frozen=True)
class Strip:
    """A lane within one lane section, sampled in its direction of travel."""

    left: Floats  # (n, 2)
    right: Floats
    heading: Floats  # (n,) rad, of the reference line
    s: Floats  # (n,) m along the reference line

    @cached_property
    def centre(self) -> Floats:
        return (self.left + self.right) / 2

    @cached_property
    def length(self) -> float:
        return float(curves.distances_along(*self.centre.T)[-1])

    @property
    def end_widths(self) -> tuple[float, float]:
        return math.dist(self.left[0], self.right[0]), math.dist(self.left[-1], self.right[-1])

    def pose(self, sample: int) -> left_hand.Pose:
        return complex(*self.centre[sample]), float(self.heading[sample])


class Road:
    """Reads its element only when asked, so a town costs little more than the roads in use."""

    def __init__(self, element: Element, file: str) -> None:
        self.element = element
        self.id = element.get("id", "").strip()
        self.junction = element.get("junction", "-1").strip()
        self.where = f"{file}, road {self.id}"

    def number(self, element: Element, name: str) -> float:
        try:
            value = float(element.get(name, ""))
        except ValueError:
            value = math.nan
        if not abs(value) < LARGEST_NUMBER:
            found = f"is {element.get(name)!r}" if name in element.attrib else "is missing"
            raise BadInput(f"{self.where}: {name} of <{element.tag}> must be a number such as 3.5, and {found}")
        return value

    def link(self, name: str) -> tuple[str, str] | None:
        """What its `predecessor` or `successor` is: "road" or "junction", and the id."""
        link = self.element.find(f"link/{name}")
        if link is None:
            return None
        return "junction" if word(link, "elementType") == "junction" else "road", link.get("elementId", "").strip()

    @cached_property
    def sections(self) -> list[Element]:
        left_hand.refuse_marks(self.where, self.element)
        if word(self.element, "rule") not in ("", "rht"):
            raise BadInput(f"{self.where}: its rule must be RHT or LHT, and is {self.element.get('rule')!r}")
        sections = self._in_order(self.element.findall("lanes/laneSection"), "s")
        if not sections:
            raise BadInput(f"{self.where}: it has no <laneSection>")
        if any(word(section, "singleSide") in ("true", "1") for section in sections):
            raise BadInput(f"{self.where}: a <laneSection> is for a single side. Give each the lanes of both sides")
        return sections

    @cached_property
    def lanes(self) -> list[dict[int, Element]]:
        """The lanes of each section by id, without the centre lane."""
        return [self._lanes_by_id(section) for section in self.sections]

    def _lanes_by_id(self, section: Element) -> dict[int, Element]:
        lanes: dict[int, Element] = {}
        for side, sign in ("left", 1), ("right", -1):
            for lane in section.findall(f"{side}/lane"):
                id = int(self.number(lane, "id"))
                if lanes.setdefault(id, lane) is not lane:
                    raise BadInput(f"{self.where}: two lanes of one section have the id {id}")
                if id * sign < 0:
                    raise BadInput(f"{self.where}: lane {id} is under <{side}>, but its sign puts it on the other side")
                if word(lane, "type") in DRIVABLE:
                    left_hand.refuse_reversed_lane(self.where, id, lane)
        return lanes

    def drivable(self, section: int) -> list[int]:
        return [id for id, lane in self.lanes[section].items() if word(lane, "type") in DRIVABLE]

    def linked_lanes(self, section: int, lane: int, link: str) -> list[int]:
        """The ids that a lane names as its `predecessor` or `successor`."""
        return [int(self.number(other, "id")) for other in self.lanes[section][lane].findall(f"link/{link}")]

    def strip(self, section: int, lane: int) -> Strip:
        ends = [self.number(each, "s") for each in self.sections] + [self.number(self.element, "length")]
        start, end = ends[section : section + 2]
        if not -ROUNDING <= end - start <= LONGEST:
            raise BadInput(f"{self.where}: a lane section is {end - start:g} m long; the limit is 0 to {LONGEST:g} m")
        s = np.linspace(start, end, max(2, math.ceil((end - start) / SPACING) + 1))
        side = 1 if lane > 0 else -1
        inner = outer = self._cubics(self.element.findall("lanes/laneOffset"), "s", s)
        for id in sorted((id for id in self.lanes[section] if 0 < id * side <= lane * side), key=abs):
            inner, element = outer, self.lanes[section][id]
            if widths := element.findall("width"):
                outer = inner + side * self._cubics(widths, "sOffset", s - start)
            elif borders := element.findall("border"):
                outer = self._cubics(borders, "sOffset", s - start)
            elif id == lane:
                raise BadInput(f"{self.where}: lane {id} has no <width> and no <border>")
        if (narrowest := (side * (outer - inner)).min()) < -WIDEST_GAP:
            raise BadInput(f"{self.where}: the <width> or <border> of lane {lane} makes it {narrowest:.1f} m wide")
        point, heading = self.reference(s)
        jumps = np.hypot(*np.diff(point, axis=0).T) - np.diff(s)
        if jumps.max() > WIDEST_GAP:
            raise BadInput(f"{self.where}: its <planView> jumps by {jumps.max():.1f} m at s = {s[jumps.argmax()]:.1f}")
        normal = np.column_stack([-np.sin(heading), np.cos(heading)])
        left, right = (point + offset[:, None] * normal for offset in (inner, outer))
        if lane < 0:
            return Strip(left, right, heading, s)
        return Strip(left[::-1], right[::-1], heading[::-1] + np.pi, s[::-1])

    def reference(self, s: Floats) -> tuple[Floats, Floats]:
        """Points (n, 2) and headings (n,) of the reference line."""
        starts, pieces = self._plan
        point, heading = np.empty(len(s), complex), np.empty(len(s))
        index = _piece_at(starts, s)
        for i in set(index.tolist()):
            origin, direction, curve = pieces[i]
            u, v, turn = curve(s[index == i] - starts[i])
            point[index == i] = origin + (u + 1j * v) * np.exp(1j * direction)
            heading[index == i] = direction + turn
        return np.column_stack([point.real, point.imag]), heading

    @cached_property
    def _plan(self) -> tuple[list[float], list[tuple[complex, float, curves.Curve]]]:
        elements = self._in_order(self.element.findall("planView/geometry"), "s")
        elements = [each for each in elements if self.number(each, "length") > 0]
        if not elements:
            raise BadInput(f"{self.where}: its <planView> has no <geometry> of any length")
        pieces = [
            (complex(self.number(each, "x"), self.number(each, "y")), self.number(each, "hdg"), self._curve(each))
            for each in elements
        ]
        return [self.number(each, "s") for each in elements], pieces

    def _curve(self, geometry: Element) -> curves.Curve:
        length = self.number(geometry, "length")
        for shape in geometry:
            match shape.tag:
                case "line":
                    return curves.arc(0)
                case "arc":
                    return curves.arc(self.number(shape, "curvature"))
                case "spiral":
                    return curves.spiral(self.number(shape, "curvStart"), self.number(shape, "curvEnd"), length)
                case "poly3":
                    return curves.poly3(self._cubic(shape), length)
                case "paramPoly3":
                    end = length if word(shape, "pRange") == "arclength" else 1.0
                    return curves.param_poly3(self._cubic(shape, "U"), self._cubic(shape, "V"), end, length)
        raise BadInput(f"{self.where}: a <geometry> holds none of line, arc, spiral, poly3 and paramPoly3")

    def _cubic(self, element: Element, suffix: str = "") -> Polynomial:
        return Polynomial([self.number(element, name + suffix) for name in "abcd"])

    def _cubics(self, records: list[Element], start: str, s: Floats) -> Floats:
        """A piecewise cubic at `s`; zero before its first record."""
        rows = [[self.number(each, name) for name in (start, *"abcd")] for each in self._in_order(records, start)]
        if not rows:
            return np.zeros(len(s))
        origin, a, b, c, d = np.array(rows)[_piece_at([row[0] for row in rows], s)].T
        ds = s - origin
        return np.where(ds > -ROUNDING, a + ds * (b + ds * (c + ds * d)), 0.0)

    def _in_order(self, elements: list[Element], start: str) -> list[Element]:
        return sorted(elements, key=lambda each: self.number(each, start))


def _piece_at(starts: Sequence[float], s: Floats) -> np.ndarray:
    """The first and last samples look a little inwards: a record that starts at the very end is the next section's."""
    inside = np.clip(s, s[0] + 1e-6, s[-1] - 1e-6)
    return np.maximum(np.searchsorted(starts, inside, side="right") - 1, 0)
