"""Whether a behaviour passes a case.

The verdict is `own` and, for each car, `pair`. Neither can see any other car, so a further car can only add findings.
That form is what makes an extension's solutions a subset of its parent's: never hand either more than it has now.
"""

import math
from typing import NamedTuple

import numpy as np

from closecall.intersection.case import HARDEST_ACCELERATION, HARDEST_BRAKING
from closecall.intersection.check.events import Survey, contact
from closecall.intersection.check.intervals import Bracket, Truth
from closecall.intersection.check.rules import Party, breaches
from closecall.intersection.motion import Trip

TOLERANCE = 1e-6  # m/s and m/s² beyond a limit, for rounding


class Finding(NamedTuple):
    """One reason not to pass. An undecided one lies too near a threshold to prove, and does not pass either."""

    rule: str  # a traffic rule, or LIMITS, GOAL or CONTACT
    offender: str
    victim: str | None
    time: float
    detail: str
    decided: bool = True

    def __str__(self) -> str:
        return f"{self.rule}{'' if self.decided else ' (undecided)'}: {self.detail}"


def judge(survey: Survey, ego: Trip, cars: list[Trip]) -> list[Finding]:
    """Everything that keeps a behaviour from passing, earliest first."""
    findings = own(survey, ego) + [finding for car in cars for finding in pair(survey, ego, car)]
    return sorted(findings, key=lambda finding: finding.time)


def own(survey: Survey, ego: Trip) -> list[Finding]:
    """What the ego owes on an empty road: its limits, the stop sign, and getting through in time."""
    findings = limits(ego) + stop_sign(survey, ego)
    name, horizon = ego.vehicle.name, survey.frame.horizon
    left = survey.time(ego, "exit")
    if left.high > horizon:
        detail = f"{name} is not through the junction by {horizon:g} s"
        findings.append(Finding("GOAL", name, None, horizon, detail, left.low > horizon))
    return findings


def pair(survey: Survey, ego: Trip, car: Trip) -> list[Finding]:
    """What it owes one car."""
    return right_of_way(survey, ego, car) + collision(ego, car)


def limits(trip: Trip) -> list[Finding]:
    """Speed is linear on each piece, so the pieces' ends bound it at every instant."""
    name, motion, limit = trip.vehicle.name, trip.motion, trip.vehicle.speed_limit
    bounds = [
        ("starts at", motion.speeds[:1], 0, 0, "m/s"),
        ("drives at", motion.speeds, 0, limit, "m/s"),
        ("accelerates at", motion.accelerations, HARDEST_BRAKING, HARDEST_ACCELERATION, "m/s²"),
    ]
    findings = []
    for verb, values, low, high, unit in bounds:
        for i in np.flatnonzero(~((values >= low - TOLERANCE) & (values <= high + TOLERANCE)))[:1]:
            time = float(motion.times[i])
            detail = f"{name} {verb} {values[i]:.6g} {unit} at {time:.2f} s; the limits are {low:g} and {high:g}"
            findings.append(Finding("LIMITS", name, None, time, detail))
    return findings


def stop_sign(survey: Survey, trip: Trip) -> list[Finding]:
    name = trip.vehicle.name
    if not survey.frame.has_stop_sign(trip.vehicle.route):
        return []
    enter = survey.time(trip, "enter")
    truth = min(enter.occurs, Truth(Truth.YES - survey.time(trip, "stop").occurs))
    detail = f"{name} enters at {_clock(enter)} without having stopped at the sign"
    return [Finding("STOP", name, None, enter.low, detail, truth == Truth.YES)] if truth else []


def right_of_way(survey: Survey, offender: Trip, victim: Trip) -> list[Finding]:
    if not survey.overlap(offender.vehicle.route, victim.vehicle.route):
        return []
    a, b = _party(survey, offender, victim), _party(survey, victim, offender)
    first, second = offender.vehicle.name, victim.vehicle.name
    findings = []
    for rule, truth, (of_b, of_a) in breaches(survey.frame, a, b):
        conflict = min(
            survey.distance(offender.body, "on", victim.vehicle.route).occurs,
            survey.distance(victim.body, "on", offender.vehicle.route).occurs,
        )
        detail = (
            f"{first} cuts off {second}: it is on {second}'s connector at {_clock(a.time('on'))}, and {second} is off "
            f"{first}'s at {_clock(b.time('off'))}. {second} has priority by {of_b}({second}) at "
            f"{_clock(b.time(of_b))} and {of_a}({first}) at {_clock(a.time(of_a))}"
        )
        if conflict:
            findings.append(Finding(rule, first, second, a.time("on").low, detail, min(truth, conflict) == Truth.YES))
    return findings


def collision(first: Trip, second: Trip) -> list[Finding]:
    touch = contact(first, second)
    a, b = first.vehicle.name, second.vehicle.name
    detail = f"{a} touches {b} at {_clock(touch)}"
    return [Finding("CONTACT", a, b, touch.low, detail, touch.occurs == Truth.YES)] if touch.occurs else []


def _party(survey: Survey, trip: Trip, other: Trip) -> Party:
    def time(kind: str) -> Bracket:
        return survey.time(trip, kind, other.vehicle.route if kind in ("on", "off") else "")

    return Party(survey.frame.connector(trip.vehicle.route), time)


def _clock(time: Bracket) -> str:
    return f"{time.low:.2f} s" if time.low < math.inf else "no time within the horizon"
