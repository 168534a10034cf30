"""Users' stacks, as separate processes that publish the real message types."""

import json
import os
import re
import subprocess
import sys

import pytest
from support.command import closecall, rows, summary
from support.paths import CONFIG, DATA, ROOT, needs_data
from support.scenes import run_points, table_of, uniform_points

from closecall.bags.reader import read_bag, read_trace
from closecall.ros.messages import built
from closecall.scene.actors import VX, VY, X, Y

ORACLE = ROOT / "test/stacks/oracle.py"
EXAMPLE = ROOT / "examples/lidar_stack/campaign.yaml"
POSES = "geometry_msgs/msg/PoseArray"
MOUNTS = "sensors.lidar={x: 1, yaw: 90}", "sensors.base_x=-1.3"
HIT, MISS = [33, -4, 70, 2, 15], [30, -12, 90, 1, 15]
SHORT = [[8, -2, 90, 5, speed] for speed in (20, 21, 22)]


def stack(type_name, *options, key="detector", **settings):
    command = ["python", str(ORACLE), type_name, *map(str, options), "--ros-args", "-p", "use_sim_time:=true"]
    values = {"name": "external", "topic": "seen", "type": type_name, "latency": 0, "command": command} | settings
    return f"{key}={json.dumps(values)}"


def run(tmp_path, points, *sets, out="out", status=0, env=None, campaign=CONFIG / "pedestrian.yaml", retries=0):
    sets = [*sets, *table_of(tmp_path / "t.csv", points), f"engine.retries={retries}"]
    closecall("run", campaign, "--out", tmp_path / out, sets=sets, status=status, env=env)
    return rows(tmp_path / out)


def installed(type_name):
    package = DATA / "interfaces" / type_name.partition("/")[0]
    return built(package) if package.is_dir() else None


@pytest.mark.parametrize(
    ("type_name", "frame"),
    [
        (POSES, "lidar"),
        pytest.param("vision_msgs/msg/Detection2DArray", "camera_optical", marks=needs_data),
        pytest.param("vision_msgs/msg/Detection3DArray", "camera_optical", marks=needs_data),
        pytest.param("derived_object_msgs/msg/ObjectArray", "map", marks=needs_data),
        pytest.param("autoware_perception_msgs/msg/DetectedObjects", "lidar", marks=needs_data),
        pytest.param("autoware_perception_msgs/msg/TrackedObjects", "base_link", marks=needs_data),
        pytest.param("autoware_perception_msgs/msg/PredictedObjects", "map", marks=needs_data),
    ],
)
def test_each_adapter_finds_the_pedestrian_and_its_velocity(tmp_path, type_name, frame):
    sets = stack(type_name, "--frame", frame, latency=0.1), *MOUNTS, "record=all"
    (row,) = run(tmp_path, [HIT], *sets, env=installed(type_name))
    assert (row["verdict"], row["braked"]) == ("pass", "1") and run_points([HIT]).failed[0]
    trace = read_trace(tmp_path / "out/bags/run_000000")
    assert [len(it.objects) for it in trace.detections[:4]] == [0, 0, 1, 1]
    state = [X, Y, VX, VY]
    assert trace.detections[25].objects[0, state] == pytest.approx(trace.frames[25].actors[1, state], abs=0.02)


@pytest.mark.parametrize(
    "type_name",
    [
        "geometry_msgs/msg/AccelStamped",
        "geometry_msgs/msg/Twist",
        "geometry_msgs/msg/TwistStamped",
        pytest.param("ackermann_msgs/msg/AckermannDriveStamped", marks=needs_data),
        pytest.param("autoware_control_msgs/msg/Control", marks=needs_data),
        pytest.param("carla_msgs/msg/CarlaEgoVehicleControl", marks=needs_data),
    ],
)
def test_a_stack_brakes_by_itself_within_the_cars_limits(tmp_path, type_name):
    sets = "detector=none", stack(type_name, key="brakes")
    hit, miss, too_near = run(tmp_path, [HIT, MISS, [14, -2, 90, 2, 20]], *sets, env=installed(type_name))
    assert (hit["verdict"], hit["false_alarm"], miss["false_alarm"]) == ("pass", "0", "1")
    assert (too_near["verdict"], too_near["avoidable"]) == ("fail", "") and summary(tmp_path / "out")["failures"] == 1


@needs_data
@pytest.mark.parametrize(
    "type_name",
    [
        "autoware_perception_msgs/msg/DetectedObjects",
        "derived_object_msgs/msg/ObjectArray",
        "vision_msgs/msg/Detection3DArray",
    ],
)
def test_an_object_of_unknown_class_counts_as_an_obstacle(tmp_path, type_name):
    (row,) = run(tmp_path, [HIT], stack(type_name, "--unclassified"), env=installed(type_name))
    assert (row["verdict"], row["detection"], row["braked"]) == ("pass", "1", "1")


@needs_data
def test_a_control_with_a_velocity_and_no_acceleration_is_followed(tmp_path):
    control = "autoware_control_msgs/msg/Control"
    sets = "detector=none", stack(control, "--by-velocity", key="brakes")
    hit, away = run(tmp_path, [HIT, [30, -4, 270, 1, 15]], *sets, env=installed(control))
    assert (hit["verdict"], hit["braked"], away["braked"]) == ("pass", "1", "0")


def test_a_slow_stack_gets_the_fast_ones_result_and_its_slowness_is_shown(tmp_path):
    fast = run(tmp_path, SHORT[:1], stack(POSES), out="fast")
    assert run(tmp_path, SHORT[:1], stack(POSES, "--sleep", 0.3), out="slow") == fast
    assert summary(tmp_path / "slow")["latency"] == 0 and summary(tmp_path / "slow")["response_time"] > 0


def test_a_timer_driven_stack_with_a_long_memory_leaks_nothing_into_the_next_run(tmp_path):
    sets = stack(POSES, "--timer", 0.1, "--remember", 25, sync="timer", rate=10), "record=all"
    assert [row["verdict"] for row in run(tmp_path, [HIT, MISS], *sets)] == ["pass", "pass"]
    trace = read_trace(tmp_path / "out/bags/run_000001")
    reported = [row[Y] for it in trace.detections for row in it.objects]
    assert len(reported) > 30 and max(reported) < -9


def test_a_brake_that_stays_on_is_not_carried_into_the_next_run_and_the_retry_is_shown(tmp_path):
    sets = "detector=none", stack("geometry_msgs/msg/AccelStamped", "--fault", "latch", key="brakes")
    *_, second = runs = run(tmp_path, [[40, -12, 90, 1, 20]] * 2, *sets, retries=1)
    assert runs[0]["braked"] == "1" and second | {"run": "0", "seed": runs[0]["seed"]} == runs[0]
    ((cause, retried),) = summary(tmp_path / "out")["retry_causes"].items()
    assert "still acts on the last run" in cause and retried == [1] and second["verdict"] == "pass"
    assert f'<flakyError message="{cause}"' in (tmp_path / "out/junit.xml").read_text()
    assert cause in (tmp_path / "out/report.html").read_text()
    assert "still acts" in (tmp_path / "out/bags/run_000001/first_try/controller.log").read_text()


def test_a_timer_that_repeats_an_old_frame_is_no_answer(tmp_path):
    frozen = stack(POSES, "--timer", 0.05, "--fault", "freeze", sync="timer", timeout=2)
    (row,) = run(tmp_path, [HIT], frozen, "record=none", status=3)
    assert "repeats an old stamp" in row["reason"]


@pytest.mark.parametrize(
    ("fault", "cause"), [("mute", "silent on /seen for 2 s"), ("exit", "status 1 (out of memory)")]
)
def test_a_stack_that_falls_silent_or_exits_makes_an_error_with_a_bag(tmp_path, fault, cause):
    runs = run(tmp_path, SHORT, stack(POSES, "--fault", fault, "--at-speed", 21, timeout=2), status=3)
    assert [row["verdict"] == "error" for row in runs] == [False, True, False] and cause in runs[1]["reason"]
    assert (tmp_path / "out/junit.xml").read_text().count("<error ") == 1
    assert len(read_trace(tmp_path / "out/bags/run_000001").frames) == 5
    logs = [log.read_text() for log in tmp_path.glob("out/bags/run_000001/*.log")]
    assert any(cause in log for log in logs)


def test_one_stack_that_the_user_started_serves_two_campaigns(tmp_path):
    env = {"ROS_DOMAIN_ID": "17", "XDG_STATE_HOME": str(tmp_path)}
    command = [
        sys.executable,
        ORACLE,
        POSES,
        "--timer",
        "0.05",
        "--ros-args",
        "-p",
        "use_sim_time:=true",
        "-r",
        "__ns:=/car",
    ]
    sets = stack(POSES, command=None, sync="timer"), "record=all", "engine.namespace=car"
    with subprocess.Popen(["timeout", "-s", "KILL", "200", *command], env=os.environ | env) as oracle:
        try:
            for out in "first", "second":
                assert run(tmp_path, [HIT], *sets, out=out, env=env)[0]["verdict"] == "pass"
        finally:
            oracle.terminate()
    first, second = (read_bag(tmp_path / out / "bags/run_000000")[0].truths for out in ("first", "second"))
    assert second[0].header.stamp.sec > first[max(first)].header.stamp.sec


def test_the_example_has_a_real_weakness_and_worse_stacks_do_plainly_worse(tmp_path):
    points = uniform_points(300, seed=1)
    points = points[points[:, 4] > 15]
    margin = run_points(points).column("margin")
    points = [*points[margin <= 0][:8], *points[margin > 3][:3]]
    changes = {
        "example": (),
        "late": ("detector.latency=1",),
        "blind": (stack(POSES, "--fault", "blind"),),
        "always": (stack(POSES, "--fault", "phantom"),),
    }
    for name, sets in changes.items():
        run(tmp_path, points, *sets, "record=none", out=name, campaign=EXAMPLE)
    example, late, blind, always = (summary(tmp_path / name) for name in changes)
    assert 0 < example["avoidable"] <= example["failures"] < late["failures"] <= blind["failures"] == 8
    assert always["false_alarms"] >= example["false_alarms"] + 3


@pytest.mark.parametrize(
    ("sets", "advice"),
    [
        ([stack(POSES, "--fault", "wants_images", startup_timeout=8)], "renders no images"),
        ([stack(POSES, "--frame", "velodyne"), "record.topics=[debug]"], "(?s)frame 'velodyne'.*publishes debug"),
        ([stack(POSES, command=f"python {ORACLE} {POSES} --fault wall_time")], "use_sim_time"),
        ([stack(POSES, command=f"python {ORACLE} geometry_msgs/msg/Twist")], "is geometry_msgs/msg/Twist"),
    ],
)
def test_the_doctor_says_what_to_change(sets, advice):
    assert re.search(advice, closecall("doctor", EXAMPLE, sets=sets, status=1).stdout)


def test_the_doctor_passes_the_example():
    assert "use_sim_time on node lidar_clusters is set" in closecall("doctor", EXAMPLE).stdout
