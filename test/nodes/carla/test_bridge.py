import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.command import without_dds_noise
from support.paths import needs_data
from support.relays import Place

pytestmark = needs_data


@pytest.fixture(scope="module")
def saw():
    place = Place("carla")
    command = ["timeout", "-s", "KILL", "100", sys.executable, Path(__file__).with_name("bridge_probe.py")]
    with place.running(options=["--first-id", "9900"]) as stand_in:
        done = subprocess.run(command, env={**os.environ, **place.env}, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return {**json.loads(without_dds_noise(done.stdout)), "last_words": stand_in.stdout.read()}


def test_a_car_that_turns_left_has_positive_y_heading_and_sideways_speed(saw):
    x, y, yaw, vx, vy = saw["turning_left"]
    assert x > 4 and vx > 4
    assert y > 0.5 and yaw > 0.3 and vy > 1


def test_spawns_that_carla_refuses_are_errors(saw):
    assert "collision at spawn position" in saw["on_the_ground"]
    assert "collision at spawn position" in saw["occupied"]
    assert "attribute 'colour' not found" in saw["attribute"]


def test_the_world_is_left_empty(saw):
    assert saw["after_clear"] == []


def test_ids_that_near_the_bridges_own_are_noticed(saw):
    assert saw["short_of_ids"]


def test_ticks_of_another_client_are_an_error(saw):
    assert "does another client tick?" in saw["free_running"]


def test_a_velocity_for_a_car_that_is_no_ego_kills_the_bridge(saw):
    assert "was silent" in saw["fatal"]
    assert "works for an ego vehicle alone" in saw["last_words"]
