"""CSV files as people save them, read into numbers; and cells written so that they stay text."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from closecall.errors import BadInput
from closecall.files import read_limited
from closecall.table_rows import (
    MAX_TITLE_ROWS,
    NUMBER,
    Row,
    RowShape,
    as_number,
    data_among,
    find_separator,
    has_numbers,
    is_comment,
    split_rows,
)
from closecall.units import MAYBE_THOUSANDS, as_unit, foreign_unit_in, per_ours, split_unit

MAX_BYTES = 200_000_000
_BROKEN_NUMBER = re.compile(r"#?n/?a|#[a-z/0]+[!?]|null|.*\d[.,．]\d.*", re.IGNORECASE)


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

    def cells(self, column: int) -> list[str]:
        return [row[column] if column < len(row) else "" for row in self.rows]

    def numbers(self, column: int, label: str, unit: str = "", *, often_whole: bool = False) -> list[float]:
        """One column as finite numbers, in `unit` if the file names another. `label` names it in messages.

        Counts and seeds are `often_whole`: below 950, a 1.200 may be 1200 whatever the other columns look like.
        """
        divisor, cells, values = self._divisor(column, label, unit), self.cells(column), []
        is_whole = often_whole and any(cell.isdigit() and cell != "0" for cell in cells)
        decimal_marks = _decimal_marks_in(cells) if is_whole else self._decimal_marks
        for index, cell in enumerate(cells):
            if not cell:
                raise self.refuse(index, f"{label} is missing")
            if not math.isfinite(value := as_number(cell)):
                raise self.refuse(index, f"{label} is {cell!r}, not a finite number")
            if MAYBE_THOUSANDS.fullmatch(cell) and cell[-4] not in decimal_marks:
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
        """If no number shows one, the mark that goes with the separator."""
        marks = _decimal_marks_in(cell for row in self.rows[:10_000] for cell in row)
        return marks or {"," if self.separator == ";" else "."}


def _decimal_marks_in(cells: Iterable[str]) -> set[str]:
    """Those that some number shows to be decimal."""
    telling = (cell for cell in cells if NUMBER.fullmatch(cell) and not MAYBE_THOUSANDS.fullmatch(cell))
    return {mark for cell in telling for mark in ".," if mark in cell}


def read_table(path: Path) -> Table:
    """Read a CSV file. Empty rows, comments, a title above the header and a row of sums are passed over."""
    text = _read_text(path)
    separator = find_separator(text)
    rows = split_rows(path, text, separator)
    header, units, first = _find_header(rows)
    body = data_among(path, rows[first:], header)
    if not any(has_numbers(cells) for _, cells in body):
        raise BadInput(f"{path}: no rows of numbers")
    shape = RowShape(body)
    for line, cells in rows[:first]:
        if shape.fits(cells) and not is_comment(cells):
            raise BadInput(
                f"{path}, line {line}: a row of numbers stands above the header. Move it, or put # before it"
            )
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
    widths = sorted(len(cells) for cells in top if has_numbers(cells) and not is_comment(cells))
    width = widths[len(widths) // 2] if widths else 0
    data = (n for n, cells in enumerate(top) if has_numbers(cells) and not is_comment(cells) and len(cells) >= width)
    first = next(data, 0)
    wordy = [n for n in range(first) if not has_numbers(top[n]) and not _is_units(top[n])]
    # NumPy writes the header as a comment, but not every comment is a header.
    wordy = [n for n in wordy if len(_uncommented(top[n])) >= (width if is_comment(top[n]) else min(width, 2))]
    wordy = [n for n in wordy if width > 1 or not _BROKEN_NUMBER.fullmatch(top[n][0])]
    if not wordy:
        return [], [], next((n for n, cells in enumerate(top) if has_numbers(cells)), 0)
    header = top.index(top[max(reversed(wordy), key=lambda n: len(top[n]))])  # a header may be repeated
    units = top[header + 1] if _is_units(top[header + 1]) else []
    return top[header], units, header + 1 + bool(units)


def _is_units(cells: list[str]) -> bool:
    units = sum(bool(as_unit(cell)) or cell in ("", "-") or cell.startswith("[") for cell in cells)
    return 2 * units > len(cells) and not has_numbers(cells)


def _uncommented(header: list[str]) -> list[str]:
    return [header[0].lstrip("# "), *header[1:]] if header else []


def as_text(cell: str) -> str:
    """A cell that a spreadsheet shows as it is, and never runs as a formula."""
    return "'" + cell if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
