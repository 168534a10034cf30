"""The grids of the Euro NCAP scenes, and their runs without brakes."""

import numpy as np

from closecall.campaign.file import load_campaign
from closecall.campaign.plan import Plan
from closecall.scene.base import Scenario, Trace
from closecall.scene.stepping import simulate
from support.paths import CONFIG

NO_BRAKES = ["detector=mock", "brakes=none"]


def frames_of(name, inputs):
    scene, trace = load_campaign(CONFIG / f"ncap/{name}.yaml", NO_BRAKES).build(), Trace()
    values = simulate(scene, Scenario(0, 0, inputs), trace).values
    return np.array([frame.actors for frame in trace.frames]), values


def grid_of(name):
    plan = Plan(load_campaign(CONFIG / f"ncap/{name}.yaml"))
    return [dict(zip(plan.input_names, point, strict=True)) for point in plan.method.ask()]
