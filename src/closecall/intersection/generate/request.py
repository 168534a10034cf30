"""From the cars and constraints that are asked for to a problem, or to the reason why there can be none."""

from itertools import combinations
from typing import NamedTuple

from closecall.errors import BadInput
from closecall.intersection.case import EGO, MOST_CARS, Case, Rule, Vehicle
from closecall.intersection.constraints import Event, Queue, Timing, parse_constraint
from closecall.intersection.generate.problem import PASSING, SEPARATING, Mover, Problem
from closecall.intersection.generate.sweep import Geometry
from closecall.intersection.motion import Motion


class Addition(NamedTuple):
    vehicle: Vehicle
    exempt: tuple[Rule, ...] = ()


class Request(NamedTuple):
    """One step to generate. The separating witness is as quick as can be, unless one of the last two says otherwise."""

    additions: list[Addition]
    constraints: list[str]
    separating: list[float] | None = None  # its speeds, which must pass the parent
    patient: bool = False  # it is to be as late as can be


def pose_problem(geometry: Geometry, parent: Case, request: Request) -> Problem:
    """Its movers are the parent's cars, the added ones, and the passing and the separating witness, in that order."""
    frame, cars = parent.frame, [*parent.cars, *(addition.vehicle for addition in request.additions)]
    terms = _terms(cars)
    timings = [each for text in request.constraints for each in _timings(geometry, parent, cars, text)]
    asked_to_stop = {event.vehicle for each in timings for event in (each.first, each.second) if event.kind == "stop"}

    def mover(name: str, vehicle: Vehicle, exempt: tuple[Rule, ...] = (), speeds: list[float] | None = None) -> Mover:
        signed = frame.has_stop_sign(vehicle.route) and "STOP" not in exempt
        timed = vehicle.name in asked_to_stop and name != SEPARATING
        given = None if speeds is None else Motion(speeds)
        sweep = geometry.sweep(vehicle)
        return Mover(name, vehicle, sweep, signed or timed, exempt, old=bool(given), motion=given, timed_stop=timed)

    def renamed(event: Event) -> Event:
        return event._replace(vehicle=terms[event.vehicle])

    movers = [mover(terms[car.name], car, tuple(car.exempt), car.speeds) for car in parent.cars]
    movers += [mover(terms[vehicle.name], vehicle, exempt) for vehicle, exempt in request.additions]
    movers.append(mover(PASSING, frame.ego))
    _refuse_the_unworkable(geometry, movers, frame.horizon)
    movers.append(mover(SEPARATING, frame.ego, speeds=request.separating))
    timings = [Timing(renamed(first), relation, renamed(second)) for first, relation, second in timings]
    return Problem(frame, geometry, {each.name: each for each in movers}, timings, request.patient)


def _terms(cars: list[Vehicle]) -> dict[str, str]:
    """Each vehicle's term in the logic program, by its name."""
    names = [EGO, *(car.name for car in cars)]
    if len(set(names)) < len(names):
        raise BadInput(f"the name {max(names, key=names.count)} is taken; every vehicle needs its own")
    if len(cars) > MOST_CARS:
        raise BadInput(f"a case may have at most {MOST_CARS} cars, and this would have {len(cars)}")
    return {car.name: f"car({index})" for index, car in enumerate(cars)} | {EGO: PASSING}


def _timings(geometry: Geometry, parent: Case, cars: list[Vehicle], text: str) -> list[Timing]:
    sweeps = {vehicle.name: geometry.sweep(vehicle) for vehicle in (parent.frame.ego, *cars)}
    constraint = parse_constraint(text, parent.frame, cars)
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


def _refuse_the_unworkable(geometry: Geometry, movers: list[Mover], horizon: float) -> None:
    """Mistakes that would otherwise end in "none found", with no hint of the cause."""

    def blocks(leader: Mover, follower: Mover) -> bool:
        """Whether the follower is in the leader's way from its very start."""
        stairs = geometry.staircase(leader.sweep, follower.sweep)
        return bool(stairs) and stairs[0][1] == 0

    for mover in movers:
        if not mover.old and mover.sweep.exit / mover.vehicle.speed_limit > horizon:
            raise BadInput(
                f"{mover.vehicle.name} cannot cover the {mover.sweep.exit:.0f} m through the junction at "
                f"{mover.vehicle.speed_limit:g} m/s within the horizon of {horizon:g} s"
            )
    for a, b in combinations(movers, 2):
        if not (a.old and b.old) and blocks(a, b) and blocks(b, a):
            raise BadInput(f"{a.vehicle.name} and {b.vehicle.name} start too close: leave 1.5 m between them")
