"""The process that starts CARLA's bridge again, under `carla.launch.py`."""

import os
import subprocess
import sys

import psutil
import pytest
from support.command import until
from support.paths import ROOT, needs_data
from support.relays import Place
from support.skips import needs_launch

from closecall.ros.middleware import loopback_environment

pytestmark = needs_data
WRONG_VERSION = "CARLA python module version 0.9.16 required. Found: 0.9.15"
NO_SERVER = "Error: time-out of 2000ms while waiting for the simulator"
LAUNCH_FILE = """import launch, launch_ros.actions
def generate_launch_description():
    bridge = launch_ros.actions.Node(executable={!r}, on_exit=launch.actions.Shutdown())
    return launch.LaunchDescription([bridge])"""


def failing_bridge(folder, level, complaint, status):
    """It logs as the real one does, notes each start, and has more trouble while it shuts down."""
    (script := folder / "bridge").write_text(
        f"#!{sys.executable}\nimport sys, rclpy.logging\nopen('{folder}/starts', 'a').write('x')\n"
        f"rclpy.logging.get_logger('carla_ros_bridge').{level}({complaint!r})\n"
        f"print('context is not valid', file=sys.stderr)\nsys.exit({status})"
    )
    script.chmod(0o755)
    return script


def keeper(place, log, *command):
    words = ["timeout", "-s", "KILL", "200", sys.executable, "-m", "closecall.nodes.carla.keeper", log, *command]
    env = os.environ | loopback_environment() | place.env
    return psutil.Popen(words, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.mark.parametrize(("level", "complaint", "status"), [("fatal", WRONG_VERSION, 1), ("error", NO_SERVER, 0)])
def test_a_bridge_that_cannot_start_is_started_once(tmp_path, level, complaint, status):
    process = keeper(Place("carla"), tmp_path / "log", failing_bridge(tmp_path, level, complaint, status))
    assert process.communicate()[0].endswith(f"closecall: CARLA's bridge did not start: {complaint}\n")
    assert (process.returncode, (tmp_path / "starts").read_text()) == (3, "x")


def test_a_bridge_that_dies_at_work_is_started_again(tmp_path):
    place, log = Place("carla"), tmp_path / "log"
    with keeper(place, log, *place.command()) as process:
        try:
            assert any("The bridge is running" in line for line in process.stdout)
            children = process.children(recursive=True)
            next(it for it in children if it.cmdline()[1:3] == ["-m", "closecall.standins"]).kill()
            until(lambda: log.read_text().count("stand-in, ") == 2)
        finally:
            process.terminate()
        assert "starting it again" in process.stdout.read()
    assert process.returncode == 0


@needs_launch
def test_the_launch_ends_with_a_bridge_that_cannot_start(tmp_path):
    (index := tmp_path / "share/ament_index/resource_index/packages").mkdir(parents=True)
    (index / "carla_ros_bridge").touch()
    (share := tmp_path / "share/carla_ros_bridge").mkdir()
    bridge = failing_bridge(tmp_path, "fatal", WRONG_VERSION, 1)
    (share / "carla_ros_bridge.launch.py").write_text(LAUNCH_FILE.format(str(bridge)))
    env = os.environ | Place("carla").env
    env["AMENT_PREFIX_PATH"] += f":{tmp_path}"
    arguments = [ROOT / "launch/carla.launch.py", f"out:={tmp_path}/out"]
    command = ["timeout", "-s", "KILL", "200", "ros2", "launch", *arguments]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count(WRONG_VERSION), (tmp_path / "starts").read_text()) == (1, 1, "x")
    assert "Traceback" not in done.stdout, done.stdout
