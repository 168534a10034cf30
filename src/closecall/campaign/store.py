"""The store: a campaign's only state, in SQLite. Each outcome is committed as it arrives."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from closecall.campaign import checksums
from closecall.campaign.runs import Runs
from closecall.errors import BadInput, CannotFinish, printable
from closecall.methods.settings import MAX_RUNS

NAME = "store.sqlite"
FORMAT_VERSION = 2  # format 1 lacks the checksums and the table `sums`, and is only read
CHUNK = 50_000

_FACTS_OF_EVERY_STORE = {"campaign", "tested", "inputs", "values", "objectives"}
_SCHEMA = f"""
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL, checksum INTEGER NOT NULL);
-- numbers: little-endian float64; the inputs, the values, simulated seconds and the response time
CREATE TABLE runs (
    run INTEGER PRIMARY KEY,
    seed INTEGER NOT NULL,
    retries INTEGER NOT NULL,
    errored INTEGER NOT NULL,
    reason TEXT NOT NULL,
    first_error TEXT NOT NULL,
    numbers BLOB NOT NULL,
    checksum INTEGER NOT NULL
);
-- The sum of each table's checksums, which shows a row that has gone missing.
CREATE TABLE sums (facts INTEGER NOT NULL, runs INTEGER NOT NULL);
INSERT INTO sums VALUES (0, 0);
PRAGMA user_version = {FORMAT_VERSION}
"""


class Store:
    """Runs by number, and named facts in JSON. Use it in a `with` block. Whatever it returns has been checked."""

    def __init__(self, folder: Path, *, writable: bool = False) -> None:
        self.path, self._writable = folder / NAME, writable
        if not self.path.is_file():
            raise BadInput(f"{folder} is not a results folder: it has no {NAME}")
        with self._reporting():
            self._db = sqlite3.connect(self.path)
            self._db.text_factory = bytes.decode  # whose error, unlike sqlite3's own, tells damage from a full disk
            self.format = self._db.execute("PRAGMA user_version").fetchone()[0]
            self._check_file()
            if writable:
                self._db.execute("PRAGMA journal_mode = WAL")
        self.input_names, self.value_names = tuple(self.fact("inputs")), tuple(self.fact("values"))

    def _check_file(self) -> None:
        if self.format > FORMAT_VERSION:
            raise BadInput(
                f"{self.path} has format {self.format}, and this closecall reads up to {FORMAT_VERSION}: "
                "it is from a newer one, or it is damaged"
            )
        self._require(self.format > 0, "it is empty, or not a closecall store")
        # SQLite reads the missing end of a page as zeros, which would pass for results.
        page = self._db.execute("PRAGMA page_size").fetchone()[0]
        log = self.path.with_name(f"{NAME}-wal")
        has_log = log.exists() and log.stat().st_size > 0
        self._require(has_log or not self.path.stat().st_size % page, "its end is cut off")
        if self.format == 1:
            self._check_pages()
            if self._writable:
                raise BadInput(f"{self.path} is from closecall 0.1, and can be read but not added to")

    @classmethod
    def create(cls, folder: Path, facts: dict[str, Any]) -> None:
        """Whole or not at all. `facts` name at least the `inputs` and the `values`."""
        draft = folder / f".{NAME}.draft"
        try:
            draft.unlink(missing_ok=True)
            db = sqlite3.connect(draft)
            db.executescript(f"PRAGMA journal_mode = OFF; {_SCHEMA}")
            with db:
                _write_facts(db, facts)
            db.close()
        except (sqlite3.Error, OSError) as error:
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
            if self.format == 1:
                texts = dict(self._db.execute("SELECT * FROM facts"))
                self._require(texts.keys() >= _FACTS_OF_EVERY_STORE, "its settings are missing")
            else:
                rows = self._db.execute("SELECT name, json, sums.facts FROM facts, sums").fetchall()
                texts, found = {row[0]: row[1] for row in rows}, sum(checksums.of_fact(*row[:2]) for row in rows)
                self._require(bool(rows) and found == rows[0][2], "its settings do not match their checksum")
            return json.loads(texts[name]) if name in texts else default

    def note(self, **facts: Any) -> None:
        with self._reporting(), self._db:
            _write_facts(self._db, facts)

    def add(self, runs: Runs, **facts: Any) -> None:
        """A run that is stored already, as an error, is replaced."""
        runs = replace(runs, reason=_printable(runs.reason), first_error=_printable(runs.first_error))
        blobs, crcs = checksums.packed(checksums.numbers_of(runs)), checksums.of_runs(runs)
        columns = runs.run, runs.seed, runs.retries, runs.errored.astype(int), runs.reason, runs.first_error
        rows = zip(*(column.tolist() for column in columns), blobs, crcs.tolist(), strict=True)
        with self._reporting(), self._db:
            ends = int(runs.run.min(initial=MAX_RUNS)), int(runs.run.max(initial=0))
            earlier = dict(self._db.execute("SELECT run, checksum FROM runs WHERE run BETWEEN ? AND ?", ends))
            replaced = sum(earlier.get(run, 0) for run in runs.run.tolist()) if earlier else 0
            self._db.executemany("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
            self._db.execute("UPDATE sums SET runs = runs + ?", [int(crcs.sum()) - replaced])
            _write_facts(self._db, facts)

    def forget_errors(self, start: int) -> None:
        """From run `start` on. The fact `dropped_errors` counts them by cause, and `dropped_runs` lists them."""
        with self._reporting(), self._db:
            query = "SELECT run, reason, checksum FROM runs WHERE run >= ? AND errored"
            errors = list(self._db.execute(query, [start]))
            self._db.execute("UPDATE sums SET runs = runs - ?", [sum(checksum for _, _, checksum in errors)])
            _write_facts(self._db, self._with_dropped({run: cause for run, cause, _ in errors}))
            self._db.execute("DELETE FROM runs WHERE run >= ? AND errored", [start])

    def note_lost_run(self, run: int, cause: str) -> None:
        """One that took its process down with it. A resume gives it a second chance, which must leave a trace."""
        self.note(**self._with_dropped({run: cause}))

    def _with_dropped(self, causes: dict[int, str]) -> dict[str, Any]:
        counts = Counter(self.fact("dropped_errors", {})) + Counter(causes.values())
        runs = sorted({*self.fact("dropped_runs", []), *causes})
        return {"dropped_errors": dict(counts.most_common()), "dropped_runs": runs}

    def last_run(self, *, errors: bool = True) -> int:
        """The highest run number; -1 if there is none."""
        with self._reporting():
            query = "SELECT run FROM runs WHERE ? OR NOT errored ORDER BY run DESC LIMIT 1"
            return (self._db.execute(query, [errors]).fetchone() or [-1])[0]

    def between(self, start: int, stop: int) -> Runs:
        """The stored runs with start <= number < stop. Only `chunks` can tell that one has gone missing."""
        return self._read(start, stop)[0]

    def chunks(self) -> Iterator[Runs]:
        """All runs in order, a bounded number at a time; at least one chunk, which may be empty."""
        with self._reporting():
            self._db.execute("SAVEPOINT reading")  # so that a campaign that is running adds nothing half-way
            expected = self._db.execute("SELECT runs FROM sums").fetchone()[0] if self.format > 1 else 0
        last = self.last_run()
        self._require(last <= MAX_RUNS, "a run's number is garbled")
        for start in range(0, max(last, 0) + 1, CHUNK):
            runs, found = self._read(start, start + CHUNK)
            expected -= found
            yield runs
        self._db.execute("RELEASE reading")
        self._require(expected == 0, "some of its runs are missing")

    def runs(self) -> Runs:
        return Runs.joined(list(self.chunks()))

    def check(self) -> None:
        """Refuse damage anywhere in the file, before more is written to it."""
        for _ in self.chunks():
            pass
        self._check_pages()

    def _check_pages(self) -> None:
        with self._reporting():
            self._require(self._db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok", "its pages are garbled")

    def _read(self, start: int, stop: int) -> tuple[Runs, int]:
        """Runs, and the sum of their checksums."""
        with self._reporting():
            rows = self._db.execute("SELECT * FROM runs WHERE run >= ? AND run < ?", [start, stop]).fetchall()
            run, seed, retries, errored, reason, first_error, blobs, *crcs = (
                zip(*rows, strict=True) if rows else [()] * 8
            )
            inputs = len(self.input_names)
            numbers = np.frombuffer(b"".join(blobs), "<f8").reshape(len(rows), inputs + len(self.value_names) + 2)
            runs = Runs(
                *(self.input_names, np.array(run, int), np.array(seed, int), numbers[:, :inputs]),
                value_names=self.value_names,
                values=numbers[:, inputs:-2],
                simulated_seconds=numbers[:, -2],
                reason=np.array(reason, object),
                retries=np.array(retries, int),
                response_time=numbers[:, -1],
                first_error=np.array(first_error, object),
            )
            sound = checksums.of_runs(runs) == crcs[0] if self.format > 1 else checksums.look_sound(runs)
            sound &= runs.errored == np.array(errored, int)
            self._require(sound.all(), f"run {runs.run[~sound][:1].sum()} is not as it was stored")
            return runs, sum(crcs[0]) if crcs else 0

    def _require(self, condition: Any, otherwise: str) -> None:
        if not condition:
            raise BadInput(f"{self.path} is damaged: {otherwise}")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except BadInput:
            raise
        except sqlite3.DatabaseError as error:
            # SQLITE_ERROR means that a table or a column is missing. Other operational errors are the disk's.
            if isinstance(error, sqlite3.OperationalError) and error.sqlite_errorcode != sqlite3.SQLITE_ERROR:
                raise CannotFinish(f"{self.path}: {error}. The runs stored before this are kept") from None
            raise BadInput(f"{self.path} is damaged: {error}") from None
        except (ValueError, TypeError, IndexError, OverflowError):  # SQLite hands over a garbled row as it finds it
            raise BadInput(f"{self.path} is damaged: a row is garbled") from None


def _write_facts(db: sqlite3.Connection, facts: dict[str, Any]) -> None:
    for name, value in facts.items():
        text = json.dumps(value)
        checksum = checksums.of_fact(name, text)
        replaced = "(SELECT coalesce(sum(checksum), 0) FROM facts WHERE name = ?)"
        db.execute(f"UPDATE sums SET facts = facts + ? - {replaced}", [checksum, name])
        db.execute("REPLACE INTO facts VALUES (?, ?, ?)", [name, text, checksum])


def _printable(texts: NDArray[np.object_]) -> NDArray[np.object_]:
    return np.array([text and printable(text) for text in texts.tolist()], object)
