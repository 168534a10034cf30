"""The commands of docs/carla.md and docs/prosivic.md that need no real simulator."""

import socket

import pytest
from support.command import summary
from support.docs import run_examples
from support.paths import DATA, ROOT, needs_data
from support.relays import assert_keeps_the_contract


def assert_is_a_rehearsal(folder, title):
    totals = summary(folder)
    assert (totals["runs"], totals["errors"], totals["tested"]["simulator"]) == (4, 0, f"{title} stand-in")


@needs_data
def test_the_page_on_carla(tmp_path):
    (tmp_path / "astuff_sensor_msgs").mkdir()
    for clone in tmp_path / "carla_msgs", tmp_path / "astuff_sensor_msgs/derived_object_msgs":
        clone.symlink_to(DATA / "interfaces" / clone.name)
    run_examples(ROOT / "docs/carla.md", tmp_path)
    assert_is_a_rehearsal(tmp_path / "results/rehearsal", "CARLA")


def test_the_page_on_pro_sivic(tmp_path):
    try:
        socket.create_server(("127.0.0.1", 4444)).close()
    except OSError:
        pytest.skip("the page uses Pro-SiVIC's port, which is taken")
    printed = run_examples(ROOT / "docs/prosivic.md", tmp_path, env={"ROS_DOMAIN_ID": "19"})
    assert_is_a_rehearsal(tmp_path / "results/rehearsal", "Pro-SiVIC")
    assert "1.00 s  car  269.00  301.75  pedestrian  242.70  304.75" in printed
    assert "2.76 s: the pedestrian is -0.10 m ahead of the axle" in printed
    assert "offers ped_obs as standin::Observation: timestamp, position.x" in printed
    assert "targets[0].distance" in printed
    assert_keeps_the_contract(printed)
