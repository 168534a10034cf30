"""Hits on both sides, the starting speed, signs and leftovers, on every simulator."""

from support.command import closecall
from support.paths import CONFIG, needs_data
from support.relays import Place, both_relays

CHECKS = ["starting speed", "frames and signs", "impacts", "near miss", "braking", "leftovers"]


def checks(done, mark):
    return [line[7:].partition(":")[0] for line in done.stdout.splitlines()[1:] if line.startswith(mark)]


def test_the_builtin_simulator_keeps_the_contract():
    assert checks(closecall("contract", CONFIG / "aeb.yaml", "--repeats", 3), "ok") == CHECKS


@both_relays
def test_a_relay_keeps_the_contract(simulator):
    place = Place(simulator)
    with place.running(options=["--wait-for-control"] * (simulator == "carla")) as stand_in:
        sets = [*place.sets, "simulator.stand_in=running"]
        done = closecall("contract", CONFIG / f"{simulator}.yaml", sets=sets, env=place.env)
        stand_in.terminate()
        complaints = stand_in.stdout.read()
    assert checks(done, "ok") == CHECKS
    assert "6 of 6 hits" in done.stdout
    assert "50 repeats of one case agree within 0.000" in done.stdout
    assert "13.89 m/s at the first sample" in done.stdout
    assert "ended while paused" not in complaints
    assert complaints.count("waited 1 s") < 5  # only on a machine that stalls


@needs_data
def test_weak_brakes_break_the_contract_and_a_silent_collision_sensor_does_not():
    place = Place("carla")
    sets = place.restarting("weak-brakes", "no-collision")
    done = closecall("contract", CONFIG / "carla.yaml", "--repeats", 2, sets=sets, env=place.env, status=1)
    assert checks(done, "CHANGE") == ["braking"]
    assert "4.0 m/s² for 8.0 asked" in done.stdout
