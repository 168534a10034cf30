"""Faults that a stand-in commits on request."""

import os
import signal
import sys
from collections.abc import Mapping, Sequence

from closecall.errors import BadInput
from closecall.settings import suggest

COMMON = {
    "die": "the process ends without a word",
    "hang": "it answers nothing more",
    "refuse-spawn": "the pedestrian cannot be placed",
    "ignore-speed": "a speed for the car is accepted, and not applied",
    "veer": "the car pulls to the left",
    "obstacle": "the pedestrian gets stuck after 1 m",
}


class Faults:
    """Each is NAME, for always, or NAME@N, for the N-th run that the stand-in sees."""

    def __init__(self, asked: Sequence[str], known: Mapping[str, str]) -> None:
        self.run = 0
        self._asked: set[tuple[str, int]] = set()
        for text in asked:
            name, _, run = text.partition("@")
            if name not in known or not (run or "0").isdigit():
                raise BadInput(f"unknown fault '{text}'; {suggest(name, list(known))}")
            self._asked.add((name, int(run or 0)))

    def __contains__(self, name: str) -> bool:
        return (name, 0) in self._asked or (name, self.run) in self._asked

    def break_down_if_asked(self) -> None:
        if "die" in self:
            print("dying, as asked", file=sys.stderr, flush=True)
            os._exit(1)
        while "hang" in self:
            signal.pause()
