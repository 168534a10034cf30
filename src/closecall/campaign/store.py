"""The store: a campaign's only state, in SQLite. Each outcome is committed as it arrives."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from closecall.campaign.runs import Runs
from closecall.errors import BadInput, CannotFinish

NAME = "store.sqlite"
FORMAT_VERSION = 1
CHUNK = 50_000

_SCHEMA = f"""
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
-- numbers: little-endian float64; the inputs, the values, simulated seconds and the response time
CREATE TABLE runs (
    run INTEGER PRIMARY KEY,
    seed INTEGER NOT NULL,
    retries INTEGER NOT NULL,
    errored INTEGER NOT NULL,
    reason TEXT NOT NULL,
    first_error TEXT NOT NULL,
    numbers BLOB NOT NULL
);
PRAGMA user_version = {FORMAT_VERSION}
"""


class Store:
    """Runs by number, and named facts in JSON. Use it in a `with` block."""

    def __init__(self, folder: Path, *, writable: bool = False) -> None:
        self.path, self._writable = folder / NAME, writable
        if not self.path.is_file():
            raise BadInput(f"{folder} is not a results folder: it has no {NAME}")
        with self._reporting():
            self._db = sqlite3.connect(self.path)
            version = self._db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT_VERSION:
                raise BadInput(
                    f"{self.path} has format {version}, from a newer closecall; this one reads {FORMAT_VERSION}"
                )
            if version == 0:
                raise BadInput(f"{self.path} is damaged: it is empty, or not a closecall store")
            # SQLite reads the missing end of a page as zeros, which would pass for results.
            page = self._db.execute("PRAGMA page_size").fetchone()[0]
            log = self.path.with_name(f"{NAME}-wal")
            if self.path.stat().st_size % page and not (log.exists() and log.stat().st_size):
                raise BadInput(f"{self.path} is damaged: its end is cut off")
            if writable:
                self._db.execute("PRAGMA journal_mode = WAL")
        self.input_names, self.value_names = tuple(self.fact("inputs")), tuple(self.fact("values"))

    @classmethod
    def create(cls, folder: Path, facts: dict[str, Any]) -> None:
        """Whole or not at all. `facts` name at least the `inputs` and the `values`."""
        draft = folder / f".{NAME}.draft"
        draft.unlink(missing_ok=True)
        try:
            db = sqlite3.connect(draft)
            db.executescript(f"PRAGMA journal_mode = OFF; {_SCHEMA}")
            with db:
                _write_facts(db, facts)
            db.close()
        except sqlite3.Error as error:
            raise CannotFinish(f"cannot write in {folder}: {error}") from None
        draft.rename(folder / NAME)

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        # Without its write-ahead log the store opens on read-only media. A reader or a full disk may prevent that.
        if self._writable:
            with suppress(sqlite3.Error):
                self._db.execute("PRAGMA busy_timeout = 0")
                self._db.execute("PRAGMA journal_mode = DELETE")
        self._db.close()

    def fact(self, name: str, default: Any = None) -> Any:
        with self._reporting():
            row = self._db.execute("SELECT json FROM facts WHERE name = ?", [name]).fetchone()
        return default if row is None else json.loads(row[0])

    def note(self, **facts: Any) -> None:
        with self._reporting(), self._db:
            _write_facts(self._db, facts)

    def add(self, runs: Runs, **facts: Any) -> None:
        """A run that is stored already, as an error, is replaced."""
        numbers = np.column_stack([runs.inputs, runs.values, runs.simulated_seconds, runs.response_time])
        blobs = np.ascontiguousarray(numbers, "<f8").view(f"V{8 * numbers.shape[1]}").ravel()
        columns = runs.run, runs.seed, runs.retries, runs.errored.astype(int), runs.reason, runs.first_error, blobs
        rows = zip(*(column.tolist() for column in columns), strict=True)
        with self._reporting(), self._db:
            self._db.executemany("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            _write_facts(self._db, facts)

    def forget_errors(self, start: int) -> None:
        """From run `start` on. The fact `dropped_errors` keeps a count of them by cause."""
        dropped = Counter(self.fact("dropped_errors", {}))
        with self._reporting(), self._db:
            causes = self._db.execute("SELECT reason FROM runs WHERE run >= ? AND errored", [start])
            dropped.update(cause for (cause,) in causes)
            _write_facts(self._db, {"dropped_errors": dict(dropped.most_common())})
            self._db.execute("DELETE FROM runs WHERE run >= ? AND errored", [start])

    def last_run(self, *, errors: bool = True) -> int:
        """The highest run number; -1 if there is none."""
        with self._reporting():
            query = "SELECT run FROM runs WHERE ? OR NOT errored ORDER BY run DESC LIMIT 1"
            return (self._db.execute(query, [errors]).fetchone() or [-1])[0]

    def between(self, start: int, stop: int) -> Runs:
        """The stored runs with start <= number < stop."""
        with self._reporting():
            rows = self._db.execute("SELECT * FROM runs WHERE run >= ? AND run < ?", [start, stop]).fetchall()
        run, seed, retries, _, reason, first_error, blobs = zip(*rows, strict=True) if rows else [()] * 7
        inputs = len(self.input_names)
        numbers = np.frombuffer(b"".join(blobs), "<f8").reshape(len(rows), inputs + len(self.value_names) + 2)
        return Runs(
            *(self.input_names, np.array(run, int), np.array(seed, int), numbers[:, :inputs]),
            value_names=self.value_names,
            values=numbers[:, inputs:-2],
            simulated_seconds=numbers[:, -2],
            reason=np.array(reason, object),
            retries=np.array(retries, int),
            response_time=numbers[:, -1],
            first_error=np.array(first_error, object),
        )

    def chunks(self) -> Iterator[Runs]:
        """All runs in order, a bounded number at a time; at least one chunk, which may be empty."""
        for start in range(0, max(self.last_run(), 0) + 1, CHUNK):
            yield self.between(start, start + CHUNK)

    def runs(self) -> Runs:
        return Runs.joined(list(self.chunks()))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise CannotFinish(f"{self.path}: {error}. The runs stored before this are kept") from None
        except sqlite3.DatabaseError as error:
            raise BadInput(f"{self.path} is damaged: {error}") from None


def _write_facts(db: sqlite3.Connection, facts: dict[str, Any]) -> None:
    db.executemany("REPLACE INTO facts VALUES (?, ?)", [(name, json.dumps(value)) for name, value in facts.items()])
