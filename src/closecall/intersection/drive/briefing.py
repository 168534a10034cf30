"""What a user's planner is told of a case: what a driver would know, and nothing of how the cars will move."""

from typing import Any

import numpy as np

from closecall.intersection.case import Case
from closecall.intersection.drive.view import Site
from closecall.intersection.motion import Body

SPACING = 0.5  # m


def waypoints(case: Case) -> list[list[float]]:
    """The ego's centre line, as x, y and heading in degrees."""
    body = Body(case.frame.ego)
    x, y, heading = body.pose(np.append(np.arange(0, body.end, SPACING), body.end))
    return np.column_stack([x, y, np.degrees(heading)]).tolist()


def briefing(case: Case) -> dict[str, Any]:
    """Distances are those of the ego's centre along its route. Cars signal their turns, which go by object id."""
    site, frame = Site(case), case.frame
    return {
        "rules": frame.rules,
        "horizon": frame.horizon,
        "stop_sign": frame.has_stop_sign(frame.ego.route),
        "turn": site.connector.turn,
        **frame.ego.model_dump(include={"speed_limit", "length", "width"}),
        **{event: getattr(site.ego.sweep, event) for event in ("arrive", "enter", "exit")},
        "signals": {id: frame.connector(car.route).turn for id, car in enumerate(case.cars, start=1)},
    }
