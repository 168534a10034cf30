"""Hits on both sides, the starting speed, signs and leftovers, on every simulator.

Pro-SiVIC's stand-in keeps the contract in simulators/test_pages.py.
"""

from support.command import closecall
from support.paths import CONFIG, needs_data
from support.relays import CHECKS, Place, assert_keeps_the_contract, checks


def test_the_builtin_simulator_keeps_the_contract():
    assert checks(closecall("contract", CONFIG / "aeb.yaml", "--repeats", 3).stdout, "ok") == CHECKS


@needs_data
def test_carlas_relay_keeps_the_contract_with_a_bridge_that_waits_for_controls():
    place = Place("carla")
    with place.running(options=["--wait-for-control"]) as stand_in:
        sets = [*place.sets, "simulator.stand_in=running"]
        done = closecall("contract", CONFIG / "carla.yaml", sets=sets, env=place.env)
        stand_in.terminate()
        complaints = stand_in.stdout.read()
    assert_keeps_the_contract(done.stdout)
    assert "ended while paused" not in complaints
    assert complaints.count("waited 1 s") < 5  # only on a machine that stalls


@needs_data
def test_weak_brakes_break_the_contract_and_a_silent_collision_sensor_does_not():
    place = Place("carla")
    sets = place.restarting("weak-brakes", "no-collision")
    done = closecall("contract", CONFIG / "carla.yaml", "--repeats", 2, sets=sets, env=place.env, status=1)
    assert checks(done.stdout, "CHANGE") == ["braking"]
    assert "4.0 m/s² for 8.0 asked" in done.stdout
