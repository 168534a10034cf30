"""Campaigns across real rclpy processes."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from support.command import closecall, command_line, is_gone, rows, summary, until
from support.paths import CONFIG, ROOT
from support.scenes import table_of

PLUGINS = ROOT / "test/stacks/plugins.py"
THREE = [[25, -3, 90, 2, 20], [25, -3, 90, 2, 21], [25, -3, 90, 2, 22]]


@pytest.fixture
def busy_machine():
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    yield
    for hog in hogs:
        hog.kill()
        hog.wait()


def assert_engines_agree(tmp_path, config, *sets):
    for engine in "ros", "local":
        closecall("run", CONFIG / config, "--out", tmp_path / engine, sets=[*sets, f"engine.name={engine}"])
    assert rows(tmp_path / "ros") == rows(tmp_path / "local")
    return summary(tmp_path / "ros")


def test_the_graph_and_the_local_engine_agree_with_the_mock(tmp_path):
    totals = assert_engines_agree(tmp_path, "pedestrian.yaml", "budget.runs=25", "simulator.profile=prosivic")
    assert totals["runs"] == 25 and totals["bags"] == totals["failures"]


def test_they_agree_with_the_reference_stack_on_a_busy_machine(tmp_path, busy_machine):
    sets = "budget.runs=20", "inputs.ped_x={min: 20, max: 30}", "inputs.car_speed={min: 12, max: 25}", "inputs.ped_y=-4"
    totals = assert_engines_agree(tmp_path, "aeb.yaml", *sets, "seed=2")
    assert totals["failures"] > 0


def test_they_agree_with_a_python_class_on_the_lidar(tmp_path):
    detector = "detector.name=python", f"detector.class={PLUGINS}:Lidar", "detector.sensors=[lidar]"
    assert_engines_agree(tmp_path, "aeb.yaml", *detector, "sensors.lidar.rate=10", *table_of(tmp_path / "t.csv", THREE))
    assert {row["detection"] for row in rows(tmp_path / "ros")} == {"1"}


@pytest.mark.parametrize(
    ("does", "cause"), [("die", "node detector died"), ("hang", "detector was silent on detections")]
)
def test_a_node_that_dies_or_hangs_makes_an_error_and_the_campaign_goes_on(tmp_path, does, cause):
    detector = (
        "detector.name=python",
        f"detector.class={PLUGINS}:AtSpeed",
        f"detector.options={{speed: 21, does: {does}}}",
    )
    sets = [*detector, "brakes.name=none", "engine.retries=0", "engine.timeout=5", *table_of(tmp_path / "t.csv", THREE)]
    closecall("run", CONFIG / "aeb.yaml", "--out", tmp_path / "out", sets=sets, status=3)
    runs = rows(tmp_path / "out")
    assert [row["verdict"] == "error" for row in runs] == [False, True, False] and cause in runs[1]["reason"]
    assert (tmp_path / "out/junit.xml").read_text().count("<error ") == 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_every_node_and_keeps_what_is_done(tmp_path, number):
    command = command_line(
        "run", CONFIG / "pedestrian.yaml", "--out", tmp_path, sets=["budget.runs=9999", "record=all"]
    )
    with psutil.Popen(["timeout", "-s", "KILL", "200", *command]) as guard:
        until(lambda: len(list(tmp_path.glob("bags/*"))) >= 3)
        launcher, *nodes = guard.children(recursive=True)
        launcher.send_signal(number)
        assert guard.wait() == 3 and len(nodes) >= 5 and all(map(is_gone, nodes))
    totals = summary(tmp_path)
    assert not totals["finished"] and totals["errors"] == 0 and totals["runs"] == len(rows(tmp_path)) >= 3
    assert len(list(tmp_path.glob("bags/*/metadata.yaml"))) == totals["runs"]


def test_nodes_that_fail_to_find_each_other_are_started_again(tmp_path):
    """The first recorder listens on another topic, so that the detector cannot match it."""
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        f"if 'recorder' in sys.orig_argv and not os.path.exists(mark := '{tmp_path}/tried'):\n"
        "    open(mark, 'w').close()\n"
        "    sys.argv += ['-r', 'detections:=elsewhere']\n"
    )
    env = {"PYTHONPATH": os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))}
    sets = "budget.runs=2", "engine.timeout=4"
    closecall("run", CONFIG / "pedestrian.yaml", "--out", tmp_path / "out", sets=sets, env=env)
    assert "no connection to" in "".join(log.read_text() for log in tmp_path.glob("out/logs/*"))
    assert summary(tmp_path / "out")["runs"] == 2


def test_a_message_packages_sources_in_the_working_folder_do_no_harm(tmp_path):
    (tmp_path / "tf2_msgs/msg").mkdir(parents=True)
    closecall("run", CONFIG / "pedestrian.yaml", "--out", "out", sets=["budget.runs=1"], cwd=tmp_path)
    assert summary(tmp_path / "out")["runs"] == 1


def test_a_node_that_cannot_set_itself_up_says_why(tmp_path):
    (tmp_path / "tf2_msgs").mkdir()
    (tmp_path / "tf2_msgs/__init__.py").write_text("raise OSError('a broken install')")
    env = {"PYTHONPATH": os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))}
    done = closecall("run", CONFIG / "pedestrian.yaml", "--out", tmp_path / "out", env=env, status=3)
    assert "node simulator: OSError: a broken install" in done.stdout


# The nodes see the wall clock an hour ahead of the coordinator, as if it had stepped back since they began.
CLOCK_AHEAD = """
import sys, time
if "closecall.nodes" in sys.orig_argv:
    seconds, nanoseconds = time.time, time.time_ns
    time.time, time.time_ns = lambda: seconds() + 3600, lambda: nanoseconds() + 3600 * 10**9
"""


def test_a_wall_clock_that_steps_back_stops_no_run(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(CLOCK_AHEAD)
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])}
    closecall("run", CONFIG / "pedestrian.yaml", "--out", tmp_path / "out", sets=["budget.runs=3"], env=env)
    assert len(rows(tmp_path / "out")) == 3
