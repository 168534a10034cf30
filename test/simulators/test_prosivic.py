"""The client and the stand-in, without the graph."""

import socket
import threading

import psutil
import pytest
from support.paths import ROOT
from support.relays import Place

from closecall.errors import RunError, Unavailable
from closecall.simulators.prosivic.bus import Bus
from closecall.simulators.prosivic.commands import Commands
from closecall.simulators.prosivic.fields import field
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


def test_no_socket_of_the_client_or_the_stand_in_is_open_to_other_machines():
    place, others = Place("prosivic"), psutil.Process().net_connections()
    with place.running() as stand_in:
        bus = Bus(place.domain)
        assert bus.offer("ped_obs", 10)
        clients = [it for it in psutil.Process().net_connections() if it not in others]
        for sockets in clients, psutil.Process(stand_in.pid).net_connections():
            assert {it.laddr.ip for it in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize(("reply", "words"), [("BROKEN", "neither"), ("NOT OK", "refused"), ("NOK", "refused")])
def test_a_reply_that_only_contains_ok_is_an_error(reply, words):
    def answer():
        with listener.accept()[0] as channel:
            channel.recv(100)
            channel.sendall(reply.encode())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        with pytest.raises(RunError, match=words):
            Commands(port=listener.getsockname()[1]).send("PAUSE")
