"""Ever harder cases from a junction alone.

The steps narrow the ego's window from both ends. Odd ones rule out the quickest solution so far, which catches a driver
that does not give way. Even ones rule out the latest, which catches one that just waits until the road is empty.
"""

import random
import time
from collections.abc import Iterator
from itertools import product

from closecall.errors import BadInput
from closecall.intersection.case import EGO, FURTHEST_SPAWN, Case, Connector, Kind
from closecall.intersection.config import VehicleSettings, empty_case
from closecall.intersection.generate.request import Addition, Request
from closecall.intersection.generate.search import Found, Generator
from closecall.intersection.generate.sweep import Geometry
from closecall.intersection.roads.junction import Junction

EGO_SPAWN, FIRST_SPAWN, LATE_SPAWN, QUEUE_SPACING = 25.0, 10, 120, 7  # m
CAR_LENGTH, CAR_WIDTH = 4.6, 1.9  # m
SPEED_LIMITS = 4, 6, 8  # m/s
MOST_EGO_ROUTES = 4
ROUNDS = 2  # of search for one car; another car is likelier to fit than a third round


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
    """Tries each aim with a car on each rival route, from the least used road first."""
    rivals = _rivals(case, generator.geometry)
    chance.shuffle(rivals)
    used = [case.frame.connector(car.route) for car in case.cars]
    rivals.sort(key=lambda rival: (sum(each.arm == rival.arm for each in used), used.count(rival)))
    name = f"car{case.step + 1}"
    for aim, rival in product(_aims(case, name), rivals):
        free = _free_spawns(generator.junction, case, rival, LATE_SPAWN if aim.patient else FURTHEST_SPAWN)
        if not free:
            continue
        # A late car starts far back, which leaves the head of its lane to the early ones.
        spawn, limit = (free[-1], max(SPEED_LIMITS)) if aim.patient else (free[0], chance.choice(SPEED_LIMITS))
        car = VehicleSettings(route=rival.route, spawn=spawn, speed_limit=limit, length=CAR_LENGTH, width=CAR_WIDTH)
        try:
            request = aim._replace(additions=[Addition(car.place(name, generator.junction))])
            found = generator.extend(case, request, seed=chance.randrange(2**31), deadline=deadline, rounds=ROUNDS)
        except BadInput:
            continue  # this car does not fit; there are others to try
        if found:
            return found
    return None


def _aims(case: Case, name: str) -> Iterator[Request]:
    """What the car of this name should do to the case, best first. The requests still lack the car."""
    ego_waits, car_waits = ([f"off({a}, {b}) before on({b}, {a})"] for a, b in ((name, EGO), (EGO, name)))
    if case.step % 2:
        yield Request([], car_waits, patient=True)
    if case.step:
        yield Request([], ego_waits, separating=case.passing)
    yield Request([], ego_waits)
    yield Request([], [])  # failing all else, any car that makes the case harder


def _free_spawns(junction: Junction, case: Case, rival: Connector, furthest: float) -> list[int]:
    taken = {car.spawn for car in case.cars if case.frame.connector(car.route).approach == rival.approach}
    room = int(junction.run_up(rival.route, furthest))
    return [spawn for spawn in range(FIRST_SPAWN, room + 1, QUEUE_SPACING) if spawn not in taken]
