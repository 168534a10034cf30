"""Reads a CSV of scenarios, in any of the three frames, and refuses rows that look misread."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from closecall.arrays import Floats
from closecall.campaign.runs import Ints
from closecall.errors import BadInput
from closecall.pedestrian import frames
from closecall.scene.inputs import InputSpec
from closecall.tables import Table, column_name, read_table

FRAMES = ("ros", "prescan", "prosivic")
RUNNING = 3  # m/s; in km/h, a stroll
Ranges = dict[str, tuple[float, float]]


def read_scenarios(
    path: Path, frame: str, specs: dict[str, InputSpec], given: Ranges
) -> tuple[dict[str, Floats], Ints | None]:
    """Each input's column in our frame, and the `seed` column if there is one.

    Rows must keep to the ranges that the campaign has `given`, and else to plausible ones.
    A fixed input needs no column.
    """
    table = read_table(path)
    if "crowding_dist" in table.names:
        table = _scenarios_in_log(table)
    if not table.names:
        _refuse_split_decimals(table, len(specs))
    try:
        return _columns(table, frame, specs, given), _seeds(table)
    except BadInput as error:
        others = [other for other in FRAMES if other != frame and "ped_x" in specs]
        if fitting := [other for other in others if _fits(table, other, specs, given)]:
            cause = str(error).rsplit(". Is it", 1)[0]
            raise BadInput(f"{cause}. The file fits another frame: give the frame {' or '.join(fitting)}") from None
        raise


def _fits(table: Table, frame: str, specs: dict[str, InputSpec], given: Ranges) -> bool:
    with suppress(BadInput):
        return bool(_columns(table, frame, specs, given))
    return False


def _columns(table: Table, frame: str, specs: dict[str, InputSpec], given: Ranges) -> dict[str, Floats]:
    columns, doubtful = {}, []
    for position, (name, spec) in enumerate(specs.items()):
        index = _column_of(table, name, position, frame)
        if index is None and name in given and given[name][0] == given[name][1]:
            columns[name] = np.full(len(table.rows), given[name][0])
            continue
        if index is None:
            found = (
                f"the header has {', '.join(table.names)}" if table.names else "it has no header, and too few values"
            )
            raise BadInput(f"{table.path}: no column {name}; {found}")
        in_kmh = frame == "prosivic" and name == "car_speed"  # unless the header says otherwise
        has_unit = bool(table.unit_of(index))
        raw = np.array(table.numbers(index, name, "" if in_kmh and not has_unit else spec.unit))
        columns[name] = raw if in_kmh and has_unit else frames.to_ros(name, raw, frame)
        _refuse_implausible(table, index, name, spec, columns[name], given.get(name))
        if not (has_unit or in_kmh or name in given):
            doubtful.append(name)
            if spec.unit == "deg":
                _refuse_radians(table, name, spec, raw)
    if "car_speed" in doubtful:
        _refuse_slow_kmh(table, columns["car_speed"], columns["ped_speed"] if "ped_speed" in doubtful else None)
    if {"ped_y", "ped_orient"} <= columns.keys() and "ped_orient" not in given:
        _refuse_walking_away(table, columns["ped_y"], columns["ped_orient"])
    return columns


def _scenarios_in_log(table: Table) -> Table:
    """The study's NSGA-II log has notes between its generations, and lists a survivor again in each."""
    first_rows: dict[tuple[str, ...], int] = {}
    for index, row in enumerate(table.rows):
        if len(row) > 1:
            first_rows.setdefault(tuple(row[: len(frames.INPUTS)]), index)
    return table.only(list(first_rows.values()))


def _column_of(table: Table, name: str, position: int, frame: str) -> int | None:
    if not table.names:
        return position if position < len(table.rows[0]) else None
    aliases = [names[frames.INPUTS.index(name)] for names in frames.ALIASES.get(frame, []) if name in frames.INPUTS]
    found = [index for index, title in enumerate(table.names) if title in (column_name(name), *aliases)]
    if len(found) > 1:
        raise BadInput(f"{table.path}: columns {found[0] + 1} and {found[1] + 1} both give {name}")
    return found[0] if found else None


def _refuse_implausible(
    table: Table, column: int, name: str, spec: InputSpec, values: Floats, given: tuple[float, float] | None
) -> None:
    low, high = given or spec.plausible or spec.possible or _far_around(spec)
    rounding = 1e-6 * max(abs(low), abs(high), 1)
    outside = np.flatnonzero((values < low - rounding) | (values > high + rounding))
    if not len(outside):
        return
    row = int(outside[0])
    cell, read = table.rows[row][column], f"{values[row]:g}"
    value = cell if f"{float(cell.replace(',', '.')):g}" == read else f"{cell} (read as {read})"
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


def _refuse_split_decimals(table: Table, inputs: int) -> None:
    """Without a header, further columns are ignored, and the halves of 1,5 could pass for two of them."""
    has_points = any("." in cell or "," in cell for row in table.rows for cell in row)
    if table.separator == "," and len(table.rows[0]) > inputs and not has_points:
        cause = f"{len(table.rows[0])} whole numbers for {inputs} inputs"
        raise table.refuse(0, f"{cause}. With decimal commas, separate by semicolons; else add a header")


def _refuse_radians(table: Table, name: str, spec: InputSpec, angles: Floats) -> None:
    is_odd = (angles % 1).any() or angles.max() < spec.low
    if angles.any() and np.abs(angles).max() <= 2 * np.pi + 0.01 < spec.high - spec.low and is_odd:
        advice = f"Head the column `{name} (rad)` or `{name} (deg)`"
        raise BadInput(f"{table.path}: no {name} is beyond 2π, so it looks like radians. {advice}")


def _refuse_slow_kmh(table: Table, car: Floats, pedestrian: Floats | None) -> None:
    """Speeds below 28 km/h are plausible as m/s too, but their steps may give them away."""
    speeds = np.unique(car)
    converted = len(speeds) >= 3 and np.allclose(speeds / 3.6, np.round(speeds / 3.6), rtol=0, atol=1e-9)
    road_signs = len(speeds) >= 3 and not (speeds % 5).any() and pedestrian is not None and pedestrian.min() >= RUNNING
    if converted or road_signs:
        clue = "a multiple of 3.6" if converted else "a multiple of 5, and every pedestrian would be running"
        advice = "Head the columns as `car_speed (km/h)` or `car_speed (m/s)`"
        raise BadInput(f"{table.path}: the speeds look like km/h, since each car_speed is {clue}. {advice}")


def _refuse_walking_away(table: Table, y: Floats, heading: Floats) -> None:
    """Such a table could only pass."""
    if len(y) >= 5 and ((np.sign(y) * np.sin(np.radians(heading)) > 0.1) & (np.abs(y) > 1.5)).all():
        advice = "Here y points left and angles turn left. If it is meant, give inputs.ped_orient a range"
        raise BadInput(f"{table.path}: every pedestrian walks away from the road; is it in another frame? {advice}")


def _seeds(table: Table) -> Ints | None:
    if "seed" not in table.names:
        return None
    seeds = np.array(table.numbers(table.names.index("seed"), "seed"))
    for row in np.flatnonzero((seeds != np.floor(seeds)) | (seeds < 0) | (seeds >= 2**32)).tolist():
        raise table.refuse(row, f"seed is {seeds[row]:g}, not a whole number from 0 to {2**32 - 1}")
    return seeds.astype(np.int64)
