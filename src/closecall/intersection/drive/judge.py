"""The verdict on a run, by the checker, from the ego's observed speeds."""

import math
from typing import get_args

import numpy as np

from closecall.intersection.case import Case, Rule
from closecall.intersection.check import verdict
from closecall.intersection.check.events import Survey, gaps, together_until
from closecall.intersection.motion import Body, Motion, Trip, car_trips
from closecall.scene.actors import EGO, VX, VY, Actor
from closecall.scene.base import Detections, Frame
from closecall.scene.clock import TICK

BREACHES = {rule: rule.lower() for rule in ("CONTACT", "GOAL", "LIMITS", *get_args(Rule))}
VALUES = ("clearance", "margin", "exit_time", *BREACHES.values())
CLEAR = 50.0  # m; the clearance when no car comes nearer


class Referee:
    """`margin` is the clearance on a pass, and otherwise minus the number of findings."""

    reason = ""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._ego: list[Actor] = []

    def observe(self, frame: Frame, detections: Detections | None) -> None:
        if frame.tick >= 0:
            self._ego.append(frame.actors[EGO])

    def values(self) -> dict[str, float]:
        survey, cars, ego = Survey(self._case.frame), car_trips(self._case), driven(self._case, self._ego)
        findings = verdict.judge(survey, ego, cars)
        self.reason = "; ".join(map(str, findings))
        broken = {finding.rule for finding in findings}
        nearest = [gaps(ego, car, np.arange(0, together_until(ego, car), TICK)).min(initial=CLEAR) for car in cars]
        clearance = 0.0 if "CONTACT" in broken else float(min(nearest, default=CLEAR))
        left = survey.time(ego, "exit").high
        return {
            "clearance": clearance,
            "margin": -len(findings) or clearance,
            "exit_time": left if left < math.inf else math.nan,
            **{name: float(rule in broken) for rule, name in BREACHES.items()},
        }


def driven(case: Case, states: list[Actor]) -> Trip:
    """The ego's trip, from its state at every tick. `animate` takes it as its driver."""
    observed = np.array(states)
    return Trip(Body(case.frame.ego), Motion(np.hypot(observed[:, VX], observed[:, VY]), TICK))
