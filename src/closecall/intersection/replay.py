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
    passing, separating = [
        Trip(Body(case.frame.ego.model_copy(update={"name": name})), Motion(speeds))
        for name, speeds in (("passing", case.passing), ("separating", case.separating))
    ]
    events, findings = [], []
    for car in cars:
        others = [other for other in (*cars, passing) if other is not car]
        events += _timeline(survey, car, others, every_connector)
        findings += verdict.stop_sign(survey, car)
        findings += [finding for other in others for finding in verdict.right_of_way(survey, car, other)]
    for witness in (passing, separating):
        events += _timeline(survey, witness, cars, every_connector)
        findings += verdict.judge(survey, witness, cars)
    return Replay(sorted(events, key=lambda each: each[0]), sorted(findings, key=lambda finding: finding.time))


def _timeline(survey: Survey, trip: Trip, others: list[Trip], every_connector: bool) -> list[tuple[float, Event]]:
    name, own = trip.vehicle.name, trip.vehicle.route
    routes = [connector.route for connector in survey.frame.connectors]
    if not every_connector:
        used = {other.vehicle.route for other in others} - {own}
        routes = [route for route in routes if route in used and survey.overlap(route, own)]
    events = [Event(kind, name) for kind in ("arrive", "stop", "enter")]
    events += [Event(kind, name, route) for kind in ("on", "off") for route in routes] + [Event("exit", name)]
    timed = [(survey.time(trip, event.kind, event.route).high, event) for event in events]
    return [each for each in timed if each[0] < math.inf]
