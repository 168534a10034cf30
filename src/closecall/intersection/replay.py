"""What happens in a case, as the checker finds it from the motions."""

import math
from typing import NamedTuple

from closecall.intersection.case import Case
from closecall.intersection.check import verdict
from closecall.intersection.check.events import Survey
from closecall.intersection.constraints import Event
from closecall.intersection.motion import Body, Motion, Trip, car_trips


class Replay(NamedTuple):
    events: list[tuple[float, Event]]  # in order of time
    findings: list[verdict.Finding]


def replay(case: Case, *, every_connector: bool = False) -> Replay:
    """The witnesses go by `passing` and `separating`. Unless asked, `on` and `off` are only for connectors in use."""
    survey, cars = Survey(case.frame), car_trips(case)
    witnesses = [
        Trip(Body(case.frame.ego.model_copy(update={"name": name})), Motion(speeds))
        for name, speeds in (("passing", case.passing), ("separating", case.separating))
    ]
    events, findings = [], []
    for trip in (*cars, *witnesses):
        others = [other for other in (*cars, *(witnesses[:1] if trip in cars else [])) if other is not trip]
        routes = [connector.route for connector in case.frame.connectors]
        if not every_connector:
            own, used = trip.vehicle.route, {other.vehicle.route for other in others}
            routes = [route for route in routes if route in used - {own} and survey.overlap(route, own)]
        events += timeline(survey, trip, routes)
        if trip in cars:
            findings += verdict.stop_sign(survey, trip)
            findings += [finding for other in others for finding in verdict.right_of_way(survey, trip, other)]
        else:
            findings += verdict.judge(survey, trip, cars)
    return Replay(sorted(events, key=lambda each: each[0]), sorted(findings, key=lambda finding: finding.time))


def timeline(survey: Survey, trip: Trip, routes: list[str]) -> list[tuple[float, Event]]:
    """One vehicle's events, with `on` and `off` for the connectors of `routes`."""
    name = trip.vehicle.name
    events = [Event(kind, name) for kind in ("arrive", "stop", "enter")]
    events += [Event(kind, name, route) for kind in ("on", "off") for route in routes] + [Event("exit", name)]
    timed = [(survey.time(trip, event.kind, event.route).high, event) for event in events]
    return [each for each in timed if each[0] < math.inf]
