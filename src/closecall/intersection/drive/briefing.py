"""What a user's planner is told of a case: what a driver would know, and nothing of how the cars will move."""

from typing import Any

import numpy as np

from closecall.intersection.case import Case
from closecall.intersection.generate.sweep import Geometry
from closecall.intersection.motion import Body

SPACING = 0.5  # m


def waypoints(case: Case) -> list[list[float]]:
    """The ego's centre line, as x, y and heading in radians."""
    body = Body(case.frame.ego)
    x, y, heading = body.pose(np.append(np.arange(0, body.end, SPACING), body.end))
    return np.column_stack([x, y, heading]).tolist()


def briefing(case: Case) -> dict[str, Any]:
    """The fields of closecall_msgs/Briefing."""
    frame = case.frame
    sweep = Geometry(frame).sweep(frame.ego)
    return {
        "rules": frame.rules,
        "horizon": frame.horizon,
        "stop_sign": frame.has_stop_sign(frame.ego.route),
        **frame.ego.model_dump(include={"speed_limit", "length", "width"}),
        "arrive": sweep.arrive,
        "enter": sweep.enter,
        "exit": sweep.exit,
        "signals": [frame.connector(vehicle.route).turn for vehicle in (frame.ego, *case.cars)],
    }
