"""Campaigns on the stand-ins, and stand-ins that a test starts itself."""

import json
import os
import random
import socket
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from closecall.campaign.file import load_campaign
from closecall.ros.messages import built
from closecall.ros.network import _is_quiet
from support.command import closecall, rows, without_dds_noise
from support.paths import CONFIG, DATA, needs_data
from support.scenes import INPUTS, table_of

both_relays = pytest.mark.parametrize("simulator", [pytest.param("carla", marks=needs_data), "prosivic"])
TITLES = {"carla": "CARLA", "prosivic": "Pro-SiVIC"}
CHECKS = ["starting speed", "frames and signs", "impacts", "near miss", "braking", "leftovers"]
BRAKING = (14.0, -2.0, 90.0, 1.2, 8.0)  # the car stops short, after 2 s


def environment(simulator):
    if simulator != "carla":
        return {}
    return built(DATA / "interfaces/carla_msgs", DATA / "interfaces/derived_object_msgs")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Place:
    """Where a stand-in lives, away from those of other tests."""

    def __init__(self, simulator):
        self.simulator, self.port = simulator, free_port()
        self.domain = next(n for n in random.sample(range(1, 15), 14) if _is_quiet(n))
        self.env = environment(simulator) | ({"ROS_DOMAIN_ID": str(self.domain)} if simulator == "carla" else {})
        self.sets = [f"simulator.port={self.port}", f"simulator.domain={self.domain}"] * (simulator == "prosivic")

    def command(self, *faults, options=()):
        where = ["--port", str(self.port), "--domain", str(self.domain)] * (self.simulator == "prosivic")
        asked = [word for fault in faults for word in ("--fault", fault)]
        return [sys.executable, "-m", "closecall.standins", self.simulator, *where, *asked, *options]

    def restarting(self, *faults, options=()):
        """The overrides with which the relay starts this stand-in itself."""
        command = json.dumps(self.command(*faults, options=options))
        return [*self.sets, "simulator.stand_in=true", f"simulator.restart_command={command}"]

    @contextmanager
    def running(self, *faults, options=()):
        command, env = self.command(*faults, options=options), {**os.environ, **self.env}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
            try:
                greeting = next(filter(without_dds_noise, iter(process.stdout.readline, "")), "")
                assert "stand-in, " in greeting, greeting
                yield process
            finally:
                process.kill()


def drawn(simulator, count, seed=0):
    """From the shipped campaign's ranges. Every other pedestrian is timed to meet the car."""
    ranges, rng = load_campaign(CONFIG / f"{simulator}.yaml").ranges(), np.random.default_rng(seed)
    points = rng.uniform(*np.array([ranges[name] for name in INPUTS]).T, (100 * count, 5))
    x, y, heading, walk, speed = points.T
    arrival = -y / (walk * np.sin(np.radians(heading)))
    meets = np.abs(x + (walk * np.cos(np.radians(heading)) - speed) * arrival) < 4
    return np.concatenate([points[meets][: count // 2], points[~meets][: count - count // 2]])


def run_table(simulator, folder, points, *sets, env=None, status=0, more=()):
    """The finished process. The results are in folder/out."""
    folder.mkdir(exist_ok=True)
    table = table_of(folder / "table.csv", points)
    weather = ["inputs={}"]
    arguments = [CONFIG / f"{simulator}.yaml", "--out", folder / "out", *more]
    return closecall("run", *arguments, sets=[*weather, *table, *sets], env=env, status=status)


def against_builtin(simulator, folder, points, *sets, relay_sets, env):
    """Pairs of rows: through the relay, and on the built-in simulator."""
    run_table(simulator, folder / "relay", points, *sets, *relay_sets, env=env)
    run_table(simulator, folder / "builtin", points, *sets, "simulator.name=builtin", "engine.name=local")
    return list(zip(rows(folder / "relay/out"), rows(folder / "builtin/out"), strict=True))


def checks(printed, mark):
    """The contract's checks that were printed with this mark."""
    return [name for name in CHECKS if f"{mark:6} {name}:" in printed]


def assert_keeps_the_contract(printed):
    assert checks(printed, "ok") == CHECKS
    assert "6 of 6 hits" in printed
    assert "50 repeats of one case agree within 0.000" in printed
    assert "13.89 m/s at the first sample" in printed
