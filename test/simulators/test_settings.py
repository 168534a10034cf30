import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.paths import CONFIG
from support.scenes import table_of

from closecall.campaign.file import load_campaign
from closecall.campaign.plan import Plan
from closecall.errors import BadInput
from closecall.scene.actors import COLUMNS, VY, YAW, X
from closecall.simulators.placement import Placement


def plan(name, *overrides):
    return Plan(load_campaign(CONFIG / f"{name}.yaml", overrides))


@pytest.mark.parametrize(
    ("name", "overrides", "words"),
    [
        ("aeb", ["simulator=carla"], "the pedestrian would start 15 m to the right .* reaches 6.3 m"),
        ("carla", ["inputs.ped_x.max=180"], "180 m ahead of"),
        ("carla", ["parked_cars=[{x: 20, y: 11}]"], "a car would start 11 m to the left"),
        ("carla", ["simulator.town=Town03"], "say where the scene lies in Town03"),
        ("carla", ["inputs.precipitation.max=120"], "within 0 to 100"),
        ("carla", ["engine.name=local"], "needs the node graph"),
        ("prosivic", ["parked_cars=[{x: 20, y: -3}]"], "has parked cars"),
        ("prosivic", ["simulator.script=two words"], "simulator.script"),
        ("prosivic", ["simulator.topics.car.period=0.033"], "multiple of Pro-SiVIC's step"),
        ("prosivic", ["simulator.topics.car.period=0.1"], "less than or equal to 0.05"),
    ],
)
def test_what_a_simulator_cannot_stage_is_refused_before_any_run(name, overrides, words):
    with pytest.raises(BadInput, match=words):
        plan(name, *overrides)


def test_a_table_is_judged_by_its_rows(tmp_path):
    plan("aeb", "simulator=carla", *table_of(tmp_path / "fits.csv", [[30, -6, 90, 1, 10]]))
    with pytest.raises(BadInput, match="7 m to the right"):
        plan("aeb", "simulator=carla", *table_of(tmp_path / "wide.csv", [[30, -6, 90, 1, 10], [30, -7, 90, 1, 10]]))


def test_weather_is_an_input_only_where_it_is_named():
    assert plan("carla").input_names[5:] == ("precipitation", "fog_density", "sun_altitude_angle", "sun_azimuth_angle")
    assert len(plan("carla", "inputs={ped_y: -3}").input_names) == 5


def test_the_studys_pedestrian_lands_where_pro_sivic_had_it():
    walker = np.zeros((1, COLUMNS))
    walker[0, X : VY + 1] = 40, -5, math.pi / 2, 0, 2
    in_world = Placement(282.7, 301.75, math.pi).into_world(walker)
    assert in_world[0, X : VY + 1] == pytest.approx((242.7, 306.75, -math.pi / 2, 0, -2))


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(-400, 400), min_size=6, max_size=6), st.floats(-3, 3), st.floats(-7, 7))
def test_there_and_back_changes_nothing(numbers, heading, turn):
    actors, place = np.ones((1, COLUMNS)), Placement(*numbers[:2], turn)
    actors[0, [X, X + 1, VY - 1, VY]], actors[0, YAW] = numbers[2:], heading
    assert place.into_scene(place.into_world(actors)) == pytest.approx(actors, abs=1e-9)


def test_a_world_from_a_file_is_not_mistaken_for_a_town():
    settings = plan("carla", "simulator.town=my.xodr", "simulator.road.x=0").campaign.simulator
    assert "has loaded Town03, not my.xodr" in settings.wrong_world("Carla/Maps/Town03")
    assert not settings.wrong_world("Carla/Maps/OpenDriveMap")
