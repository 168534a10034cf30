"""Right of way between two vehicles. This is the second statement of the rules; the generator's is in rules/*.lp."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from closecall.intersection.case import Connector, Frame, Kind, Rule
from closecall.intersection.check.intervals import Bracket, Truth, before, simultaneous

IN_FORCE: dict[Kind, tuple[Rule, ...]] = {
    "all_way_stop": ("INSIDE", "RIGHT", "LEFT"),
    "open_four_way": ("INSIDE", "RIGHT", "LEFT"),
    "t_junction": ("LEFT", "TURNER", "MINOR", "COMMITTED"),
    "y_junction": ("INSIDE", "RIGHT"),
}


class Party(NamedTuple):
    """A vehicle as the rules see it. Its `on` and `off` are for the other party's connector."""

    connector: Connector
    time: Callable[[str], Bracket]


class Breach(NamedTuple):
    rule: Rule
    truth: Truth
    events: tuple[str, str]  # the victim's and the offender's that gave the priority


def side(a: Connector, b: Connector) -> str:
    """Where b comes from, as a sees it."""
    angle = round(b.heading - a.heading, 3) % 360
    if angle <= 30 or angle >= 330:
        return "alongside"
    return "right" if angle <= 150 else "opposite" if angle < 210 else "left"


def on_through_road(frame: Frame, connector: Connector) -> bool:
    return any(other.turn == "straight" and other.arm == connector.arm for other in frame.connectors)


def breaches(frame: Frame, a: Party, b: Party) -> Iterator[Breach]:
    """The rules by which a violates b's right of way, or may do so, given that their routes conflict."""
    where = side(a.connector, b.connector)
    a_through, b_through = (on_through_road(frame, party.connector) for party in (a, b))
    table: dict[Rule, tuple[bool, str, Callable[[Bracket, Bracket], Truth], str]] = {
        "INSIDE": (where in ("left", "right"), "enter", before, "enter"),
        "RIGHT": (where == "right", "enter", simultaneous, "enter"),
        "LEFT": (where == "opposite" and a.connector.turn == "left", "arrive", before, "on"),
        "TURNER": (where == "opposite" and b.connector.turn == "left", "on", before, "arrive"),
        "MINOR": (b_through and not a_through, "arrive", before, "enter"),
        "COMMITTED": (a_through and not b_through, "enter", before, "arrive"),
    }
    for rule in IN_FORCE[frame.rules]:
        applies, of_b, compare, of_a = table[rule]
        if applies and (priority := compare(b.time(of_b), a.time(of_a))):
            cuts_off = before(a.time("on"), b.time("off"))
            if cuts_off:
                yield Breach(rule, min(priority, cuts_off), (of_b, of_a))
