"""Brackets for the instants at which shapes touch, proved between samples too, and comparisons of brackets."""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from closecall.arrays import Floats
from closecall.intersection.case import NOTICEABLE

RESOLUTION = 2e-4  # m; shapes that pass closer than this may or may not touch
FIRST_CELLS, SPLIT = 32, 4
MOST_CELLS = 20_000  # at once; shapes that stay very near for long are left undecided
NARROWEST = 1e-9  # of a cell, so that a jump in `travel` ends the splitting too


class Truth(IntEnum):
    """Ordered so that `min` is "and", and `max` is "or"."""

    NO = 0
    UNDECIDED = 1
    YES = 2

    @classmethod
    def of(cls, *, surely: bool, possibly: bool) -> "Truth":
        return cls.YES if surely else cls.UNDECIDED if possibly else cls.NO


class Bracket(NamedTuple):
    """The true value lies between the two. Infinity stands for never."""

    low: float
    high: float

    @property
    def occurs(self) -> Truth:
        return Truth.of(surely=self.high < math.inf, possibly=self.low < math.inf)


NEVER = Bracket(math.inf, math.inf)


def before(x: Bracket, y: Bracket) -> Truth:
    """Whether x is clearly before y. Never is before nothing: inf - inf is NaN, which compares false."""
    return Truth.of(surely=y.low - x.high >= NOTICEABLE, possibly=y.high - x.low >= NOTICEABLE)


def simultaneous(x: Bracket, y: Bracket) -> Truth:
    return min(x.occurs, y.occurs, Truth(Truth.YES - max(before(x, y), before(y, x))))


def first_touch(gap: Callable[[Floats], Floats], travel: Callable[[Floats], Floats], end: float) -> Bracket:
    """The least x from 0 to `end` at which `gap` is at most zero.

    Between any two x, `gap` changes by no more than the monotone `travel` does. So a cell is clear when the gap at its
    middle exceeds the travel to either edge, which is the same as enlarging the shapes by that. Other cells are split.
    """
    at_start, at_end = gap(np.array([0.0, end]))
    if at_start <= 0:
        return Bracket(0.0, 0.0)
    # The least x that is known to touch, and the least that could not be cleared.
    sure = doubt = end if at_end <= 0 else math.inf
    width = end / FIRST_CELLS
    starts: Floats = np.arange(float(FIRST_CELLS)) * width
    while len(starts):
        middles = starts + width / 2
        gaps, travelled = gap(middles), travel(middles)
        slack = np.maximum(abs(travelled - travel(starts)), abs(travel(starts + width) - travelled))
        sure = min(sure, middles[gaps <= 0].min(initial=math.inf))
        unclear = (gaps <= slack) & (starts < sure)
        given_up = unclear & ((slack < RESOLUTION) | (width < NARROWEST) | (len(starts) > MOST_CELLS))
        doubt = min(doubt, starts[given_up].min(initial=math.inf))
        width /= SPLIT
        starts = (starts[unclear & ~given_up, None] + np.arange(SPLIT) * width).ravel()
    return Bracket(float(min(doubt, sure)), float(sure))
