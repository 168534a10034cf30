"""How a scene or a simulator declares an input."""

from dataclasses import dataclass


@dataclass(frozen=True)
class InputSpec:
    low: float  # the range that is searched unless the campaign gives another
    high: float
    unit: str = ""
    possible: tuple[float, float] | None = None  # no campaign may go beyond; by default any value
    plausible: tuple[float, float] | None = None  # nor may a table, unless the campaign's range does
