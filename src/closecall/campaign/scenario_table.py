"""Reads a CSV of scenarios, in any of the three frames."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from closecall.arrays import Floats
from closecall.campaign import misreadings
from closecall.campaign.runs import Ints
from closecall.errors import BadInput
from closecall.pedestrian import frames
from closecall.scene.inputs import InputSpec
from closecall.tables import Table, column_name, read_table

FRAMES = ("ros", "prescan", "prosivic")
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
    misreadings.refuse_split_decimals(table, len(specs))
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
        misreadings.refuse_implausible(table, index, name, spec, columns[name], given.get(name))
        if not (has_unit or in_kmh or name in given):
            doubtful.append(name)
            if spec.unit == "deg":
                misreadings.refuse_radians(table, name, spec, raw)
    if "car_speed" in doubtful:
        pedestrian = columns["ped_speed"] if "ped_speed" in doubtful else None
        misreadings.refuse_slow_kmh(table, columns["car_speed"], pedestrian)
    if {"ped_y", "ped_orient"} <= columns.keys() and "ped_orient" not in given:
        misreadings.refuse_walking_away(table, columns["ped_y"], columns["ped_orient"])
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


def _seeds(table: Table) -> Ints | None:
    if "seed" not in table.names:
        return None
    seeds = np.array(table.numbers(table.names.index("seed"), "seed", often_whole=True))
    for row in np.flatnonzero((seeds != np.floor(seeds)) | (seeds < 0) | (seeds >= 2**32)).tolist():
        raise table.refuse(row, f"seed is {seeds[row]:g}, not a whole number from 0 to {2**32 - 1}")
    return seeds.astype(np.int64)
