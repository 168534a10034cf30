import json
import shutil
import subprocess

import pytest
import yaml
from support.command import closecall, rows, summary
from support.intersection import EXAMPLES, SHIPPED_LADDER
from support.paths import CONFIG, ROOT
from support.skips import needs_launch

from closecall.campaign.file import load_campaign
from closecall.campaign.plan import Plan
from closecall.errors import BadInput
from closecall.intersection import jobs
from closecall.intersection.check.stored import check

FIRST_STEPS = "inputs.step={max: 1}"
FLAT_OUT = """
import sys, rclpy
from geometry_msgs.msg import AccelStamped, TwistStamped
from nav_msgs.msg import Odometry
rclpy.init()
node, kind = rclpy.create_node("flat_out"), {"accel": AccelStamped, "twist": TwistStamped}[sys.argv[1]]
commands = node.create_publisher(kind, "command", 10)
def answer(odometry):
    command = kind(header=odometry.header)
    getattr(command, sys.argv[1]).linear.x = float(sys.argv[2])
    commands.publish(command)
node.create_subscription(Odometry, "odometry", answer, 10)
rclpy.spin(node)
"""


def plan(*overrides):
    return Plan(load_campaign(CONFIG / "intersection.yaml", overrides))


def test_the_shipped_ladder_is_accepted():
    assert [proof.accepted for _, _, proof in check(SHIPPED_LADDER)] == [True] * 8


def test_the_graph_gives_the_local_engines_verdicts_and_a_bag_of_the_failure(tmp_path):
    for engine in ("ros", "local"):
        options = ["--temperament", "aggressive", "--fail-on-failure", "--out", tmp_path / engine]
        told = closecall(
            "intersection", "drive", SHIPPED_LADDER, *options, sets=[f"engine={engine}", FIRST_STEPS], status=1
        )
        assert "It first fails at step 1." in told.stdout
    on_graph = rows(tmp_path / "ros")
    assert on_graph == rows(tmp_path / "local")
    assert [(row["step"], row["verdict"], row["left"]) for row in on_graph] == [("0", "pass", "0"), ("1", "fail", "1")]
    assert "LEFT: ego cuts off car1" in on_graph[1]["reason"]
    assert summary(tmp_path / "ros")["bags"] == 1


@needs_launch
def test_the_launch_file_drives_a_ladder_and_a_failure_reaches_the_shell(tmp_path):
    arguments = [f"out:={tmp_path}/out", "driver.rss:=false", "inputs.step:=1", "fail_on_failure:=true"]
    command = ["timeout", "-s", "KILL", "200", "ros2", "launch", ROOT / "launch/intersection.launch.py", *arguments]
    assert subprocess.run(command, capture_output=True).returncode == 1
    assert [row["verdict"] for row in rows(tmp_path / "out")] == ["fail"]


def test_the_example_planner_gives_way_where_the_autopilot_does_not(tmp_path):
    options = ["--campaign", EXAMPLES / "planner.yaml", "--out", tmp_path / "out"]
    closecall("intersection", "drive", SHIPPED_LADDER / "step01.json", *options)
    empty, with_a_car = rows(tmp_path / "out")
    assert (empty["verdict"], with_a_car["verdict"]) == ("pass", "pass")
    assert float(with_a_car["exit_time"]) > float(empty["exit_time"]) + 1


@pytest.mark.parametrize(
    ("kind", "value", "too_much"), [("Accel", 5, "accelerates at 5"), ("Twist", 9, "drives at 8.")]
)
def test_a_planner_that_drives_beyond_the_limits_never_passes(tmp_path, kind, value, too_much):
    row = drive_flat_out(tmp_path, kind, value)
    assert (row["verdict"], row["limits"], row["goal"]) == ("fail", "1", "0")
    assert row["reason"].startswith(f"LIMITS: ego {too_much}")


def test_a_planner_that_answers_with_no_number_is_an_error(tmp_path):
    row = drive_flat_out(tmp_path, "Accel", "nan", status=3)
    assert row["verdict"] == "error"
    assert "not a number" in row["reason"]


def drive_flat_out(tmp_path, kind, value, status=0):
    """The one run of a planner that always gives the same command, at an empty junction without signs."""
    (tmp_path / "flat_out.py").write_text(FLAT_OUT)
    jobs.new(EXAMPLES / "y_junction/1.yaml", tmp_path / "case.json")
    command = f"python flat_out.py {kind.lower()} {value}"
    driver = {"name": "external", "command": command, "type": f"geometry_msgs/{kind}Stamped", "latency": 0}
    campaign = {"scene": "intersection", "cases": "case.json", "inputs": {"step": 0}, "driver": driver}
    (tmp_path / "campaign.yaml").write_text(yaml.safe_dump(campaign))
    closecall("run", tmp_path / "campaign.yaml", "--out", tmp_path / "out", status=status)
    [row] = rows(tmp_path / "out")
    return row


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("method=random", "the method must be table"),
        ("simulator.profile=prescan", "only ideal"),
        ("driver.temperament=wild", "cautious"),
        ("cases=nowhere", "does not exist"),
        ("inputs.step=20", "0 runs"),
    ],
)
def test_a_campaign_that_cannot_be_driven_is_refused(override, cause):
    with pytest.raises(BadInput, match=cause):
        plan(override)


def test_cases_of_two_ladders_are_refused(tmp_path):
    shutil.copy(SHIPPED_LADDER / "step02.json", tmp_path)
    jobs.new(EXAMPLES / "y_junction/1.yaml", tmp_path / "other.json")
    with pytest.raises(BadInput, match="not steps of one ladder"):
        plan(f"cases={tmp_path}")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda case: {"passing": case["separating"]}, "the passing witness fails"),
        (lambda case: {"cars": case["cars"][:1]}, "does not add a car"),
        (lambda case: {"cars": [case["cars"][0], case["cars"][1] | {"speeds": [0] * 141}]}, "of no added car"),
        (lambda case: {"frame": case["frame"] | {"stop_signs": []}}, "stop_signs differs"),
    ],
)
def test_a_last_step_that_has_been_made_easier_or_unsolvable_is_refused(tmp_path, edit, cause):
    shutil.copy(SHIPPED_LADDER / "step01.json", tmp_path)
    case = json.loads((SHIPPED_LADDER / "step02.json").read_text())
    (tmp_path / "step02.json").write_text(json.dumps(case | edit(case)))
    with pytest.raises(BadInput, match=f"step02.json: .*{cause}"):
        plan(f"cases={tmp_path}")


def test_steps_may_be_left_out(tmp_path):
    for name in ("step03.json", "step06.json"):
        shutil.copy(SHIPPED_LADDER / name, tmp_path)
    assert plan(f"cases={tmp_path}").scene.listed()["step"].tolist() == [0, 3, 6]
