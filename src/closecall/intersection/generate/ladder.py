"""Ever harder cases from a junction alone.

The steps narrow the ego's window from both ends. Odd ones rule out the quickest solution so far, which catches a driver
that does not give way. Even ones rule out the latest, which catches one that just waits until the road is empty.
"""

import random
import time
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from closecall.errors import BadInput
from closecall.intersection.case import EGO, Case, Connector, Kind
from closecall.intersection.config import VehicleSettings, empty_case
from closecall.intersection.generate.search import Addition, Found, Generator
from closecall.intersection.generate.sweep import Geometry
from closecall.intersection.roads.junction import Junction

EGO_SPAWN, FIRST_SPAWN, FURTHEST_SPAWN, QUEUE_SPACING = 25.0, 10, 120, 7  # m
SPEED_LIMITS = 4, 6, 8  # m/s
MOST_EGO_ROUTES = 4


class _Aim(NamedTuple):
    constraints: list[str]
    outlaw: list[float] | None = None
    patient: bool = False


def horizon_for(steps: int) -> float:
    """Each car takes some seconds out of the ego's window."""
    return max(35.0, 11.0 + 3 * steps)


def build_ladder(
    junction: Junction,
    rules: Kind,
    steps: int,
    *,
    horizon: float,
    seed: int,
    time_limit: float,
    ego_route: str | None = None,
) -> list[Found]:
    """`steps` cases, or as many as were found."""
    deadline = time.monotonic() + time_limit
    best: list[Found] = []
    for start in _starts(junction, rules, horizon, ego_route):
        best = max(best, list(_climb(junction, start, steps, random.Random(seed), deadline)), key=len)
        if len(best) == steps or time.monotonic() > deadline:
            break
    return best


def _starts(junction: Junction, rules: Kind, horizon: float, ego_route: str | None) -> list[Case]:
    """Empty junctions, that with the most contested route first."""
    routes = [junction.route(ego_route)] if ego_route else [connector.route for connector in junction.connectors]
    cases, refusals = [], []
    for route in routes:
        try:
            ego = VehicleSettings(route=route, spawn=float(int(junction.run_up(route, EGO_SPAWN))) or EGO_SPAWN)
            cases.append(empty_case(junction, rules, ego, horizon))
        except BadInput as error:
            refusals.append(error)
    if not cases:
        raise refusals[0]
    geometry = Geometry(cases[0].frame)

    def contest(case: Case) -> tuple[bool, bool, int]:
        rivals = len(_rivals(case, geometry))
        return rivals > 0, case.frame.connector(case.frame.ego.route).turn == "left", rivals

    cases.sort(key=contest, reverse=True)
    if not _rivals(cases[0], geometry):
        whose = f"the ego's route {routes[0]} meets" if ego_route else "its routes meet"
        raise BadInput(f"{junction.where}: {whose} none from another road, so nobody has to give way")
    return cases[:MOST_EGO_ROUTES]


def _rivals(case: Case, geometry: Geometry) -> list[Connector]:
    own = case.frame.connector(case.frame.ego.route)
    return [each for each in case.frame.connectors if each.arm != own.arm and geometry.overlap(each.route, own.route)]


def _climb(junction: Junction, case: Case, steps: int, chance: random.Random, deadline: float) -> Iterator[Found]:
    generator = Generator(junction, case)
    while case.step < steps and (found := _step(generator, case, chance, deadline)):
        yield found
        case = found.case


def _step(generator: Generator, case: Case, chance: random.Random, deadline: float) -> Found | None:
    rivals = _rivals(case, generator.geometry)
    chance.shuffle(rivals)
    used = [case.frame.connector(car.route) for car in case.cars]
    rivals.sort(key=lambda rival: (sum(each.arm == rival.arm for each in used), used.count(rival)))
    name = f"car{case.step + 1}"
    ego_waits, car_waits = ([f"off({a}, {b}) before on({b}, {a})"] for a, b in ((name, EGO), (EGO, name)))
    aims = [_Aim(ego_waits), _Aim([])]  # failing all else, any car that makes the case harder
    if case.step:
        aims.insert(0, _Aim(ego_waits, outlaw=case.passing))
    if case.step % 2:
        aims.insert(0, _Aim(car_waits, patient=True))
    for (constraints, outlaw, patient), rival in product(aims, rivals):
        taken = {car.spawn for car, each in zip(case.cars, used, strict=True) if each.approach == rival.approach}
        room = generator.junction.run_up(rival.route, FURTHEST_SPAWN if patient else 500)
        free = [spawn for spawn in range(FIRST_SPAWN, int(room) + 1, QUEUE_SPACING) if spawn not in taken]
        if not free:
            continue
        # A late car starts far back, which leaves the head of its lane to the early ones.
        spawn, limit = (free[-1], 8) if patient else (free[0], chance.choice(SPEED_LIMITS))
        settings = VehicleSettings(route=rival.route, spawn=spawn, speed_limit=limit, length=4.6, width=1.9)
        try:
            car = Addition(settings.place(name, generator.junction))
            found = generator.extend(
                case,
                [car],
                constraints,
                seed=chance.randrange(2**31),
                deadline=deadline,
                rounds=2,
                outlaw=outlaw,
                patient=patient,
            )
        except BadInput:
            continue  # this car does not fit; there are others to try
        if found:
            return found
    return None
