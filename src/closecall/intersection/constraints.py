"""The sentences with which a user steers the generator. They are never part of a verdict on the ego."""

import re
from typing import NamedTuple

from closecall.errors import BadInput
from closecall.intersection.case import Frame, Vehicle

_EVENT = r"(arrive|stop|enter|exit|on|off)\s*\(\s*(\w+)\s*(?:,\s*([^()]*?)\s*)?\)"
_TIMING = re.compile(rf"{_EVENT}\s+(before|simultaneous)(?:\s+with)?\s+{_EVENT}", re.IGNORECASE)
_QUEUE = re.compile(r"queue\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)", re.IGNORECASE)


class Event(NamedTuple):
    kind: str  # arrive, stop, enter, exit, on or off
    vehicle: str
    route: str = ""  # of the connector, for on and off

    def __str__(self) -> str:
        return f"{self.kind}({self.vehicle}, {self.route})" if self.route else f"{self.kind}({self.vehicle})"


class Timing(NamedTuple):
    first: Event
    relation: str  # before or simultaneous
    second: Event


class Queue(NamedTuple):
    """The leader arrives first, and is off each connector that both touch before the follower is on it."""

    leader: str
    follower: str


def parse_constraint(text: str, frame: Frame, cars: list[Vehicle]) -> Timing | Queue:
    routes = {vehicle.name: vehicle.route for vehicle in (frame.ego, *cars)}

    def known(name: str) -> str:
        if name not in routes:
            raise BadInput(f"constraint '{text}': there is no vehicle {name}, only {', '.join(routes)}")
        return name

    def event(kind: str, vehicle: str, place: str | None) -> Event:
        kind, place = kind.lower(), " ".join((place or "").split())
        if (kind in ("on", "off")) != bool(place):
            raise BadInput(f"constraint '{text}': on and off take a vehicle and a connector, other events a vehicle")
        route = routes.get(place, place)
        if route and all(route != connector.route for connector in frame.connectors):
            raise BadInput(f"constraint '{text}': {place} is no vehicle, and no route of junction {frame.junction}")
        return Event(kind, known(vehicle), route)

    if queue := _QUEUE.fullmatch(text.strip()):
        return Queue(known(queue[1]), known(queue[2]))
    if timing := _TIMING.fullmatch(text.strip()):
        return Timing(event(*timing.group(1, 2, 3)), timing[4].lower(), event(*timing.group(5, 6, 7)))
    raise BadInput(
        f"constraint '{text}' is none of: 'EVENT before EVENT', 'EVENT simultaneous with EVENT', 'queue(CAR, CAR)'. "
        "An EVENT is arrive(CAR), stop(CAR), enter(CAR), exit(CAR), on(CAR, CONNECTOR) or off(CAR, CONNECTOR)"
    )
