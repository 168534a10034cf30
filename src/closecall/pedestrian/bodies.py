"""How a pedestrian scene says where its actors start and how they move."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Body:
    """A box about its centre, in metres, seconds and degrees. Each field is a number, or an array with one a run."""

    length: Any
    width: Any
    height: Any
    x: Any = 0.0
    y: Any = 0.0
    heading: Any = 0.0  # counter-clockwise from the car's direction, in which the car itself always drives
    speed: Any = 0.0
    wait: Any = 0.0  # before the pedestrian sets off
    run_up: Any = 0.0  # the distance in which the pedestrian reaches full speed
