"""Who drives the ego."""

from typing import Literal

from closecall.documents import Settings


class Autopilot(Settings):
    name: Literal["autopilot"] = "autopilot"
    temperament: Literal["cautious", "normal", "aggressive"] = "normal"
    rss: bool = False
    stop_signs: bool = True


class Witness(Settings):
    """One of the case's own witnesses, played back."""

    name: Literal["witness"] = "witness"
    which: Literal["passing", "separating"] = "passing"
