"""Ever harder cases from a junction alone. Each step tries to rule out the way in which the last one was solved."""

import random
import time
from collections.abc import Iterator
from itertools import product

from closecall.errors import BadInput
from closecall.intersection.case import EGO, Case, Connector, Kind
from closecall.intersection.config import VehicleSettings, empty_case
from closecall.intersection.generate.search import Addition, Found, Generator
from closecall.intersection.generate.sweep import Geometry
from closecall.intersection.roads.junction import Junction

EGO_SPAWN, FIRST_SPAWN, QUEUE_SPACING = 25.0, 10.0, 9.0  # m
MOST_EGO_ROUTES = 4


def horizon_for(steps: int) -> float:
    """Yielding to one more car costs the ego some seconds."""
    return max(35.0, 15.0 + 4 * steps)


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
    # Best is a car for which the last solution would have had to wait. Failing that, any that makes the case harder.
    waits = [f"off({name}, {EGO}) before on({EGO}, {name})"]
    aims: list[tuple[list[float] | None, list[str]]] = [(case.passing, waits)] if case.step else []
    for (outlaw, constraints), rival in product([*aims, (None, waits), (None, [])], rivals):
        queue = [car.spawn for car, each in zip(case.cars, used, strict=True) if each.approach == rival.approach]
        spawn = max(queue) + QUEUE_SPACING if queue else FIRST_SPAWN
        settings = VehicleSettings(route=rival.route, spawn=spawn, length=4.6, width=1.9)
        seed = chance.randrange(2**31)
        try:
            car = Addition(settings.place(name, generator.junction))
            found = generator.extend(case, [car], constraints, seed=seed, deadline=deadline, rounds=2, outlaw=outlaw)
        except BadInput:
            continue  # no room for this car; there are others to try
        if found:
            return found
    return None
