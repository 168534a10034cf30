"""closecall ideal"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Frame(StrEnum):
    ROS = "ros"
    PRESCAN = "prescan"
    PROSIVIC = "prosivic"


def ideal(
    scenarios: Annotated[Path, typer.Argument(metavar="SCENARIOS.csv")],
    frame: Annotated[Frame, typer.Option(case_sensitive=False, help="The frame of the file.")] = Frame.ROS,
    published: Annotated[bool, typer.Option("--published", help="Swap sine and cosine, as the study did.")] = False,
) -> None:
    """Print each scenario's least distance at constant velocities, as CSV in the ROS frame."""
    import numpy as np

    from closecall.campaign.scenario_table import read_scenarios
    from closecall.pedestrian.ideal import ideal_distance
    from closecall.pedestrian.settings import CrossingSettings

    inputs, _ = read_scenarios(scenarios, frame.value, CrossingSettings().input_specs(), {})
    table = np.column_stack([*inputs.values(), ideal_distance(inputs, published=published)])
    np.savetxt(sys.stdout, table, fmt="%.6f", delimiter=",", header=",".join([*inputs, "min_dist"]), comments="")
