"""Adds cars to a case. The search is sound, since the checker has the last word, but it is not complete."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from closecall.errors import BadInput
from closecall.intersection.case import Car, Case, Reference
from closecall.intersection.check.proof import Checker, Proof
from closecall.intersection.generate.facts import Facts, Pace
from closecall.intersection.generate.problem import Problem
from closecall.intersection.generate.profile import plan_speeds
from closecall.intersection.generate.request import Request, pose_problem
from closecall.intersection.generate.schedule import priority_is_possible, timetables
from closecall.intersection.generate.sweep import Geometry
from closecall.intersection.roads.junction import Junction

PACES = Pace(3, 4, smoothness=10), Pace(3.9, 7.5, smoothness=0.5), Pace(2, 3, smoothness=0.5)
ORDERINGS = 3  # tried for each vehicle before backing up
BACKUPS = 12  # in one round, before the next starts afresh
ROUNDS_IN_ORDER = 2  # that plan the cars first and the witnesses last
ROUNDS_WITH_WISHES = 2 * len(PACES)


class Found(NamedTuple):
    case: Case
    proof: Proof
    solver_seconds: float  # CPU time of ordering and planning, without sweeps and the check


@dataclass
class _Round:
    order: list[str]
    pace: Pace
    shuffle: int | None  # a seed for orderings at random
    deadline: float
    backups: int = 0
    ordered: bool = False  # whether any ordering turned up at all


class Generator:
    """Extends cases of one frame, and keeps the geometry between steps."""

    def __init__(self, junction: Junction, case: Case) -> None:
        self.junction, self.frame = junction, case.frame
        self.geometry, self._checker = Geometry(case.frame), Checker(junction)

    def extend(
        self, parent: Case, request: Request, *, seed: int, deadline: float, rounds: int | None = None
    ) -> Found | None:
        """A strictly harder case that the checker has accepted, or None if none turns up.

        `deadline` is on `time.monotonic`. The first rounds are the likeliest to succeed and give the most natural
        motions; later ones leave more to chance.
        """
        problem = pose_problem(self.geometry, parent, request)
        chance, spent = random.Random(seed), 0.0
        hopeless: set[Pace] = set()
        for number in count() if rounds is None else range(rounds):
            if time.monotonic() > deadline or len(hopeless) == len(PACES):
                break
            names = problem.unsettled
            order = names if number < ROUNDS_IN_ORDER else chance.sample(names, len(names))
            shuffle = None if number < ROUNDS_WITH_WISHES else chance.randrange(2**31)
            attempt = _Round(order, PACES[number % len(PACES)], shuffle, deadline)
            began = time.process_time()
            for solution in _settle(problem, attempt):
                spent += time.process_time() - began
                case = _case(parent, request, solution)
                proof = self._checker.prove(case, parent if parent.step else None)
                if proof.accepted:
                    return Found(case, proof, spent)
                began = time.process_time()
            spent += time.process_time() - began
            if not attempt.ordered:
                hopeless.add(attempt.pace)
        if hopeless and not priority_is_possible(Facts(problem, PACES[0])):
            raise BadInput(
                f"no rule of {self.frame.rules} could give an added car priority over the ego. "
                f"Add one from another road whose route meets {self.frame.ego.route}, and which has right of way"
            )
        return None


def _settle(problem: Problem, attempt: _Round) -> Iterator[Problem]:
    """Plans one vehicle, fixes its real times, and orders the rest again."""
    name = next((name for name in attempt.order if name in problem.unsettled), None)
    if name is None:
        yield problem
        return
    tried = []
    for timetable in timetables(Facts(problem, attempt.pace), name, count=ORDERINGS, shuffle=attempt.shuffle):
        attempt.ordered = True
        if timetable not in tried:
            tried.append(timetable)
            limit = problem.movers[name].vehicle.speed_limit
            if speeds := plan_speeds(timetable, limit, problem.frame.horizon, attempt.pace.smoothness):
                yield from _settle(problem.settle(name, speeds), attempt)
            attempt.backups += 1
        if attempt.backups > BACKUPS or time.monotonic() > attempt.deadline:
            return


def _case(parent: Case, request: Request, solution: Problem) -> Case:
    *added, passing, separating = [
        mover.motion.speeds.tolist() for mover in list(solution.movers.values())[len(parent.cars) :] if mover.motion
    ]
    cars = [
        Car(**dict(vehicle), exempt=list(exempt), speeds=speeds)
        for (vehicle, exempt), speeds in zip(request.additions, added, strict=True)
    ]
    return Case(
        step=parent.step + 1,
        parent=Reference(file="", sha256=parent.digest()) if parent.step else None,
        frame=parent.frame,
        cars=[*parent.cars, *cars],
        constraints=request.constraints,
        passing=passing,
        separating=separating,
        lanes=parent.lanes,
    )
