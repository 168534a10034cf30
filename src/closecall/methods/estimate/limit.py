"""How an estimate's summary stands to a limit on the probability."""

import math
from itertools import pairwise
from typing import Any


def is_from_release_0_1(summary: dict[str, Any]) -> bool:
    return "outlook" not in summary["estimate"]


def certain_upper_end(summary: dict[str, Any]) -> float:
    """Release 0.1's intervals all rested on assumptions."""
    return 1.0 if "estimate" not in summary or is_from_release_0_1(summary) else summary["interval"][1]


def more_runs(summary: dict[str, Any], limit: float) -> int | None:
    """About how many more runs like those so far would bring the upper end down to `limit`; None if none would."""
    if certain_upper_end(summary) <= limit:
        return 0
    outlook = summary["estimate"]["outlook"]
    if summary["probability"] >= limit and summary["estimate"]["basis"] != "upper_bound":
        return None
    for before, after in pairwise(outlook):
        if after["upper_end"] <= limit:
            doublings = math.log(before["upper_end"] / limit) / math.log(before["upper_end"] / after["upper_end"])
            more = math.ceil(before["runs"] * 2**doublings - outlook[0]["runs"])
            step = 10 ** max(len(str(more)) - 2, 0)  # a forecast deserves two digits
            return math.ceil(more / step) * step
    return None
