"""Reads a CSV of scenarios, in any of the three frames, and refuses rows that look misread."""

from pathlib import Path

import numpy as np

from closecall.campaign.runs import Ints
from closecall.errors import BadInput
from closecall.methods.base import Floats
from closecall.pedestrian import frames
from closecall.scene.inputs import InputSpec
from closecall.tables import Table, column_name, read_table

Ranges = dict[str, tuple[float, float]]


def read_scenarios(
    path: Path, frame: str, specs: dict[str, InputSpec], given: Ranges
) -> tuple[dict[str, Floats], Ints | None]:
    """Each input's column in our frame, and the `seed` column if there is one.

    Rows must keep to the ranges that the campaign has `given`, and else to plausible ones.
    A fixed input needs no column.
    """
    table, columns = read_table(path), {}
    for position, (name, spec) in enumerate(specs.items()):
        index = _column_of(table, name, position, frame)
        if index is None and name in given and given[name][0] == given[name][1]:
            columns[name] = np.full(len(table.rows), given[name][0])
            continue
        if index is None:
            raise BadInput(f"{path}: no column {name}; the header has {', '.join(table.names)}")
        raw = np.array(table.numbers(index, name))
        columns[name] = frames.to_ros(name, raw, frame)
        _refuse_implausible(table, name, spec, raw, columns[name], given.get(name))
    return columns, _seeds(table)


def _column_of(table: Table, name: str, position: int, frame: str) -> int | None:
    if not table.names:
        return position if position < len(table.rows[0]) or position < len(frames.INPUTS) else None
    aliases = [names[frames.INPUTS.index(name)] for names in frames.ALIASES.get(frame, []) if name in frames.INPUTS]
    found = [index for index, title in enumerate(table.names) if title in (column_name(name), *aliases)]
    if len(found) > 1:
        raise BadInput(f"{table.path}: columns {found[0] + 1} and {found[1] + 1} both give {name}")
    return found[0] if found else None


def _refuse_implausible(
    table: Table, name: str, spec: InputSpec, raw: Floats, values: Floats, given: tuple[float, float] | None
) -> None:
    low, high = given or spec.plausible or spec.possible or (-np.inf, np.inf)
    rounding = 1e-6 * max(abs(low), abs(high), 1)
    outside = np.flatnonzero((values < low - rounding) | (values > high + rounding))
    if not len(outside):
        return
    row = int(outside[0])
    value = f"{raw[row]:g}" if raw[row] == values[row] else f"{raw[row]:g} ({values[row]:g} in our frame)"
    limits = f"{'the campaign’s' if given else 'the plausible'} {low:g} to {high:g} {spec.unit}".strip()
    hints = {"m/s": "Is it in km/h? ", "m": "Is the file in another frame (frame: ros, prescan or prosivic)? "}
    advice = f"{hints.get(spec.unit, '')}If it is meant, widen inputs.{name}"
    raise table.refuse(row, f"{name} is {value}, outside {limits}. {advice}")


def _seeds(table: Table) -> Ints | None:
    if "seed" not in table.names:
        return None
    seeds = np.array(table.numbers(table.names.index("seed"), "seed"))
    for row in np.flatnonzero((seeds != np.floor(seeds)) | (seeds < 0) | (seeds >= 2**32)).tolist():
        raise table.refuse(row, f"seed is {seeds[row]:g}, not a whole number from 0 to {2**32 - 1}")
    return seeds.astype(np.int64)
