"""Signs that a table is in other units or another frame than it was read in. Its runs would mostly pass."""

import numpy as np

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.scene.inputs import InputSpec
from closecall.table_rows import as_number
from closecall.tables import Table

RUNNING = 3  # m/s; in km/h, a stroll
NOTES = ("note", "notes", "comment", "comments", "remark", "remarks", "description")  # titles of columns of words


def refuse_implausible(
    table: Table, column: int, name: str, spec: InputSpec, values: Floats, given: tuple[float, float] | None
) -> None:
    low, high = given or spec.plausible or spec.possible or _far_around(spec)
    rounding = 1e-6 * max(abs(low), abs(high), 1)
    outside = np.flatnonzero((values < low - rounding) | (values > high + rounding))
    if not len(outside):
        return
    row = int(outside[0])
    cell, read = table.rows[row][column], f"{values[row]:g}"
    value = cell if f"{as_number(cell):g}" == read else f"{cell} (read as {read})"
    limits = f"{'the campaign’s' if given else 'the plausible'} {low:g} to {high:g} {spec.unit}".strip()
    hint = ""
    if spec.unit == "m/s" and values[row] > high and not table.unit_of(column):
        hint = f"Is it in km/h? Then head the column `{name} (km/h)`. "
    elif spec.unit == "m":
        hint = "Is it in another frame, or another unit? "
    raise table.refuse(row, f"{name} is {value}, outside {limits}. {hint}If it is meant, widen inputs.{name}")


def _far_around(spec: InputSpec) -> tuple[float, float]:
    span = spec.high - spec.low or np.inf
    return spec.low - span, spec.high + span


def refuse_split_decimals(table: Table, inputs: int) -> None:
    """The halves of 1,5 pass for two values if there is room for one more: in an empty note, or with no header."""
    if table.separator != ",":
        return
    advice = "With decimal commas, separate by semicolons"
    if not table.names:
        if len(table.rows[0]) > inputs and not any(map(_has_decimals, table.rows)):
            cause = f"{len(table.rows[0])} whole numbers for {inputs} inputs"
            raise table.refuse(0, f"{cause}. {advice}; else add a header")
    elif (last := table.names[-1]) in NOTES:
        for index, row in enumerate(table.rows):
            if len(row) == len(table.names) and row[-1].isdigit() and not _has_decimals(row):
                raise table.refuse(index, f"the {last} is a bare {row[-1]}: have the values moved by one? {advice}")


def _has_decimals(row: list[str]) -> bool:
    return any("." in cell or "," in cell for cell in row)


def refuse_radians(table: Table, name: str, spec: InputSpec, angles: Floats) -> None:
    is_odd = (angles % 1).any() or angles.max() < spec.low
    if angles.any() and np.abs(angles).max() <= 2 * np.pi + 0.01 < spec.high - spec.low and is_odd:
        advice = f"Head the column `{name} (rad)` or `{name} (deg)`"
        raise BadInput(f"{table.path}: no {name} is beyond 2π, so it looks like radians. {advice}")


def refuse_slow_kmh(table: Table, car: Floats, pedestrian: Floats | None) -> None:
    """Speeds below 28 km/h are plausible as m/s too, but their steps may give them away."""
    speeds = np.unique(car)
    converted = len(speeds) >= 3 and np.allclose(speeds / 3.6, np.round(speeds / 3.6), rtol=0, atol=1e-9)
    road_signs = len(speeds) >= 3 and not (speeds % 5).any() and pedestrian is not None and pedestrian.min() >= RUNNING
    if converted or road_signs:
        clue = "a multiple of 3.6" if converted else "a multiple of 5, and every pedestrian would be running"
        advice = "Head the columns as `car_speed (km/h)` or `car_speed (m/s)`"
        raise BadInput(f"{table.path}: the speeds look like km/h, since each car_speed is {clue}. {advice}")


def refuse_walking_away(table: Table, y: Floats, heading: Floats) -> None:
    """Such a table could only pass."""
    if len(y) >= 5 and ((np.sign(y) * np.sin(np.radians(heading)) > 0.1) & (np.abs(y) > 1.5)).all():
        advice = "Here y points left and angles turn left. If it is meant, give inputs.ped_orient a range"
        raise BadInput(f"{table.path}: every pedestrian walks away from the road; is it in another frame? {advice}")
