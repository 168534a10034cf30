"""CSV files as people save them, read into numbers; and cells written so that they stay text."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from closecall.errors import BadInput
from closecall.files import read_limited
from closecall.units import as_unit, foreign_unit_in, per_ours, split_unit

MAX_BYTES = 200_000_000
MAX_TITLE_ROWS = 100
_SEPARATORS = (";", "\t", "|", ",", " ")  # the comma comes late, since it may be a decimal mark
_NUMBER = re.compile(r"[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_BROKEN_NUMBER = re.compile(r"#?n/?a|#[a-z/0]+[!?]|null|.*\d[.,．]\d.*", re.IGNORECASE)
_SUMS = ("total", "totals", "sum", "mean", "average")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")

Row = tuple[int, list[str]]  # its line in the file, and its cells


@dataclass(frozen=True)
class Table:
    """The rows below the header, as text. A file without a header has no names."""

    path: Path
    names: list[str]  # lower case, with underscores for spaces, and without units
    units: list[str]  # for each name; empty where the file gives none
    rows: list[list[str]]
    lines: list[int]  # the line of each row in the file
    separator: str
    remarks: str  # the title and the comments

    def refuse(self, row: int, cause: str) -> BadInput:
        return BadInput(f"{self.path}, line {self.lines[row]}: {cause}")

    def only(self, rows: Sequence[int]) -> Self:
        return replace(self, rows=[self.rows[row] for row in rows], lines=[self.lines[row] for row in rows])

    def unit_of(self, column: int) -> str:
        return self.units[column] if column < len(self.units) else ""

    def numbers(self, column: int, label: str, unit: str = "") -> list[float]:
        """One column as finite numbers, in `unit` if the file names another. `label` names it in messages."""
        divisor, values = self._divisor(column, label, unit), []
        for index, row in enumerate(self.rows):
            cell = row[column] if column < len(row) else ""
            if not cell:
                raise self.refuse(index, f"{label} is missing")
            if not _NUMBER.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
                raise self.refuse(index, f"{label} is {cell!r}, not a finite number")
            if _MAYBE_THOUSANDS.fullmatch(cell) and cell[-4] not in self._decimal_marks:
                advice = "Save numbers without separators of thousands, and with one decimal mark"
                raise self.refuse(index, f"{label} is {cell!r}: {value:g} or {value * 1000:.0f}? {advice}")
            values.append(value / divisor)
        return values

    def _divisor(self, column: int, label: str, unit: str) -> float:
        given = self.unit_of(column)
        if unit and not given and (other := foreign_unit_in(self.remarks, unit)):
            advice = f"Give its unit in the header, as in `{label} ({other})` or `{label} ({unit})`"
            raise BadInput(f"{self.path}: the title speaks of {other}, but {label} would be read in {unit}. {advice}")
        if (divisor := per_ours(given, unit) if given and unit else 1) is None:
            raise BadInput(f"{self.path}: {label} is given in {given}, which cannot be turned into {unit}")
        return divisor

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """Those that some number shows to be decimal; if none does, the one that goes with the separator."""
        telling = (cell for row in self.rows[:10_000] for cell in row if not _MAYBE_THOUSANDS.fullmatch(cell))
        marks = {mark for cell in telling if _NUMBER.fullmatch(cell) for mark in ".," if mark in cell}
        return marks or {"," if self.separator == ";" else "."}


def read_table(path: Path) -> Table:
    """Read a CSV file. Empty rows, comments, a title above the header and a row of sums are passed over."""
    text = _read_text(path)
    separator = _separator(text)
    try:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        rows = [(reader.line_num, cells) for row in reader if (cells := _trimmed(row))]
    except csv.Error as error:
        raise BadInput(f"{path}: not a CSV file: {error}") from None
    header, units, first = _find_header(rows)
    body = [(line, cells) for line, cells in rows[first:] if not _is_comment(cells) and cells != header]
    while body and body[-1][1][0].lower().rstrip(":") in _SUMS:
        body.pop()
    if not any(_has_numbers(cells) for _, cells in body):
        raise BadInput(f"{path}: no rows of numbers")
    above = [cells for _, cells in rows[:first] if cells is not header and cells is not units]
    split = [split_unit(title) for title in _uncommented(header)]
    below = [as_unit(cell) or cell.strip("()[]- ") for cell in units] + [""] * len(split)
    table = Table(
        path,
        names=[column_name(name) for name, _ in split],
        units=[unit or below[column] for column, (_, unit) in enumerate(split)],
        rows=[cells for _, cells in body],
        lines=[line for line, _ in body],
        separator=separator,
        remarks=" ".join(cell for cells in above for cell in cells),
    )
    width = len(table.names or table.rows[0])
    for index, row in enumerate(table.rows):
        if len(row) > width:
            hint = ". With decimal commas, separate by semicolons" if separator == "," else ""
            raise table.refuse(index, f"{len(row)} values where {width} are expected{hint}")
    return table


def column_name(title: str) -> str:
    """The same for all ways to spell a title, including that of `as_text`."""
    return re.sub(r"[\s-]+", "_", split_unit(title)[0].removeprefix("'"))


def _read_text(path: Path) -> str:
    try:
        return read_limited(path, MAX_BYTES).decode("utf-8-sig").replace("−", "-")
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text; save it as CSV UTF-8") from None


def _find_header(rows: list[Row]) -> tuple[list[str], list[str], int]:
    """The header, the row of units below it, and the index of the next row. Either may be empty.

    The header is the widest row without numbers that stands above the data. The last wins a tie.
    """
    top = [cells for _, cells in rows[:MAX_TITLE_ROWS]]
    widths = sorted(len(cells) for cells in top if _has_numbers(cells) and not _is_comment(cells))
    width = widths[len(widths) // 2] if widths else 0
    data = (n for n, cells in enumerate(top) if _has_numbers(cells) and not _is_comment(cells) and len(cells) >= width)
    first = next(data, 0)
    wordy = [n for n in range(first) if not _has_numbers(top[n]) and not _is_units(top[n])]
    # NumPy writes the header as a comment, but not every comment is a header.
    wordy = [n for n in wordy if len(_uncommented(top[n])) >= (width if _is_comment(top[n]) else min(width, 2))]
    wordy = [n for n in wordy if width > 1 or not _BROKEN_NUMBER.fullmatch(top[n][0])]
    if not wordy:
        return [], [], next((n for n, cells in enumerate(top) if _has_numbers(cells)), 0)
    header = max(reversed(wordy), key=lambda n: len(top[n]))
    units = top[header + 1] if _is_units(top[header + 1]) else []
    return top[header], units, header + 1 + bool(units)


def _separator(text: str) -> str:
    """The first separator that splits most of the last lines into numbers."""
    blank = '"' + "".join(_SEPARATORS)
    lines = [line for line in text[-50_000:].splitlines()[-50:] if line.strip(blank) and not line.startswith("#")]
    for separator in _SEPARATORS:
        rows = [_trimmed(row) for line in lines for row in csv.reader([line], delimiter=separator)]
        if 3 * sum(len(row) > 1 and _has_numbers(row) for row in rows) >= len(lines):
            return separator
    return next((separator for separator in _SEPARATORS[:-1] if lines and separator in lines[-1]), ",")


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _has_numbers(cells: list[str]) -> bool:
    return any(map(_NUMBER.fullmatch, cells))


def _is_units(cells: list[str]) -> bool:
    units = sum(bool(as_unit(cell)) or cell in ("", "-") or cell.startswith("[") for cell in cells)
    return 2 * units > len(cells) and not _has_numbers(cells)


def _is_comment(cells: list[str]) -> bool:
    """Not a row that is numbered #1, nor one that begins with a spreadsheet's #N/A."""
    return cells[0].startswith("#") and not re.fullmatch(r"#(\d+|N/A|[A-Z/0]+[!?])", cells[0])


def _uncommented(header: list[str]) -> list[str]:
    return [header[0].lstrip("# "), *header[1:]] if header else []


def as_text(cell: str) -> str:
    """A cell that a spreadsheet shows as it is, and never runs as a formula."""
    return "'" + cell if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
