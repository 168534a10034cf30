"""Each key of the campaign file, changed alone, changes some result or is refused."""

from functools import cache
from itertools import product
from unittest.mock import patch

import pytest
from support.keys import (
    CHANGES,
    LADDER,
    STACKS,
    TABLE,
    Sweep,
    decisions_on,
    declared_keys,
    is_sound,
    with_changes,
)
from support.results import conducted

from closecall.campaign.file import as_yaml, load_campaign
from closecall.conduct import set_up
from closecall.report.files import tabulate

DETECTORS = {
    **{name: {"name": name} for name in ("none", "mock", "reference")},
    **{
        f"python on the {sensor}": {"name": "python", "class": f"{STACKS}/trusting.py:Trusting", "sensors": [sensor]}
        for sensor in ("radar", "camera", "lidar")
    },
}
# With this clearance, braking for the pedestrian beside the path is a false alarm.
BRAKES = {
    "none": {"brakes": {"name": "none"}},
    "reference": {"brakes": {"name": "reference"}, "false_alarm_clearance": 0.1},
}
REFERENCE = {"detector": {"name": "reference"}, "brakes": {"name": "reference"}}
NEAR = {"ped_x": [12, 30], "ped_y": -2, "ped_orient": 90, "ped_speed": 2}
DISTRIBUTIONS = [
    {"name": "uniform"},
    {"name": "normal", "mean": 14, "sd": 4},
    {"name": "lognormal", "mean": 14, "sd": 4},
    {"name": "histogram", "file": "slow.csv"},
]
DISTRIBUTIONS += [
    {"name": "mixture", "parts": [part, {"name": "normal", "mean": 9, "sd": 2}]} for part in DISTRIBUTIONS
]
PARKED = {"x": 17, "y": -2.2, "height": 1.2}
OF_METHODS = ("method", "inputs", "budget", "search_for", "seed")


def search(name, runs):
    inputs = NEAR | {"car_speed": {"min": 5}}
    return REFERENCE | {"method": {"name": name}, "inputs": inputs, "budget": {"runs": runs}}


def estimate(distribution, runs):
    inputs = NEAR | {"ped_x": 16, "car_speed": {"distribution": distribution}}
    return REFERENCE | {
        "method": {"name": "estimate", "design": "monte_carlo"},
        "inputs": inputs,
        "budget": {"runs": runs},
    }


def with_parts(detector, brakes):
    values = TABLE | {"detector": DETECTORS[detector]} | BRAKES[brakes]
    return with_changes(values, {"method.repeats": 6}) if detector == "mock" else values  # it sees in every other run


# Each set-up's values, and how the keys begin that are swept in it.
SET_UPS = {
    **{
        f"detector {detector}, brakes {brakes}": (with_parts(detector, brakes), "")
        for detector, brakes in product(DETECTORS, BRAKES)
        if (detector, brakes) != ("none", "reference")
    },
    "behind a parked car": (REFERENCE | TABLE | {"parked_cars": [PARKED]}, ("parked_cars", "pedestrian")),
    "euro ncap": (REFERENCE | {"scene": "ncap_cpnco", "method": {"name": "table"}}, ("car", "method.frame")),
    **{f"driver {name}": (LADDER | {"driver": {"name": name}}, "") for name in ("autopilot", "witness")},
    **{f"method {name}": (search(name, 50), OF_METHODS) for name in ("nsga2", "coverage")},
    # Compiled runs go in batches, which a budget in seconds does not cut short.
    "method random": (search("random", 4) | {"detector": DETECTORS["python on the camera"]}, OF_METHODS),
    "method estimate": (estimate(DISTRIBUTIONS[0], 300), OF_METHODS),
    **{f"distribution {n}": (estimate(it, 20), "inputs") for n, it in enumerate(DISTRIBUTIONS) if n},
}
# test/nodes/test_keys_on_the_graph.py tries these: the keys of a user's stack, and those that shape only messages.
OF_STACKS = ("ExternalDetector", "ExternalBrakes", "Planner")
ONLY_IN_MESSAGES = {
    *(f"sensors.{key}" for key in ("radar.frame", "camera.frame", "lidar.frame", "map_frame", "base_frame", "base_x")),
    *(f"sensors.{key}" for key in ("radar.z", "camera.z", "camera.image_width", "camera.image_height", "lidar.layout")),
    "car.height",
}
ALWAYS_REFUSED = {"inputs.car_speed.distribution.weight"}  # the model of a mixture's part serves for a whole one too


def run_here(file, out):
    """Of the reports it writes only the tables, since the page would take most of the time."""
    with patch("closecall.conduct.write_reports", lambda folder: tabulate(folder)[0]):
        conducted(*set_up(load_campaign(file), out, "test", resume=False))


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """For a set-up's name: its sweep, and the effect of each key."""

    @cache
    def sweep_of(name):
        values, beginnings = SET_UPS[name]
        sweep = Sweep(tmp_path_factory.mktemp("sweep"), values | {"engine": {"name": "local"}}, run_here)
        keys = sorted(it for it in sweep.keys if it[0] in CHANGES and it[0].startswith(beginnings))
        return sweep, {(key, model): sweep.effect_of(key) for key, model in keys}

    return sweep_of


def test_each_key_of_the_models_has_one_decision():
    keys = {key for key, _ in declared_keys()}
    assert {key: found for key in keys if len(found := decisions_on(key)) != 1} == {}


@pytest.mark.parametrize("name", SET_UPS)
def test_a_key_changed_alone_changes_a_result_or_is_refused(swept, name):
    _, effects = swept(name)
    assert "acts" in effects.values()
    assert {key: effect for (key, _), effect in effects.items() if not is_sound(key, effect)} == {}


@pytest.mark.parametrize("name", SET_UPS)
def test_what_is_refused_as_having_no_effect_has_none(swept, name):
    sweep, effects = swept(name)
    refused = {key: CHANGES[key] for (key, _), effect in effects.items() if f"{key}: has no effect" in effect}
    file = sweep.file(refused)
    file.write_text(
        as_yaml(load_campaign(file, stored=True).resolved())
    )  # as closecall writes it, which is not checked
    assert sweep.results_of(file) == sweep.usual


def test_each_key_acts_in_some_set_up(swept):
    acting = {pair for name in SET_UPS for pair, effect in swept(name)[1].items() if effect == "acts"}
    idle = {key for key, model in declared_keys() - acting if key in CHANGES and model not in OF_STACKS}
    assert idle == ONLY_IN_MESSAGES | ALWAYS_REFUSED


def test_the_choice_of_each_part_changes_the_results(swept):
    assert len({swept(name)[0].usual for name in SET_UPS}) == len(SET_UPS)


@pytest.mark.parametrize("name", [name for name, (_, beginnings) in SET_UPS.items() if not beginnings])
def test_keys_that_only_manage_a_campaign_change_no_result(swept, name):
    sweep, _ = swept(name)
    changes = sweep.managing()
    assert {"label", "record.name"} < changes.keys()
    assert sweep.results(changes) == sweep.usual
