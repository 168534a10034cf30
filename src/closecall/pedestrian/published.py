"""The acute warning area (AWA) ahead of the car, and the distance to it as Borg et al. (ICST 2021) measured it."""

import math

AWA_NEAR, AWA_FAR, AWA_HALF_WIDTH = 10.0, 60.0, 1.1  # m from the car's centre
DISTANCE_CAP, AWA_CAP = 100.0, 50.0
STUDY_SAMPLE_PERIOD = 0.005  # s


def zone_distance(ahead: float, right: float, heading: float, edge: float) -> tuple[bool, float]:
    """Whether the study counts a sample, and its distance to the area, faults included.

    `edge` is 1 to measure to the area's far edge, as the study's code does, and -1 for the near edge, as its
    PreScan runs did.
    """
    across = right + edge * AWA_HALF_WIDTH
    if AWA_NEAR <= ahead <= AWA_FAR:
        if abs(right) < AWA_HALF_WIDTH:
            return True, 0.0
        if right >= AWA_HALF_WIDTH:
            return True, across / max(abs(math.sin(heading)), 1e-12)
    if 0.0 <= ahead <= AWA_NEAR:
        return True, (AWA_NEAR - ahead) / max(abs(math.cos(heading)), 1e-12)
    if ahead >= AWA_FAR:
        return True, math.sqrt((ahead - AWA_FAR) * (ahead - AWA_FAR) + across * across)
    return False, math.inf
