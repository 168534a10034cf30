"""Cases and maps that the intersection tests and benchmarks share."""

import shutil
from functools import cache

import numpy as np
import pytest

from closecall.intersection import jobs
from closecall.intersection.case import PIECE, Car
from closecall.intersection.config import VehicleSettings, empty_case, likely_rules
from closecall.intersection.drive.judge import BREACHES
from closecall.intersection.drive.settings import Autopilot, IntersectionSettings, Witness
from closecall.intersection.generate.ladder import build_ladder
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import Network, find_map
from closecall.scene.base import Scenario
from closecall.scene.stepping import simulate
from support.paths import CONFIG, DATA, ROOT

EXAMPLES = ROOT / "examples/intersection"
SHIPPED_LADDER = CONFIG / "intersection_ladder"
TOWNS = DATA / "maps"
SHIPPED = ["all_way_stop", "t_junction", "y_junction"]
needs_towns = pytest.mark.skipif(not TOWNS.is_dir(), reason=f"CARLA's towns are not in {TOWNS}")


@cache
def junction(map, id=None):
    return Junction(Network(find_map(map)), id)


@cache
def ladder(map, steps=3):
    site = junction(map)
    return [found.case for found in build_ladder(site, likely_rules(site), steps, horizon=35, seed=1, time_limit=200)]


def copy_examples(folder, towns=None):
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    for town in towns.glob("*.xodr") if towns else []:
        (folder / "carla_towns" / town.name).symlink_to(town.resolve())
    return folder


def solve_example(folder):
    """Runs 1.yaml, 2.yaml and so on, and writes the cases beside them."""
    found, previous = [], None
    for config in sorted(folder.glob("*.yaml")):
        out = config.with_suffix(".json")
        found.append(jobs.extend(previous, config, out) if previous else jobs.new(config, out))
        previous = out
    return found


def drive(case, **driver):
    """The rules that a built-in driver breaks on a case."""
    settings = IntersectionSettings.model_construct(driver=(Witness if "name" in driver else Autopilot)(**driver))
    values = simulate(settings.build(), Scenario(0, 0, {"step": case.step}, case.model_dump_json())).values
    broken = {rule for rule, name in BREACHES.items() if values[name]}
    assert (values["margin"] > 0) == (not broken)
    return broken


def speeds(*knots, horizon=35):
    """From rest through the given (time, speed) pairs; the last speed holds."""
    times, values = zip((0, 0), *knots, strict=True)
    return np.interp(np.arange(0, horizon + PIECE, PIECE), times, values).tolist()


def random_speeds(chance, limit, horizon):
    """A behaviour within the limits: spells of waiting, crawling and driving. Most halt near the junction."""
    values, distance, target = [0.0], 0.0, 0.0
    halt_at = chance.uniform(19.5, 22) if chance.random() < 0.8 else -1
    for _ in range(round(horizon / PIECE)):
        if chance.random() < 0.15:
            target = chance.choice([0, limit, limit, chance.uniform(0, limit)])
        now = values[-1]
        wanted = min(target, np.sqrt(6 * max(halt_at - distance - now * PIECE, 0))) if halt_at > 0 else target
        values.append(float(np.clip(wanted, now - 8 * PIECE, now + 4 * PIECE)))
        distance += (now + values[-1]) / 2 * PIECE
        if values[-1] < 0.4 and distance > halt_at - 1:
            halt_at = -1
    return values


def staged(map, rules, ego_route, **cars):
    """A case put together by hand, from cars given as (route, spawn, speeds)."""
    site = junction(map)
    case = empty_case(site, rules, VehicleSettings(route=ego_route), 35)
    placed = [
        Car(**dict(VehicleSettings(route=route, spawn=spawn).place(name, site)), speeds=motion)
        for name, (route, spawn, motion) in cars.items()
    ]
    return case.model_copy(update={"cars": placed})
