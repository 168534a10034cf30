"""runs.csv, front.csv and summary.json."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import orjson

from closecall.campaign.folder import replacing
from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.tables import as_text


def write_summary(results: Results) -> None:
    with replacing(results.folder / "summary.json") as file:
        file.write(json.dumps(results.summary, indent=2) + "\n")


@contextmanager
def table_of_runs(path: Path, objectives: tuple[str, ...]) -> Iterator[Callable[[Runs], None]]:
    """Gives a function that appends runs. Its first call writes the header, even with no runs."""

    def write(runs: Runs) -> None:
        before = [*runs.input_names, *objectives]
        after = [name for name in runs.value_names if name not in objectives]
        if not file.tell():
            header = ["run", *before, "verdict", *after, "seed", "reason"]
            csv.writer(file, lineterminator="\n").writerow(map(as_text, header))
        if len(runs):
            reasons = [_quoted(reason) if reason else "" for reason in runs.reason]
            columns: list[Iterable[str]] = [_rows(runs.run[:, None]), _rows(runs.columns(before)), runs.verdicts]
            columns += [_rows(runs.columns(after))] if after else []
            rows = zip(*columns, _rows(runs.seed[:, None]), reasons, strict=True)
            file.write("\n".join(map(",".join, rows)) + "\n")

    with replacing(path) as file:
        yield write


def _rows(numbers: np.ndarray) -> list[str]:
    """Comma-separated, in full precision, and empty for NaN. orjson prints floats ten times as fast as csv does."""
    text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return text.replace(".0,", ",").replace(".0]", "]").replace("null", "")[2:-2].split("],[")


def _quoted(text: str) -> str:
    return '"' + as_text(text).replace('"', '""') + '"'
