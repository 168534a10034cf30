"""Both relays against their stand-ins, as processes on real DDS."""

import json
import subprocess

import pytest
from support.command import closecall, rows, summary
from support.paths import CONFIG, ROOT, needs_data
from support.relays import BRAKING, TITLES, Place, against_builtin, both_relays, drawn, environment, run_table
from support.scenes import INPUTS
from support.skips import needs_launch

# Each fault, and the words of the error that it must cause. None: the run must equal a clean one.
FAULTS = {
    "carla": {
        "refuse-spawn": "CARLA refused to spawn walker",
        "ignore-speed": "the car starts at 0.00 m/s, not at 8.00 m/s",
        "veer": "to the left, heading 2",
        "obstacle": "off the planned path",
        "hole": "walker is 0.5 m below the road",
        "strong-brakes": "harder than its brakes can",
        "late-control": "a control reached CARLA after its tick",
        "false-collision": "a collision is reported with a pedestrian who is",
    },
    "prosivic": {
        "refuse-spawn": "refused 'COMD dummy/pedestrian.SetPosition",
        "ignore-speed": "the car starts at 0.22 m/s, not at 8.00 m/s",
        "veer": "to the left, heading 2",
        "obstacle": "off the planned path",
        "lose-sample": "sample on ped_obs for 0.6 s was lost",
        "repeat-sample": None,
        "alter-sample": "two different samples on ped_obs",
        "garble": "neither OK nor NOK",
    },
}


@both_relays
def test_results_equal_the_builtin_ones_although_the_simulator_keeps_dying(simulator, tmp_path):
    place = Place(simulator)
    faults = ["die@6"] if simulator == "prosivic" else ["crash-on-destroy@6"]
    sets = place.restarting(*faults)
    pairs = against_builtin(simulator, tmp_path, drawn(simulator, 8), "brakes=none", relay_sets=sets, env=place.env)
    assert [seen["collision"] for seen, _ in pairs] == [expected["collision"] for _, expected in pairs]
    assert {seen["collision"] for seen, _ in pairs} == {"0", "1"}
    for seen, expected in pairs:
        assert seen["verdict"] == expected["verdict"]
        assert float(seen["min_dist"]) == pytest.approx(float(expected["min_dist"]), abs=0.1)
    assert (tmp_path / "relay/out/logs/simulator.log").read_text().count("Starting") == 2
    assert any("rehearsal on a stand-in" in it for it in summary(tmp_path / "relay/out")["caveats"])


@both_relays
def test_each_fault_is_an_error_that_names_it_and_spoils_no_other_run(simulator, tmp_path):
    place, faults = Place(simulator), {**FAULTS[simulator], "hang": "was silent for 3 s"}
    asked = [f"{name}@{run}" for run, name in enumerate(faults, start=2)]
    sets = [*place.restarting(*asked), "engine.retries=0", "simulator.timeout=3", "detector=mock", "brakes=reference"]
    table = tmp_path / "same_seed.csv"
    lines = [",".join(map(str, (*BRAKING, 2)))] * (len(faults) + 2)
    table.write_text("\n".join(["ped_x,ped_y,ped_orient,ped_speed,car_speed,seed", *lines]))
    run_table(simulator, tmp_path, [BRAKING], *sets, f"method.file={table}", env=place.env, status=3)
    clean, *broken, after_restart = ({**row, "run": ""} for row in rows(tmp_path / "out"))
    assert (clean["verdict"], clean["braked"]) == ("pass", "1")
    assert after_restart == clean
    for row, words in zip(broken, faults.values(), strict=True):
        if words is None:
            assert row == clean
        else:
            assert row["verdict"] == "error"
            assert words in row["reason"]
            assert TITLES[simulator] in row["reason"]


@both_relays
def test_a_death_keeps_the_finished_runs_and_a_resume_completes(simulator, tmp_path):
    place = Place(simulator)
    patience = 15 if simulator == "carla" else 6  # s; DDS discovery can miss a round, which costs 3 s
    sets = [*place.sets, "simulator.stand_in=running", "simulator.timeout=2", f"simulator.startup_timeout={patience}"]
    sets += ["engine.retries=1", "brakes=none", "detector=mock"]
    with place.running("die@3"):
        done = run_table(simulator, tmp_path, [BRAKING] * 4, *sets, env=place.env, status=3)
    assert TITLES[simulator] in done.stdout
    before = rows(tmp_path / "out")
    assert [row["verdict"] for row in before[:2]] == ["fail", "fail"]
    assert not summary(tmp_path / "out")["finished"]
    with place.running():
        run_table(simulator, tmp_path, [BRAKING] * 4, *sets, env=place.env, more=["--resume"])
    after = rows(tmp_path / "out")
    assert [row["verdict"] for row in after] == ["fail"] * 4
    assert after[:2] == before[:2]


@both_relays
def test_an_absent_simulator_is_named(simulator, tmp_path):
    place = Place(simulator)
    done = run_table(
        simulator, tmp_path, [BRAKING], *place.sets, "simulator.startup_timeout=0.5", env=place.env, status=3
    )
    where = (
        f"bridge did not answer in ROS domain {place.domain}" if simulator == "carla" else f":{place.port} did not take"
    )
    assert TITLES[simulator] in done.stdout
    assert where in done.stdout


@needs_data
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("pedestrian.height=1.15", "is 1.86 m tall, where the scene has 1.15 m"),
        ("parked_cars=[{x: 30, y: -3, length: 12}]", "is 4.79 m long, where the scene has 12.00 m"),
    ],
)
def test_a_blueprint_cannot_make_the_scene_easier(tmp_path, body, words):
    sets = ["simulator.stand_in=true", "engine.retries=0", body]
    done = run_table("carla", tmp_path, [BRAKING], *sets, env=environment("carla"), status=3)
    assert words in done.stdout


@both_relays
def test_a_stack_gets_the_simulators_own_sensors_with_y_to_the_left(simulator, tmp_path):
    stack = {
        **{"name": "external", "topic": "found", "type": "geometry_msgs/PoseArray", "latency": 0.1},
        "command": [
            "python",
            str(ROOT / "test/stacks/sensor_stack.py"),
            str(tmp_path / "notes.json"),
            "--ros-args",
            "-p",
            "use_sim_time:=true",
        ],
    }
    sensors = {
        "radar": {"rate": 10},
        "camera": {"rate": 10, "image_width": 320, "image_height": 240},
        "lidar": {"rate": 10, "layout": "autoware", "resolution": 0.5},
    }
    sets = ["simulator.stand_in=true", f"detector={json.dumps(stack)}", f"sensors={json.dumps(sensors)}"]
    expected = [("pass", "1")]
    if simulator == "carla":  # the weather must reach its camera, which is too dark for this stack at night
        table = tmp_path / "day_and_night.csv"
        table.write_text(f"{','.join(INPUTS)},sun_altitude_angle\n22,-3,90,1.2,9,45\n22,-3,90,1.2,9,-5")
        sets += [f"method.file={table}", "inputs={sun_altitude_angle: [-10, 90]}"]
        expected += [("fail", "0")]
    run_table(simulator, tmp_path, [(22, -3, 90, 1.2, 9)], *sets, env=environment(simulator))
    assert [(row["verdict"], row["braked"]) for row in rows(tmp_path / "out")] == expected
    notes = json.loads((tmp_path / "notes.json").read_text())
    assert notes["frames"] == ["lidar", "radar", "camera_optical", "camera_optical"]
    assert notes["lidar_fields"][-1] == "channel"
    assert (notes["lidar_y"], notes["radar_y"]) == pytest.approx((-3, -3), abs=0.2)
    assert notes["radar_velocity"] == pytest.approx(-9, abs=0.2)
    assert notes["camera_bearing"] == pytest.approx(-7.9, abs=0.5)


@both_relays
def test_a_stand_in_cannot_pass_for_the_real_one(simulator):
    place = Place(simulator)
    with place.running():
        sets = place.sets or [f"engine.domain={place.domain}"]  # which the doctor must prefer to the shell's
        done = closecall("doctor", CONFIG / f"{simulator}.yaml", sets=sets, env=environment(simulator), status=1)
    assert "not running" not in done.stdout
    assert f"a stand-in answers in place of {TITLES[simulator]}" in done.stdout.splitlines()[-1]


@both_relays
@needs_launch
def test_the_launch_file_runs_a_rehearsal(simulator, tmp_path, monkeypatch):
    for name, value in environment(simulator).items():
        monkeypatch.setenv(name, value)
    arguments = [f"out:={tmp_path}/out", "simulator.stand_in:=true", "budget.runs:=2"]
    command = ["timeout", "-s", "KILL", "200", "ros2", "launch", ROOT / f"launch/{simulator}.launch.py", *arguments]
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert summary(tmp_path / "out")["tested"]["simulator"] == f"{TITLES[simulator]} stand-in"
