"""Stacks of several nodes: every part must be fed, and must have answered, before the world goes on."""

import json
import sys

import psutil
import pytest
from support.command import closecall, is_gone, rows, summary, until
from support.paths import DATA, ROOT, needs_data
from support.scenes import table_of

from closecall.ros.messages import built

CHAIN = ROOT / "test/stacks/chain"
PIPELINE = f"{sys.executable} {ROOT}/test/stacks/pipeline.py"
SIM_TIME = "--ros-args -p use_sim_time:=true"
HIT = [16, -2.4, 90, 1.5, 9]


def pipeline(folder, eyes="", brakes="", *, script=None, **settings):
    """A campaign whose start script runs both nodes of the pipeline, with these options."""
    folder.mkdir(exist_ok=True)
    script = script or f"{PIPELINE} eyes {eyes} {SIM_TIME} &\n{PIPELINE} brakes {brakes} {SIM_TIME} &\nwait"
    (folder / "start.sh").write_text(script)
    stack = {"name": "external", "topic": "command", "type": "geometry_msgs/msg/AccelStamped", "latency": 0}
    stack |= {"command": "bash start.sh", "standstill": 0} | settings
    (folder / "campaign.yaml").write_text(json.dumps({"brakes": stack, "record": "none"}))
    return folder / "campaign.yaml"


def margins(campaign, runs=1, status=0, sets=(), env=None):
    out = campaign.parent.with_name(f"{campaign.parent.name}-results")
    table = table_of(out.with_suffix(".csv"), [HIT] * runs)
    done = closecall("run", campaign, "--out", out, sets=[*table, *sets], status=status, env=env)
    return done.stdout if status else [row["margin"] for row in rows(out)]


@pytest.fixture(scope="module")
def usual_margin(tmp_path_factory):
    (margin,) = margins(pipeline(tmp_path_factory.mktemp("usual") / "stack"))
    assert float(margin) > 0
    return margin


def test_a_stated_latency_acts_also_when_the_stack_has_its_own_brakes(tmp_path):
    for name, sets in {"sound": [], "late": ["detector.latency=1.5"]}.items():
        closecall("run", CHAIN / "sound.yaml", "--out", tmp_path / name, sets=[*sets, "record=none"])
    assert [summary(tmp_path / name)["failures"] for name in ("sound", "late")] == [0, 3]


def test_perception_that_starts_late_is_waited_for(tmp_path):
    closecall("run", CHAIN / "late-start.yaml", "--out", tmp_path, sets=["method.repeats=1"])
    assert [row["verdict"] for row in rows(tmp_path)] == ["pass"] * 3


@pytest.mark.parametrize(
    ("campaign", "cause"),
    [
        ("forgotten-remap", "node aeb reads /vehicle/odom, which nobody publishes: remap it to /odom"),
        ("no-images", "node camera_detector reads /front_camera/image_raw, which nobody publishes: the built-in"),
    ],
)
def test_an_input_that_nobody_feeds_stops_the_campaign_and_the_doctor_names_it(tmp_path, campaign, cause):
    file, sets = CHAIN / f"{campaign}.yaml", ["detector.timeout=2", *["brakes.timeout=2"] * (campaign != "no-images")]
    assert cause in closecall("run", file, "--out", tmp_path, sets=sets, status=3).stdout
    assert [row["verdict"] for row in rows(tmp_path)] == ["error"]
    assert cause in closecall("doctor", file, sets=sets, status=1).stdout


def test_an_input_may_be_listed_as_unused(tmp_path, usual_margin):
    campaign = pipeline(tmp_path / "stack", brakes="--fault optional_input", unused_inputs=["override"])
    assert margins(campaign) == [usual_margin]


def test_a_node_that_is_connected_and_never_answers_stops_the_campaign(tmp_path):
    campaign = pipeline(tmp_path / "stack", eyes="--fault mute", startup_timeout=15)
    assert "node brakes reads /walkers, on which nothing is sent" in margins(campaign, status=3)


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ({"eyes": "--sleep 0.06"}, {}),
        ({"eyes": "--fault events_only"}, {"unused_inputs": ["/walkers"]}),
        ({"eyes": "--fault polls"}, {"timeout": 3}),
        ({}, {"restart_each_run": True}),
    ],
    ids=["slow", "events only", "never idle", "restarted"],
)
def test_a_timer_acts_on_the_same_frame_however_its_input_comes(tmp_path, usual_margin, options, settings):
    assert margins(pipeline(tmp_path / "stack", **options, **settings), runs=2) == [usual_margin] * 2


def test_a_slow_node_that_skips_frames_gets_the_fast_ones_result(tmp_path):
    fast = margins(pipeline(tmp_path / "fast", eyes="--every 4"))
    assert margins(pipeline(tmp_path / "slow", eyes="--every 4 --sleep 0.2"), runs=2) == fast * 2


def test_an_inner_node_that_dies_in_a_run_makes_an_error_and_the_stack_is_restarted(tmp_path, usual_margin):
    assert margins(pipeline(tmp_path / "stack", eyes="--fault dies_once", timeout=3)) == [usual_margin]
    (cause,) = summary(tmp_path / "stack-results")["retry_causes"]
    assert "inner topic /walkers" in cause and "MemoryError: the GPU is full" in cause


@pytest.mark.parametrize("other", ["eyes", "brakes"])
def test_a_node_that_dies_on_an_import_is_named_with_its_error_without_a_wait(tmp_path, other):
    script = f"{sys.executable} broken.py &\n{PIPELINE} {other} {SIM_TIME} &\nwait"
    campaign = pipeline(tmp_path / "stack", script=script, startup_timeout=3600)
    (campaign.parent / "broken.py").write_text("import os\nimport no_such_model\n")
    said = margins(campaign, status=3)
    assert "broken.py has died: ModuleNotFoundError: No module named 'no_such_model'" in said and "line 2" in said


def test_a_crash_stops_the_campaign_though_the_stack_looks_whole(tmp_path):
    script = f"{sys.executable} radar.py\n{PIPELINE} eyes {SIM_TIME} &\n{PIPELINE} brakes {SIM_TIME}"
    campaign = pipeline(tmp_path / "stack", script=script)
    (campaign.parent / "radar.py").write_text("import no_such_model\n")
    assert "radar.py has died: ModuleNotFoundError" in margins(campaign, status=3)


def test_a_node_that_dies_is_named_though_it_logs_to_a_file(tmp_path):
    script = f"mkdir logs; {sys.executable} broken.py >logs/eyes.log 2>&1 &\n{PIPELINE} brakes {SIM_TIME}"
    campaign = pipeline(tmp_path / "stack", script=script, startup_timeout=3600)
    (campaign.parent / "broken.py").write_text("import no_such_model\n")
    assert "broken.py has died: ModuleNotFoundError" in margins(campaign, status=3)


def test_the_node_behind_an_unused_input_must_still_be_fed_and_alive(tmp_path, usual_margin):
    unfed = pipeline(
        tmp_path / "unfed", eyes="--ros-args -r ground_truth:=truth --", unused_inputs=["walkers"], timeout=2
    )
    assert "node eyes reads /truth, which nobody publishes" in margins(unfed, status=3)
    assert margins(pipeline(tmp_path / "dies", eyes="--fault dies_once", unused_inputs=["walkers"])) == [usual_margin]
    assert "the GPU is full" in str(summary(tmp_path / "dies-results")["retry_causes"])


def test_a_node_on_wall_time_stops_the_campaign(tmp_path):
    campaign = pipeline(tmp_path / "stack", script=f"{PIPELINE} eyes &\n{PIPELINE} brakes {SIM_TIME}", timeout=2)
    assert "use_sim_time on node eyes is false" in margins(campaign, status=3)


def test_a_latched_message_does_not_feed_a_volatile_subscription(tmp_path):
    campaign = pipeline(tmp_path / "stack", "--fault latched", "--fault optional_input", startup_timeout=15)
    assert "reads /override, and may have missed its latched message" in margins(campaign, status=3)


def test_a_part_that_joins_after_some_runs_stops_the_campaign(tmp_path):
    said = margins(pipeline(tmp_path / "stack", eyes="--joins-in-run 1"), runs=4, status=3)
    assert "began to read /sensors/radar/objects only after some runs" in said


def test_a_node_that_is_no_part_of_the_loop_may_be_missing_or_go_unfed(tmp_path, usual_margin):
    nodes = ["eyes", "brakes", f"brakes --fault optional_input {SIM_TIME} -r __ns:=/viewer --"]
    script = "".join(f"{PIPELINE} {node} {SIM_TIME} &\n" for node in nodes) + "no_such_viewer\nwait"
    assert margins(pipeline(tmp_path / "stack", script=script)) == [usual_margin]


def test_a_setting_of_a_sensor_that_the_stack_does_not_read_is_refused(tmp_path):
    said = margins(pipeline(tmp_path / "stack"), sets=["sensors.lidar.channels=64"], status=3)
    assert "sensors.lidar.channels: has no effect" in said


def test_a_stack_that_is_started_twice_is_refused(tmp_path):
    script = "".join(f"{PIPELINE} {node} {SIM_TIME} &\n" for node in ("eyes", "brakes", "brakes")) + "wait"
    assert "/command has 2 publishers" in margins(pipeline(tmp_path / "stack", script=script, timeout=2), status=3)


def test_the_doctor_checks_every_nodes_clock_and_ends_nodes_that_left_their_process_group(tmp_path):
    script = f"""
    timeout -s KILL 200 {PIPELINE} eyes & echo $! >>pids
    (setsid env -u CLOSECALL_LAUNCHER timeout -s KILL 200 {PIPELINE} brakes {SIM_TIME} & echo $! >>pids)
    wait"""
    said = closecall("doctor", pipeline(tmp_path, script=script, timeout=2), status=1).stdout
    assert "CHANGE use_sim_time on node eyes is false" in said and "ok     use_sim_time on node brakes is set" in said
    pids = [int(word) for word in (tmp_path / "pids").read_text().split()]
    assert len(pids) == 2
    until(lambda: all(not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)) for pid in pids), seconds=10)


LOOKS_UP_ONCE = """
import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage
rclpy.init()
node, heard = rclpy.create_node("once"), []
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
node.create_subscription(TFMessage, "/tf_static", heard.append, latched)
while not heard:
    rclpy.spin_once(node)
print({it.child_frame_id: it.transform.translation.z for it in heard[0].transforms})
"""


@needs_data
def test_the_sensors_transforms_are_there_before_the_stack_publishes_anything(tmp_path):
    script = f"{sys.executable} once.py\n{PIPELINE} eyes {SIM_TIME} &\n{PIPELINE} brakes {SIM_TIME}"
    campaign = pipeline(tmp_path / "stack", script=script)
    (campaign.parent / "once.py").write_text(LOOKS_UP_ONCE)
    margins(campaign, env=built(DATA / "interfaces/tf2_msgs"))
    assert "'lidar': 1.8" in (tmp_path / "stack-results/logs/controller-stack.log").read_text()
