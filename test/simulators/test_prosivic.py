"""The client, the stand-in and the examples, without the graph."""

import os
import subprocess
import sys

import pytest
from support.paths import ROOT
from support.relays import Place

from closecall.errors import RunError, Unavailable
from closecall.simulators.prosivic.commands import Commands
from closecall.simulators.prosivic.idl import type_in
from closecall.simulators.prosivic.samples import Bus, field, field_paths
from closecall.simulators.prosivic.settings import CarObserver

EXAMPLES = ROOT / "examples/prosivic"


@pytest.fixture(scope="module")
def place():
    place = Place("prosivic")
    with place.running():
        yield place


@pytest.fixture(scope="module")
def bus(place):
    return Bus(place.domain, idl=EXAMPLES / "stand_in.idl")


@pytest.fixture
def commands(place):
    commands = Commands(port=place.port)
    commands.send("LOAD", "prescan_repl_minimal.script")
    return commands


@pytest.mark.parametrize(
    "command",
    [
        "LOAD other.script",
        "COMD dummy/pedestrian.SetPosition 240.5306.5",
        "COMD ego_car/car.SetSpeed 1e-05",
        "COMD ego_car/car.SetSpeed  5",
        "COMD ego/car.SetSpeed 5",
        "COMD pass 8",
        "PAUSE\n",
    ],
)
def test_the_stand_in_refuses(commands, command):
    with pytest.raises(RunError, match="refused"):
        commands.send(command)


def test_without_cruise_control_the_car_drifts_as_in_the_study(commands, bus):
    car = bus.stream("car", CarObserver(), 10)
    commands.send("COMD", "ego_car/car.SetSpeed", 1e-5)
    commands.send("PAUSE")
    for _ in range(5):
        commands.send("COMD", "pass", 200)
    assert field(car.at(1000), "speed") == pytest.approx(10.35)
    assert commands.ask("GETP", "timeWrapper", "SimuTime") == "5.000"


def test_a_simulator_that_runs_freely_is_an_error(commands, bus):
    car = bus.stream("car", CarObserver(), 10)
    commands.send("PAUSE")
    commands.send("COMD", "pass", 16)
    with pytest.raises(RunError, match="it must be paused"):
        car.at(8), car.at(8, seconds=1), car.at(0, seconds=1)


def test_a_wrong_topic_or_field_is_named_with_the_nearest_right_one(commands, bus):
    bus.offer("ego_car_obs/car_obs", 10)
    with pytest.raises(Unavailable, match="did you mean 'ego_car_obs/car_obs'"):
        bus.stream("car", CarObserver(topic="ego_car/car_obs"), 0.1)
    with pytest.raises(Unavailable, match=r"simulator\.topics\.car\.x: .* did you mean 'position\.x'"):
        bus.stream("car", CarObserver(x="positon.x"), 1)


def test_idl_as_opendds_users_write_it(tmp_path):
    (idl := tmp_path / "types.idl").write_text("""\ufeff/* Types */
        #include "orbsvcs/TimeBase.idl"
        module Sim { enum Kind { CAR, MAN }; typedef sequence<double> Numbers;
          #pragma DCPS_DATA_TYPE "Sim::Observer"
          #pragma DCPS_DATA_KEY "Sim::Observer name"
          struct Observer { string name; @key long id; Kind kind; boolean on; double values[40]; Numbers more; };
        };""")
    kind = type_in(idl, "Sim::Observer")
    assert field_paths(kind) == ["name", "id", "kind", "on", "values", "values[0]", "more", "more[0]"]
    assert [name for name, marks in kind.__idl_field_annotations__.items() if marks.get("key")] == ["name", "id"]
    sample = kind.deserialize(kind("car", 1, 0, True, list(map(float, range(40))), []).serialize())
    assert field(sample, "values[15]") == 15
    with pytest.raises(Unavailable, match="lacks the struct Sim::Radar; it has Sim::Observer"):
        type_in(idl, "Sim::Radar")


def example(name, *arguments):
    command = ["timeout", "-s", "KILL", "60", sys.executable, EXAMPLES / name, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "ROS_DOMAIN_ID": "19"})
    assert done.returncode == 0, done.stderr
    return (done.stdout + done.stderr).splitlines()


def test_the_plain_example_prints_the_observers(place):
    lines = example("print_observers.py", "127.0.0.1", place.port, place.domain)
    assert lines[24].split() == ["1.00", "s", "car", "269.00", "301.75", "pedestrian", "242.70", "304.75"]


def test_the_node_example_runs_until_the_car_has_passed(place):
    lines = example("observers_node.py", "--ros-args", "-p", f"port:={place.port}", "-p", f"domain:={place.domain}")
    assert lines[-1].endswith("2.76 s: the pedestrian is -0.10 m ahead of the axle")
