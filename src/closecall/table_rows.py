"""Splits the text of a CSV file into rows, and tells rows of data from the others. No row of data is lost unseen."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median_low

from closecall.errors import BadInput

MAX_TITLE_ROWS = 100
NUMBER = re.compile(r"[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_SEPARATORS = (";", "\t", "|", ",", " ")  # the comma comes late, since it may be a decimal mark
_SUMS, _MEANS = ("total", "totals", "sum"), ("mean", "average")

Row = tuple[int, list[str]]  # the line on which it begins, and its cells


def find_separator(text: str) -> str:
    """The first separator that splits most of the last lines into numbers."""
    blank = '"' + "".join(_SEPARATORS)
    lines = [line for line in text[-50_000:].splitlines()[-50:] if line.strip(blank) and not line.startswith("#")]
    for separator in _SEPARATORS:
        rows = [_trimmed(row) for line in lines for row in csv.reader([line], delimiter=separator)]
        if 3 * sum(len(row) > 1 and has_numbers(row) for row in rows) >= len(lines):
            return separator
    # Most of the lines are words, such as those of a long note.
    most_numbers = max(_SEPARATORS[:-1], key=lambda it: sum(_count_numbers(line.split(it)) for line in lines))
    return most_numbers if any(most_numbers in line for line in lines) else ","


def split_rows(path: Path, text: str, separator: str) -> list[Row]:
    """The rows that are not empty. A quoted note may span lines, but a stray quote mark may not swallow rows."""
    lines = io.StringIO(text + "\n\n", newline=None).readlines()  # the last is empty, unless a quote is open
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[Row] = []
    long_rows, start, end = [], 0, 0
    try:
        for row in reader:
            start, end = end + 1, reader.line_num
            if cells := _trimmed(row):
                rows.append((start, cells))
            if end > start:
                long_rows.append((start, end, cells))
    except csv.Error as error:
        cause = "a quote mark opens a cell that does not end" if '"' in lines[end] else f"not a CSV file: {error}"
        raise BadInput(f"{path}, line {end + 1}: {cause}") from None
    advice = 'Close or remove it; within a quoted cell, write a quote mark as ""'
    shape = RowShape(rows)
    for start, end, cells in long_rows:
        if end == len(lines):
            raise BadInput(f"{path}, line {start}: a quote mark is never closed. {advice}")
        unquoted = (_trimmed(line.replace('"', "").split(separator)) for line in lines[start - 1 : end])
        if sum(map(shape.fits, unquoted)) > has_numbers(cells):
            cause = f"a quote mark makes one cell of all up to line {end}, though rows of numbers stand there"
            raise BadInput(f"{path}, line {start}: {cause}. {advice}")
    return rows


def data_among(path: Path, rows: list[Row], header: list[str]) -> list[Row]:
    """The rows below the header, less comments, repeated headers, and the sums and means at the end.

    Where the first column holds names, a case may be named "#3 again" or "average". Such a row is refused.
    """
    data = [(line, cells) for line, cells in rows if not is_comment(cells) and cells != header]
    summaries = []
    while data and data[-1][1][0].lower().rstrip(":") in _SUMS + _MEANS:
        summaries.append(data.pop())
    shape, width = RowShape(data), len(header) or max((len(cells) for _, cells in data), default=0)
    has_names = not all(NUMBER.fullmatch(cells[0]) for _, cells in data)
    for line, cells in rows:
        if is_comment(cells) and 1 < len(cells) <= width and shape.fits(cells):
            first = cells[0].lstrip("# ")
            if first and (has_names or not NUMBER.fullmatch(first)):
                raise BadInput(f"{path}, line {line}: is {cells[0]!r} a comment or a row? Delete the line, or its #")
    for line, cells in summaries:
        if has_names and shape.fits(cells) and not _summarises(cells, data):
            cause = f"is {cells[0]!r} a row of data, or does it sum up those above? Rename it, or delete it"
            raise BadInput(f"{path}, line {line}: {cause}")
    return data


class RowShape:
    """Where the rows of a table hold their numbers."""

    def __init__(self, rows: Sequence[Row]) -> None:
        sample = [cells for _, cells in rows[: 3 * MAX_TITLE_ROWS] if has_numbers(cells) and not is_comment(cells)]
        self._count = median_low(list(map(_count_numbers, sample)) or [1])
        columns = Counter(column for cells in sample for column, cell in enumerate(cells) if NUMBER.fullmatch(cell))
        self._first_two = sorted(column for column, count in columns.items() if 2 * count >= len(sample))[:2]

    def fits(self, cells: list[str]) -> bool:
        """Whether it could be one of the rows: it has most of their numbers, or it begins as they do.

        A row may leave out any number of optional columns.
        """
        has_most = len(cells) >= self._count and 2 * _count_numbers(cells) > self._count
        leading = [cell for column, cell in enumerate(cells) if column in self._first_two]
        return has_most or _count_numbers(leading) == 2


def has_numbers(cells: list[str]) -> bool:
    return any(map(NUMBER.fullmatch, cells))


def is_comment(cells: list[str]) -> bool:
    """Not a row that is numbered #1, nor one that begins with a spreadsheet's #N/A."""
    return cells[0].startswith("#") and not re.fullmatch(r"#(\d+|N/A|[A-Z/0]+[!?])", cells[0])


def as_number(cell: str) -> float:
    """With either decimal mark. NaN for a cell that is no number."""
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else math.nan


def _summarises(cells: list[str], data: list[Row]) -> bool:
    """Whether each of its numbers is the sum or the mean of the column, as its name says, to the digits shown."""
    is_mean = cells[0].lower().rstrip(":") in _MEANS
    if is_mean and len(data) < 3:  # an average case may well lie halfway between a slow and a fast one
        return False
    for column, cell in enumerate(cells):
        if NUMBER.fullmatch(cell):
            above = [as_number(row[column]) for _, row in data if column < len(row) and row[column]]
            expected = sum(above) / (max(len(above), 1) if is_mean else 1)
            decimals = len(cell.replace(",", ".").partition(".")[2])
            if not math.isclose(as_number(cell), expected, rel_tol=1e-6, abs_tol=0.51 * 10**-decimals):
                return False
    return True


def _count_numbers(cells: list[str]) -> int:
    return sum(bool(NUMBER.fullmatch(cell)) for cell in cells)


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells
