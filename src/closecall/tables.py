"""CSV files as people save them, read into numbers; and cells written so that they stay text."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

from closecall.errors import BadInput

MAX_BYTES = 500_000_000
_SEPARATORS = (";", "\t", "|", ",")  # the comma comes last, since it may be a decimal mark
_NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan|inf)", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    """The rows below the header, as text. A file without a header has no names."""

    path: Path
    names: list[str]  # lower case, with underscores for spaces
    rows: list[list[str]]
    lines: list[int]  # the line of each row in the file

    def refuse(self, row: int, cause: str) -> BadInput:
        return BadInput(f"{self.path}, line {self.lines[row]}: {cause}")

    def numbers(self, column: int, label: str) -> list[float]:
        """One column as finite numbers. `label` names it in messages."""
        values = []
        for index, row in enumerate(self.rows):
            cell = row[column] if column < len(row) else ""
            if not cell:
                raise self.refuse(index, f"{label} is missing")
            if not _NUMBER.fullmatch(cell) or not math.isfinite(value := float(cell.replace(",", "."))):
                raise self.refuse(index, f"{label} is {cell!r}, not a finite number")
            values.append(value)
        return values


def read_table(path: Path) -> Table:
    """Read a CSV file. Empty rows, a title above the header, and trailing separators are passed over."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
        reader = csv.reader(io.StringIO(text), delimiter=_separator(text), skipinitialspace=True)
        numbered = [(reader.line_num, cells) for row in reader if (cells := _trimmed(row))]
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: not UTF-8 text; save it as CSV UTF-8") from None
    except csv.Error as error:
        raise BadInput(f"{path}: not a CSV file: {error}") from None
    numbered = [(line, cells) for line, cells in numbered if not cells[0].startswith("#")]
    first = next((n for n, (_, cells) in enumerate(numbered) if _is_data(cells)), None)
    if first is None:
        raise BadInput(f"{path}: no rows of numbers")
    above = numbered[first - 1][1] if first else []
    is_header = len(above) > 1 or len(above) == len(numbered[first][1])
    names = [column_name(cell) for cell in above] if is_header else []
    table = Table(path, names, [cells for _, cells in numbered[first:]], [line for line, _ in numbered[first:]])
    for index, row in enumerate(table.rows):
        if len(row) > len(names or table.rows[0]):
            cause = f"{len(row)} values where {len(names or table.rows[0])} are expected (a decimal comma?)"
            raise table.refuse(index, cause)
    return table


def column_name(title: str) -> str:
    """The same for all ways to spell a title, including that of `as_text`."""
    return re.sub(r"[\s-]+", "_", title.lower().removeprefix("'"))


def _separator(text: str) -> str:
    """The first separator that splits most of the last lines into numbers."""
    lines = [line for line in text[-20_000:].splitlines()[-20:] if line.strip(" " + "".join(_SEPARATORS))]
    for separator in _SEPARATORS:
        rows = map(_trimmed, csv.reader(lines, delimiter=separator))
        if 3 * sum(len(row) > 1 and _is_data(row) for row in rows) >= len(lines):
            return separator
    return next((separator for separator in _SEPARATORS if lines and separator in lines[-1]), ",")


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_data(cells: list[str]) -> bool:
    """Lenient, so that a broken first row is refused with its line rather than taken for a header."""
    return 3 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells)


def as_text(cell: str) -> str:
    """A cell that a spreadsheet shows as it is, and never runs as a formula."""
    return "'" + cell if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
