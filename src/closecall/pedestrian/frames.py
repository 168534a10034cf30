"""The crossing scene's inputs in the study's two frames, converted to ours."""

import numpy as np

from closecall.arrays import Floats

INPUTS = ("ped_x", "ped_y", "ped_orient", "ped_speed", "car_speed")  # in the order of the study's files
PROSIVIC_START = (282.70, 301.75)  # the car's centre, heading towards -x
PRESCAN_START_Y = 50.0

# Other names that the study's files give these inputs.
ALIASES = {
    "prescan": [("ps_x", "ps_y", "ps_orient", "ps_vp", "ps_vc"), ("x_0", "y_0", "theta", "v_p", "v_c")],
    "prosivic": [
        ("sivic_x", "sivic_y", "sivic_orient", "sivic_vp", "sivic_vc"),
        ("x0p", "y0p", "th0p", "v0p", "v0c"),
        ("theory_x0p", "theory_y0p", "theory_orient", "theory_v0p", "theory_v0c"),
    ],
}


def to_ros(name: str, values: Floats, frame: str) -> Floats:
    """One input, from `frame` (ros, prescan or prosivic)."""
    match frame, name:
        case "prescan", "ped_y":
            return values - PRESCAN_START_Y
        case "prosivic", "ped_x":
            return PROSIVIC_START[0] - values
        case "prosivic", "ped_y":
            return PROSIVIC_START[1] - values
        case "prosivic", "ped_orient":
            return np.where(values > 0, values - 180, values + 180)
        case "prosivic", "car_speed":
            return values / 3.6
    return values
