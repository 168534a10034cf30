"""The proof that a case is solvable and strictly harder than its parent."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from closecall.intersection.case import Car, Case, Connector, Frame, Vehicle
from closecall.intersection.check import verdict
from closecall.intersection.check.events import Survey
from closecall.intersection.check.intervals import Truth, before, simultaneous
from closecall.intersection.constraints import Event, Queue, Timing, parse_constraint
from closecall.intersection.motion import Trip, car_trips, ego_trip
from closecall.intersection.roads.junction import Junction

ON_THE_MAP = 0.002  # m and degrees by which stored geometry may differ from the map's, for rounding


@dataclass(frozen=True)
class Proof:
    objections: list[str]
    separation: list[verdict.Finding] = field(default_factory=list)  # what the separating witness does to added cars

    @property
    def accepted(self) -> bool:
        return not self.objections


class Checker:
    """Proves cases at one junction. What it has found of a frame, or of two cars, it keeps for the next step."""

    def __init__(self, junction: Junction) -> None:
        self._junction = junction
        self._survey: Survey | None = None
        self._between: dict[tuple[str, str], list[str]] = {}

    def prove(self, case: Case, parent: Case | None) -> Proof:
        """`parent` is None for a first case."""
        old = parent or case.emptied()
        stages = _lineage(case, parent), _extension(case, old), _geometry(case, self._junction), _limits(case)
        if objections := _first_objections(*stages):
            return Proof(objections)
        if self._survey is None or self._survey.frame != case.frame:
            self._survey, self._between = Survey(case.frame), {}
        survey, cars, passing = self._survey, car_trips(case), ego_trip(case, case.passing)
        objections = [*self._traffic(survey, case.cars, cars, passing), *_constraints(survey, case, [passing, *cars])]
        witnessed = _witnesses(survey, case, old)
        return Proof(objections + witnessed.objections, witnessed.separation)

    def _traffic(self, survey: Survey, cars: list[Car], trips: list[Trip], passing: Trip) -> Iterator[str]:
        """Cars never touch. They keep the rules, toward each other and the passing witness, unless declared exempt."""
        texts = [car.model_dump_json() for car in cars]
        for car, trip in zip(cars, trips, strict=True):
            yield from _unexcused(car, verdict.stop_sign(survey, trip) + verdict.right_of_way(survey, trip, passing))
        for i, j in combinations(range(len(cars)), 2):
            if (texts[i], texts[j]) not in self._between:
                self._between[texts[i], texts[j]] = [
                    *(f"cars collide: {each}" for each in verdict.collision(trips[i], trips[j])),
                    *_unexcused(cars[i], verdict.right_of_way(survey, trips[i], trips[j])),
                    *_unexcused(cars[j], verdict.right_of_way(survey, trips[j], trips[i])),
                ]
            yield from self._between[texts[i], texts[j]]


def prove_harder(survey: Survey, case: Case, easier: Case) -> Proof:
    """The part of the proof that needs no map. `easier` may be any earlier step, and `survey` is of its frame."""
    objections = _first_objections(_extension(case, easier), _limits(case))
    return Proof(objections) if objections else _witnesses(survey, case, easier)


def _first_objections(*stages: Iterator[str]) -> list[str]:
    """Those of the first stage that has any, so each stage may rely on those before it."""
    return next(filter(None, map(list, stages)), [])


def _lineage(case: Case, parent: Case | None) -> Iterator[str]:
    if case.step != (parent.step if parent else 0) + 1:
        yield f"it is step {case.step}, but its parent is " + (f"step {parent.step}" if parent else "missing")
    if (case.parent and case.parent.sha256) != (parent and parent.digest()):
        yield "its parent is not the case that it was made from"


def _extension(case: Case, old: Case) -> Iterator[str]:
    """The case is the old one with more cars, and nothing else has changed."""
    if case.frame.map.sha256 != old.frame.map.sha256:
        yield f"its map differs from that of step {old.step}"
    for name in Frame.model_fields:
        if name != "map" and getattr(case.frame, name) != getattr(old.frame, name):
            yield f"its {name} differs from that of step {old.step}"
    names = [vehicle.name for vehicle in (case.frame.ego, *case.cars)]
    if len(set(names)) < len(names):
        yield "two vehicles have one name"
    for car in old.cars:
        if car not in case.cars:
            yield f"{car.name} is not as it was in step {old.step}"
    if len(case.cars) - len(old.cars) < max(case.step - old.step, 1):
        yield f"it does not add a car for each step since step {old.step}"


def _witnesses(survey: Survey, case: Case, old: Case) -> Proof:
    passing, separating, cars = ego_trip(case, case.passing), ego_trip(case, case.separating), car_trips(case)
    kept = {car.name for car in old.cars}
    old_cars = [car for car in cars if car.vehicle.name in kept]
    added = [car for car in cars if car.vehicle.name not in kept]
    objections = [f"the passing witness fails: {each}" for each in verdict.judge(survey, passing, cars)]
    findings = verdict.judge(survey, separating, old_cars)
    objections += [f"the separating witness fails step {old.step}: {each}" for each in findings]
    separation = [each for car in added for each in verdict.right_of_way(survey, separating, car) if each.decided]
    if not separation:
        objections.append("the separating witness violates the right of way of no added car")
    return Proof(objections, separation)


def _geometry(case: Case, junction: Junction) -> Iterator[str]:
    frame = case.frame
    if (frame.map.sha256, frame.junction) != (junction.network.sha256, junction.id):
        yield f"{junction.network.file} is not the map that it was made on: the hashes differ"
        return
    if [each.route for each in frame.connectors] != [each.route for each in junction.connectors]:
        yield "its connectors are not the junction's"
        return
    for stored, real in zip(frame.connectors, junction.connectors, strict=True):
        if stored != real and not _nearly_the_same(stored, real):
            yield f"connector {stored.route} is not as on the map"
    if not set(frame.stop_signs) <= {connector.approach for connector in frame.connectors}:
        yield "a stop sign stands on no approach"
    for vehicle in (frame.ego, *case.cars):
        if not _on_its_route(vehicle, junction):
            yield f"{vehicle.name} does not follow {vehicle.route} from {vehicle.spawn:g} m before the junction"


def _nearly_the_same(stored: Connector, real: Connector) -> bool:
    """Each surface must cover the other. Comparing borders would let through the same corners, joined another way."""
    a, b = stored.polygon(), real.polygon()
    covered = a.buffer(ON_THE_MAP).covers(b) and b.buffer(ON_THE_MAP).covers(a)
    return covered and stored.turn == real.turn and abs(stored.heading - real.heading) <= ON_THE_MAP


def _on_its_route(vehicle: Vehicle, junction: Junction) -> bool:
    if vehicle.route not in junction.chains or junction.run_up(vehicle.route, vehicle.spawn) < vehicle.spawn:
        return False
    path = junction.path(vehicle.route, vehicle.spawn)
    return len(path) == len(vehicle.path) and bool(np.abs(np.subtract(path, vehicle.path)).max() <= ON_THE_MAP)


def _limits(case: Case) -> Iterator[str]:
    trips = {trip.vehicle.name: trip for trip in car_trips(case)}
    trips["the passing witness"] = ego_trip(case, case.passing)
    trips["the separating witness"] = ego_trip(case, case.separating)
    for name, trip in trips.items():
        if trip.motion.times[-1] != case.frame.horizon:
            yield f"the motion of {name} does not last as long as the horizon"
        yield from (f"{name} is no real motion: {each}" for each in verdict.limits(trip))


def _unexcused(car: Car, findings: list[verdict.Finding]) -> list[str]:
    return [
        f"a car breaks a rule from which it is not exempt: {each}" for each in findings if each.rule not in car.exempt
    ]


def _constraints(survey: Survey, case: Case, trips: list[Trip]) -> Iterator[str]:
    named = {trip.vehicle.name: trip for trip in trips}

    def holds(timing: Timing) -> bool:
        x, y = (survey.time(named[event.vehicle], event.kind, event.route) for event in (timing.first, timing.second))
        return (before if timing.relation == "before" else simultaneous)(x, y) == Truth.YES

    def spelt_out(queue: Queue) -> Iterator[Timing]:
        yield Timing(Event("arrive", queue.leader), "before", Event("arrive", queue.follower))
        for route in (connector.route for connector in case.frame.connectors):
            if all(survey.distance(named[name].body, "on", route).occurs for name in queue):
                yield Timing(Event("off", queue.leader, route), "before", Event("on", queue.follower, route))

    for text in case.constraints:
        constraint = parse_constraint(text, case.frame, list(case.cars))
        if not all(map(holds, spelt_out(constraint) if isinstance(constraint, Queue) else [constraint])):
            yield f"the constraint '{text}' does not hold"
