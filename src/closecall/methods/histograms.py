"""Histograms from users' files: of bins, or of single measurements."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import stats

from closecall.arrays import Flags, Floats
from closecall.errors import BadInput
from closecall.table_rows import has_numbers
from closecall.tables import Table, read_table

_COLUMNS = {
    "low": ("low", "lower", "min", "from", "start", "left"),
    "high": ("high", "upper", "max", "to", "end", "right"),
    "count": ("count", "counts", "frequency", "weight", "share", "percent", "probability"),
}
FEWEST_MEASUREMENTS = 20
FAR_OUT = 3  # interquartile ranges beyond the quartiles: Tukey's outer fences
PLACEHOLDERS = (0, -1, 99, -99, 999, -999, 9999, -9999)  # what loggers write for "not measured"

Span = tuple[float, float]


def read_histogram(path: Path, unit: str, span: Span = (-np.inf, np.inf)) -> Any:
    """Bins as rows of low, high and count, or one column of measurements. The density is even within a bin.

    `span` is the input's range, which truncates the result later.
    """
    table = read_table(path)
    read = _bin_measurements if _has_one_column(table) else _read_bins
    return stats.rv_histogram(read(table, unit, span), density=False)


def _has_one_column(table: Table) -> bool:
    """Columns of notes may follow it."""
    if not table.names and table.separator == "," and max(map(len, table.rows)) == 2:
        advice = "Save measurements with decimal points; for bins, give low, high and count"
        raise table.refuse(0, f"is the comma a decimal mark, or does it separate two columns? {advice}")
    return not any(has_numbers(row[1:]) for row in table.rows)


def _bin_measurements(table: Table, unit: str, span: Span) -> tuple[Floats, Floats]:
    """Counts and edges. Only the bulk of the measurements sets the bins, so a stray one weighs no more than another."""
    measured = np.array(table.numbers(0, "the measurement", unit))
    if len(measured) < FEWEST_MEASUREMENTS or np.ptp(measured) == 0:
        raise BadInput(
            f"{table.path}: one column is read as measurements; give {FEWEST_MEASUREMENTS} or more that vary"
        )
    low, high = span
    inside = measured[(measured >= low) & (measured <= high)]
    if len(np.unique(inside)) < 2:
        cause = f"{len(inside)} of the {len(measured)} measurements are in {low:g} to {high:g}, too few that vary"
        raise BadInput(f"{table.path}: {cause}; is it in {unit or 'the same unit'}? Convert it, or widen min and max")
    _refuse_placeholders(table, measured, inside)
    in_bulk = _in_bulk(inside)
    bulk_counts, bulk_edges = np.histogram(inside[in_bulk], "rice")
    # The others get bins of the same width, where they lie.
    strays, width = inside[~in_bulk], bulk_edges[1] - bulk_edges[0]
    steps = np.floor((strays - bulk_edges[0]) / width) + np.array([[-1], [0], [1]])
    further = bulk_edges[0] + width * steps[(steps < 0) | (steps >= len(bulk_edges))]
    edges = np.union1d(bulk_edges, np.clip(further, low, high))
    counts = np.histogram(np.clip(strays, edges[0], edges[-1]), edges)[0].astype(float)
    counts[np.searchsorted(edges, bulk_edges[:-1])] += bulk_counts
    # Of those beyond the range only the number matters, as the mass that is cut off.
    if below := np.count_nonzero(measured < low):
        edges, counts = np.r_[low - 2 * width, low - width, edges], np.r_[below, 0, counts]
    if above := np.count_nonzero(measured > high):
        edges, counts = np.r_[edges, high + width, high + 2 * width], np.r_[counts, 0, above]
    return counts, edges


def _in_bulk(values: Floats) -> Flags:
    """Within the outer fences, and not parted from the middle half by a gap that is wider than that half."""
    lower, upper = _quartiles(values)
    reach, distinct = upper - lower, np.unique(values)
    gaps = np.flatnonzero(np.diff(distinct) > reach)
    least = max([lower - FAR_OUT * reach, *(it for it in distinct[gaps + 1] if it <= lower)])
    most = min([upper + FAR_OUT * reach, *(it for it in distinct[gaps] if it >= upper)])
    in_bulk = (values >= least) & (values <= most)
    return in_bulk if np.ptp(values[in_bulk]) else np.ones(len(values), bool)


def _quartiles(values: Floats) -> Floats:
    """Those of the distinct values, if most values are one and the same."""
    quartiles = np.percentile(values, [25, 75], method="nearest")
    return quartiles if np.ptp(quartiles) else np.percentile(np.unique(values), [25, 75], method="nearest")


def _refuse_placeholders(table: Table, measured: Floats, inside: Floats) -> None:
    """Many rows of "not measured" within the range would water the probability down."""
    written = np.array(table.numbers(0, "the measurement"))  # in the file's own unit
    for placeholder in PLACEHOLDERS:
        rows = np.flatnonzero(written == placeholder)
        if len(rows) > max(1, len(inside) / 100) and (value := measured[rows[0]]) in inside:
            others = inside[inside != value]
            near = np.count_nonzero(np.abs(others - value) <= np.ptp(_quartiles(others)))
            if near < len(rows) / 10:
                cause = f"{len(rows)} measurements are exactly {placeholder}, far from the others"
                raise table.refuse(
                    rows[0], f"{cause}. If they stand for none, delete them; if they are true, give bins"
                )


def _read_bins(table: Table, unit: str, span: Span) -> tuple[Floats, Floats]:
    columns = _bin_columns(table)
    low, high = (np.array(table.numbers(columns[name], name, unit)) for name in ("low", "high"))
    count = np.array(table.numbers(columns["count"], "count", often_whole=True))
    if table.unit_of(columns["low"]) != table.unit_of(columns["high"]):
        raise BadInput(f"{table.path}: give low and high the same unit")
    order = np.argsort(low)
    overlaps = np.zeros(len(low), bool)
    overlaps[order[1:]] = low[order[1:]] < high[order[:-1]]
    # An open class, written as 3 to 9999, would spread its count so thin that the range cuts nearly all of it off.
    within = np.minimum(high, span[1]) - np.maximum(low, span[0])
    width, inner = high - low, order[1:-1]
    others = width[inner].sum() if len(inner) else width.sum() - width  # both outer bins may be open
    is_open = (count > 0) & (within > 0) & (width > 10 * np.maximum(within, others))
    faults = {
        "low is not below high": low >= high,
        "the count is negative": count < 0,
        "bins overlap": overlaps,
        "the bin is far wider than all the others, and than the input's range. Give its true ends": is_open,
    }
    for cause, rows in faults.items():
        if rows.any():
            raise table.refuse(int(rows.argmax()), cause)
    if not count.any():
        raise BadInput(f"{table.path}: every count is zero")
    edges = np.unique([low, high])
    counts = np.zeros(len(edges) - 1)  # a gap between two bins stays empty
    counts[np.searchsorted(edges, low)] = count
    return counts, edges


def _bin_columns(table: Table) -> dict[str, int]:
    if not table.names and len(table.rows[0]) == len(_COLUMNS):
        return {name: column for column, name in enumerate(_COLUMNS)}
    found = {name: [n for n, given in enumerate(table.names) if given in words] for name, words in _COLUMNS.items()}
    if any(len(columns) != 1 for columns in found.values()):
        given = ", ".join(table.names) or f"{len(table.rows[0])} columns without names"
        raise BadInput(f"{table.path}: a histogram needs one column each of low, high and count; found {given}")
    return {name: columns[0] for name, columns in found.items()}
