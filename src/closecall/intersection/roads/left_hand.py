"""The signs that a map is made for left-hand traffic, which the rules of the road do not cover.

OpenDRIVE has had the `rule` attribute only since version 1.5, so producers have ways of their own to say it.
"""

import cmath
import math
import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from closecall.errors import BadInput

Pose = tuple[complex, float]  # a point, and the heading of its traffic in radians

ONCOMING = math.radians(45)  # by which an exit may miss the opposite of an approach's heading, and be of the same arm
# These match a name and its value, joined by "=", in lower case and with nothing but letters and digits.
LEFT_HAND_MARK = re.compile(
    r"(?!name=).*=(lht|lefthand(ed)?(traffic|driving))"
    r"|.*(rule|driv|traffic|direction).*=left(hand(ed)?|side)?"
    r"|(is)?(lht|lefthand(ed)?(traffic|driving)|lefthand|driveonleft)=(true|yes|1|)"
)


def keeps_left(where: str, evidence: str) -> BadInput:
    """The error for a place with left-hand traffic."""
    return BadInput(f"{where}: traffic keeps left here ({evidence}), and the rules do not cover left-hand traffic")


def refuse_marks(where: str, element: Element) -> None:
    """Reads the attributes of a road or of the whole map, and all that is in its header and its user data."""
    notes = [each for tag in ("header", "userData") for part in element.findall(tag) for each in part.iter()]
    for each in (element, *notes):
        for name, value in _statements(each):
            if LEFT_HAND_MARK.fullmatch("=".join(re.sub(r"[\W_]", "", text.lower()) for text in (name, value))):
                raise keeps_left(where, f"<{each.tag}> says {name} {value}".strip())


def _statements(element: Element) -> Iterator[tuple[str, str]]:
    """Names with their values: as attributes, as a tag with its text, or as the `code` and `value` of user data."""
    text = element.get("value", element.text or "").strip()
    yield element.get("code", element.tag), text
    yield from ((name, value) for name, value in element.attrib.items() if name != "code")


def refuse_reversed_lane(where: str, id: int, lane: Element) -> None:
    """OpenDRIVE 1.8 reverses a lane with `direction`, and RoadRunner with `travelDir` in the lane's user data."""
    marks = [("direction", lane.get("direction", ""))]
    marks += [("travelDir", each.get("travelDir", "")) for each in lane.iterfind("userData/vectorLane")]
    for name, value in marks:
        evidence = f"lane {id} has {name} {value}"
        if value.strip().lower() in ("reversed", "backward" if id < 0 else "forward"):
            raise keeps_left(where, evidence)
        if value.strip().lower() in ("both", "bidirectional"):
            raise BadInput(f"{where}: {evidence}, and the rules do not cover a lane that is driven both ways")


def oncoming_side(approach: Pose, exits: Iterable[Pose]) -> int:
    """1 if traffic that leaves by the approach's arm passes on its left, -1 if only on its right, 0 if none does."""
    point, heading = approach
    to_the_left = [
        ((start - point) * cmath.exp(-1j * heading)).imag
        for start, direction in exits
        if -math.cos(direction - heading) > math.cos(ONCOMING)
    ]
    return 0 if not to_the_left else 1 if max(to_the_left) > 0 else -1
