"""Campaigns in this process, for tests that need no command line."""

import tempfile
from pathlib import Path

import numpy as np

from closecall.campaign.file import load_campaign
from closecall.campaign.plan import Plan
from closecall.campaign.runs import Runs, Scenarios
from closecall.engines.local import LocalEngine

INPUTS = ("ped_x", "ped_y", "ped_orient", "ped_speed", "car_speed")
LOW, HIGH = np.array([20, -15, 40, 1, 1]), np.array([85, -2, 160, 5, 25])


def campaign_of(*overrides):
    with tempfile.NamedTemporaryFile(suffix=".yaml") as empty:
        return load_campaign(Path(empty.name), ["engine.name=local", *overrides])


def uniform_points(count, seed=0):
    return np.random.default_rng(seed).uniform(LOW, HIGH, (count, 5))


def run_points(points, *overrides, compiled=True, wrap=lambda engine, scene: engine):
    scene, points = Plan(campaign_of(*overrides)).scene, np.array(points, float)
    numbers = np.arange(len(points))
    engine = wrap(LocalEngine(scene, compiled=compiled), scene)
    return Runs.joined(list(engine.run(Scenarios(INPUTS, numbers, numbers + 1000, points), lambda: False)))


def table_of(path, points):
    """The overrides that run these points."""
    np.savetxt(path, points, delimiter=",", header=",".join(INPUTS), comments="")
    return ["method.name=table", f"method.file={path}"]
