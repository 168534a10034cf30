"""The verdict on a run, by the checker, from the ego's state at every tick."""

import math
from typing import get_args

from closecall.errors import RunError
from closecall.intersection.case import Case, Rule
from closecall.intersection.check import verdict
from closecall.intersection.check.events import Survey, clearance
from closecall.intersection.drive.observed import is_astray, observed_trips
from closecall.intersection.drive.view import Site
from closecall.intersection.motion import Trip, car_trips, ego_trip
from closecall.scene.actors import EGO, VX, VY, Actor
from closecall.scene.base import Detections, Frame
from closecall.scene.clock import TICK

BREACHES = {rule: rule.lower() for rule in ("CONTACT", "GOAL", "LIMITS", *get_args(Rule))}
VALUES = ("clearance", "margin", "exit_time", *BREACHES.values())
CLEAR = 50.0  # m; the clearance when no car comes nearer


class Referee:
    """`margin` is the clearance on a pass, and otherwise minus the number of findings."""

    reason = ""

    def __init__(self, case: Case, *, steers_itself: bool) -> None:
        self._case = case
        self._way = Site(case).ego if steers_itself else None  # an ego that does not steer is on its path
        self._ego: list[Actor] = []

    def observe(self, frame: Frame, detections: Detections | None) -> None:
        if frame.tick == 0:
            self._start = frame.actors
        self._ego.append(frame.actors[EGO])

    def values(self) -> dict[str, float]:
        survey, (ego, cars) = Survey(self._case.frame), self._trips()
        findings = verdict.judge(survey, ego, cars)
        if self._way and is_astray(self._way, self._ego[-1]):
            # The other findings depend on the route, and it was not the case that it drove.
            findings = [finding for finding in findings if finding.rule in ("CONTACT", "LIMITS", "STOP")]
            if not findings:
                raise RunError(f"the ego left its route, {ego.vehicle.route}, so it did not drive the case")
        self.reason = "; ".join(map(str, findings))
        broken = {finding.rule for finding in findings}
        nearest = 0.0 if "CONTACT" in broken else min([CLEAR, *(clearance(ego, car) for car in cars)])
        left = survey.time(ego, "exit").high
        return {
            "clearance": nearest,
            "margin": -len(findings) or nearest,
            "exit_time": left if left < math.inf else math.nan,
            **{name: float(rule in broken) for rule, name in BREACHES.items()},
        }

    def _trips(self) -> tuple[Trip, list[Trip]]:
        if self._way:
            return observed_trips(self._case, self._way, self._start, self._ego)
        speeds = [math.hypot(state[VX], state[VY]) for state in self._ego]
        return ego_trip(self._case, speeds, TICK), car_trips(self._case)
