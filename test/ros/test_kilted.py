"""The graph on the wheels of ROS 2 Kilted, whose Fast DDS is version 3. `make kilted` installs them."""

import os
import subprocess

import pytest
from support.command import closecall, summary
from support.network import assert_it_braked, chain, isolated, needs_a_network, one_run
from support.paths import CONFIG, ROOT

from closecall.ros.middleware import PROFILES

KILTED = ROOT / ".venv-kilted"
PYTHON = KILTED / "bin/python"
# Nothing of the tests' own ROS may reach the other one.
ALONE = dict.fromkeys(("LD_LIBRARY_PATH", "AMENT_PREFIX_PATH", "_ROS_WHEELS_BOOTSTRAP_COMPLETE"), "")
ALONE["PYTHONPATH"] = str(ROOT / "src")
pytestmark = [needs_a_network, pytest.mark.skipif(not PYTHON.exists(), reason="run `make kilted` first")]


def on_kilted(folder, *sets, env=()):
    return isolated(folder, one_run(folder, *sets), env=ALONE | dict(env), program=[PYTHON, "-m", "closecall"])


def test_the_second_environment_loads_fast_dds_3():
    script = "import rclpy; rclpy.init(); print(open('/proc/self/maps').read())"
    loaded = subprocess.check_output([PYTHON, "-c", script], env=os.environ | ALONE | {"AMENT_PREFIX_PATH": KILTED})
    assert b"libfastdds" in loaded and b"libfastrtps" not in loaded


def test_closecall_installs_and_estimates_over_the_numpy_of_ubuntu_24_04(tmp_path):
    script = "import numpy; print(numpy.__version__)"
    assert subprocess.check_output([PYTHON, "-c", script], env=os.environ | ALONE).startswith(b"1.26.")
    command = [PYTHON, "-m", "closecall", "run", CONFIG / "risk.yaml", "--set", "engine.name=local", "--out", tmp_path]
    subprocess.run(command, env=os.environ | ALONE, check=True)
    assert 0.005 < summary(tmp_path)["probability"] < 0.06


def test_a_stack_runs_on_loopback_alone_and_its_bag_is_scored_here(tmp_path):
    done = on_kilted(tmp_path, chain(), "sensors.lidar.channels=64", "record=all")
    assert (done.returncode, done.addresses) == (0, ["127.0.0.1"]), done.stdout + done.stderr
    assert_it_braked(tmp_path)
    printed = done.stdout + done.stderr + "".join(log.read_text() for log in tmp_path.glob("out/logs/*.log"))
    assert "XMLPARSER" not in printed and "deprecated" not in printed
    assert "pass" in closecall("score", tmp_path / "out/bags/run_000000").stdout


@pytest.mark.parametrize("variable", ["FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"])
def test_a_profile_for_fast_dds_2_that_is_dropped_stops_the_campaign(tmp_path, variable):
    (profile := tmp_path / "old.xml").write_text((PROFILES / "2/loopback.xml").read_text())
    done = on_kilted(tmp_path, env={variable: profile})
    assert done.returncode == 3 and f"{variable}=" in done.stdout, done.stdout + done.stderr
