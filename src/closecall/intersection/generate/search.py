"""Adds cars to a case. The search is sound, since the checker has the last word, but it is not complete."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, count
from typing import NamedTuple

from closecall.errors import BadInput
from closecall.intersection.case import EGO, MOST_CARS, Car, Case, Reference, Rule, Vehicle
from closecall.intersection.check.proof import Checker, Proof
from closecall.intersection.constraints import Event, Queue, Timing, parse_constraint
from closecall.intersection.generate.facts import Facts, Pace
from closecall.intersection.generate.problem import PASSING, SEPARATING, Mover, Problem
from closecall.intersection.generate.profile import plan_speeds
from closecall.intersection.generate.schedule import priority_is_possible, timetables
from closecall.intersection.generate.sweep import Geometry
from closecall.intersection.motion import Motion
from closecall.intersection.roads.junction import Junction

PACES = Pace(3, 4, smoothness=10), Pace(3.9, 7.5, smoothness=0.5), Pace(2, 3, smoothness=0.5)
ORDERINGS = 3  # tried for each vehicle before backing up
BACKUPS = 12  # in one round, before the next starts afresh


class Addition(NamedTuple):
    vehicle: Vehicle
    exempt: tuple[Rule, ...] = ()


class Found(NamedTuple):
    case: Case
    proof: Proof
    solver_seconds: float  # CPU time of ordering and planning, without sweeps and the check


@dataclass
class _Round:
    order: list[str]
    pace: Pace
    shuffle: int | None
    deadline: float
    backups: int = 0
    ordered: bool = False  # whether any ordering turned up at all


class Generator:
    """Extends cases of one frame, and keeps the geometry between steps."""

    def __init__(self, junction: Junction, case: Case) -> None:
        self.junction, self.frame = junction, case.frame
        self.geometry, self._checker = Geometry(case.frame), Checker(junction)

    def extend(
        self,
        parent: Case,
        additions: list[Addition],
        constraints: list[str],
        *,
        seed: int,
        deadline: float,
        rounds: int | None = None,
        outlaw: list[float] | None = None,
        patient: bool = False,
    ) -> Found | None:
        """A strictly harder case that the checker has accepted, or None if none turns up.

        `deadline` is on `time.monotonic`. `outlaw` fixes the separating witness to speeds that pass the parent.
        Otherwise it is as quick as can be, or, if `patient`, as late.
        """
        problem = replace(self._problem(parent, additions, constraints, outlaw), patient=patient)
        chance, spent = random.Random(seed), 0.0
        hopeless: set[Pace] = set()
        for number in count() if rounds is None else range(rounds):
            if time.monotonic() > deadline or len(hopeless) == len(PACES):
                break
            order = problem.unsettled if number < 2 else chance.sample(problem.unsettled, len(problem.unsettled))
            attempt = _Round(order, PACES[number % 3], None if number < 6 else chance.randrange(2**31), deadline)
            began = time.process_time()
            for solution in _settle(problem, attempt):
                spent += time.process_time() - began
                case = _case(parent, additions, constraints, solution)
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

    def _problem(
        self, parent: Case, additions: list[Addition], constraints: list[str], outlaw: list[float] | None
    ) -> Problem:
        frame, cars = self.frame, [*parent.cars, *(addition.vehicle for addition in additions)]
        terms = {car.name: f"car({index})" for index, car in enumerate(cars)} | {EGO: PASSING}
        if len(terms) <= len(cars):
            names = [EGO, *(car.name for car in cars)]
            raise BadInput(f"the name {max(names, key=names.count)} is taken; every vehicle needs its own")
        if len(cars) > MOST_CARS:
            raise BadInput(f"a case may have at most {MOST_CARS} cars, and this would have {len(cars)}")
        timings = [each for text in constraints for each in self._timings(text, cars, parent)]
        asked_to_stop = {e.vehicle for each in timings for e in (each.first, each.second) if e.kind == "stop"}

        def mover(name: str, vehicle: Vehicle, exempt: tuple[Rule, ...] = (), old: list[float] | None = None) -> Mover:
            signed = frame.connector(vehicle.route).approach in frame.stop_signs and "STOP" not in exempt
            timed = vehicle.name in asked_to_stop and name != SEPARATING
            motion = None if old is None else Motion(old)
            return Mover(
                name, vehicle, self.geometry.sweep(vehicle), signed or timed, exempt, old is not None, motion, timed
            )

        movers = [mover(terms[car.name], car, tuple(car.exempt), car.speeds) for car in parent.cars]
        movers += [mover(terms[vehicle.name], vehicle, exempt) for vehicle, exempt in additions]
        movers.append(mover(PASSING, frame.ego))
        self._refuse_the_unworkable(movers)
        movers.append(mover(SEPARATING, frame.ego, old=outlaw))

        def renamed(event: Event) -> Event:
            return event._replace(vehicle=terms[event.vehicle])

        timings = [Timing(renamed(first), relation, renamed(second)) for first, relation, second in timings]
        return Problem(frame, self.geometry, {each.name: each for each in movers}, timings)

    def _timings(self, text: str, cars: list[Vehicle], parent: Case) -> list[Timing]:
        sweeps = {vehicle.name: self.geometry.sweep(vehicle) for vehicle in (self.frame.ego, *cars)}
        constraint = parse_constraint(text, self.frame, cars)
        if isinstance(constraint, Queue):
            leader, follower = constraint
            shared = [route for route in sweeps[leader].on if route in sweeps[follower].on]
            timings = [Timing(Event("arrive", leader), "before", Event("arrive", follower))]
            timings += [Timing(Event("off", leader, each), "before", Event("on", follower, each)) for each in shared]
        else:
            timings = [constraint]
        events = timings[0].first, timings[0].second
        if {event.vehicle for event in events} <= {car.name for car in parent.cars}:
            raise BadInput(f"constraint '{text}' concerns only cars of the earlier case, whose motions cannot change")
        for event in events:
            if event.route and event.route not in sweeps[event.vehicle].on:
                raise BadInput(f"constraint '{text}': {event.vehicle} never touches the connector {event.route}")
        return timings

    def _refuse_the_unworkable(self, movers: list[Mover]) -> None:
        """Mistakes that would otherwise end in "none found", with no hint of the cause."""
        *cars, ego = movers
        added = [car for car in cars if not car.old]
        for mover in (*added, ego):
            if mover.sweep.exit / mover.vehicle.speed_limit > self.frame.horizon:
                raise BadInput(
                    f"{mover.vehicle.name} cannot cover the {mover.sweep.exit:.0f} m through the junction at "
                    f"{mover.vehicle.speed_limit:g} m/s within the horizon of {self.frame.horizon:g} s"
                )
        for a, b in combinations(movers, 2):
            stairs = [] if a.old and b.old else [self.geometry.staircase(x.sweep, y.sweep) for x, y in ((a, b), (b, a))]
            if stairs and all(each and each[0][1] == 0 for each in stairs):
                raise BadInput(f"{a.vehicle.name} and {b.vehicle.name} start too close: leave 1.5 m between them")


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


def _case(parent: Case, additions: list[Addition], constraints: list[str], solution: Problem) -> Case:
    *added, passing, separating = [
        mover.motion.speeds.tolist() for mover in list(solution.movers.values())[len(parent.cars) :] if mover.motion
    ]
    cars = [
        Car(**dict(vehicle), exempt=list(exempt), speeds=speeds)
        for (vehicle, exempt), speeds in zip(additions, added, strict=True)
    ]
    return Case(
        step=parent.step + 1,
        parent=Reference(file="", sha256=parent.digest()) if parent.step else None,
        frame=parent.frame,
        cars=[*parent.cars, *cars],
        constraints=constraints,
        passing=passing,
        separating=separating,
        lanes=parent.lanes,
    )
