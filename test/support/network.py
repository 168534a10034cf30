"""Campaigns on a stack that passes clouds along, and a network of their own in which to watch them."""

import json
import os
import subprocess
import sys

import pytest
from night.campaign import has_namespaces, in_namespaces
from scaling import DUMMY

from support.command import DEADLINE, rows
from support.paths import CONFIG, ROOT
from support.scenes import table_of

CHAIN = ROOT / "test/stacks/cloud_chain.py"
HIT = [18, -3, 90, 1.8, 10]  # a collision, unless the car brakes
needs_a_network = pytest.mark.skipif(not has_namespaces(DUMMY), reason="no leave to make namespaces")


def chain(command=("python", str(CHAIN)), **settings):
    stack = {"name": "external", "topic": "found", "type": "geometry_msgs/PoseArray", "latency": 0.1}
    return f"detector={json.dumps(stack | {'command': command} | settings)}"


def one_run(folder, *sets):
    """The arguments of `closecall`."""
    sets = [*sets, *table_of(folder / "cases.csv", [HIT]), "engine.retries=0"]
    return ["run", str(CONFIG / "aeb.yaml"), "--out", str(folder / "out"), *(f"--set={it}" for it in sets)]


def assert_it_braked(folder):
    (row,) = rows(folder / "out")
    assert (row["verdict"], row["braked"]) == ("pass", "1"), row


def isolated(folder, arguments, *, env=(), program=(sys.executable, "-m", "closecall")):
    """The finished process, with `addresses`: all that were listened on. An empty value in `env` unsets its name."""
    notes, given = folder / "addresses.json", dict(env)
    changes = [f"--unset={name}" for name, value in given.items() if not value]
    changes += [f"{name}={value}" for name, value in given.items() if value]
    watch = [sys.executable, ROOT / "test/ros/watch_sockets.py", notes]
    command = [*in_namespaces(DUMMY), *watch, "timeout", "-s", "KILL", str(DEADLINE), "env", *changes, *program]
    open_shell = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
    done = subprocess.run([*command, *arguments], cwd=folder, env=open_shell, capture_output=True, text=True)
    done.addresses = json.loads(notes.read_text())
    return done
