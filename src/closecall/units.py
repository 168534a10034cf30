"""How people write quantities: units in the titles of columns, and numbers with separators of thousands."""

import math
import re

MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1.000 is one in English, and a thousand in German

# Each of our units, with how many of another make one of it.
_PER_OURS: dict[str, dict[str, float]] = {
    "m/s": {"m/s": 1, "km/h": 3.6, "mph": 1 / 0.44704},
    "m": {"m": 1, "cm": 100, "mm": 1000, "km": 0.001, "ft": 1 / 0.3048},
    "deg": {"deg": 1, "rad": math.pi / 180},
    "s": {"s": 1, "ms": 1000},
}
_SPELLINGS = {
    "m/s": ("mps", "m_s", "m/sec"),
    "km/h": ("kmh", "kph", "kmph", "km_h", "km/hr"),
    "m": ("metres", "meters"),
    "deg": ("°", "degree", "degrees"),
    "rad": ("radian", "radians"),
    "s": ("sec", "seconds"),
}
_UNITS = {unit: unit for others in _PER_OURS.values() for unit in others} | {"%": "%"}
_UNITS |= {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings}
_IN_BRACKETS = re.compile(r"(.*?)[\s_]*[(\[](?:in )?(.*)[)\]]")
_SUFFIXES = sorted(_UNITS.keys() - {"s", "ms"}, key=len, reverse=True)  # those two end too many names
_AS_SUFFIX = re.compile(rf"(.+?)(?:[\s_]+in)?[\s_/,]+({'|'.join(map(re.escape, _SUFFIXES))})")


def split_unit(title: str) -> tuple[str, str]:
    """`Speed (kph)`, `speed in km/h` and `speed_kmh` all give ("speed", "km/h")."""
    title = title.lower()
    if len(title) < 200 and (match := _IN_BRACKETS.fullmatch(title) or _AS_SUFFIX.fullmatch(title)):
        return match[1], _UNITS.get(match[2].strip(), match[2].strip())
    return title, ""


def as_unit(cell: str) -> str | None:
    """For a cell that holds a unit and no more."""
    return _UNITS.get(cell.lower().strip("()[] "))


def per_ours(unit: str, ours: str) -> float | None:
    """What a value in `unit` is divided by; None if it measures something else."""
    return 1 if unit == ours.lower() else _PER_OURS.get(ours, {}).get(unit)


def foreign_unit_in(text: str, ours: str) -> str | None:
    """A unit of the same quantity as `ours` that a title or a comment mentions."""
    mentioned = (_UNITS.get(word) for word in re.findall(r"[a-z/]+", text.lower()))
    return next((unit for unit in mentioned if unit != ours and unit in _PER_OURS.get(ours, {})), None)
