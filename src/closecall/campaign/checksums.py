"""How the store tells sound rows from damaged ones. SQLite checks the structure of its pages, but not their content."""

from collections.abc import Iterable
from zlib import crc32

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.campaign.runs import Ints, Runs


def numbers_of(runs: Runs) -> Floats:
    """In the order in which they are stored."""
    return np.column_stack([runs.inputs, runs.values, runs.simulated_seconds, runs.response_time])


def packed(numbers: Floats) -> list[bytes]:
    """Each row as little-endian float64."""
    return np.ascontiguousarray(numbers, "<f8").view(f"V{8 * numbers.shape[1]}").ravel().tolist()


def of_runs(runs: Runs) -> Ints:
    """A CRC-32 of all that is stored of each run."""
    texts = [_crcs(map(str.encode, column.tolist())) for column in (runs.reason, runs.first_error)]
    integers = np.column_stack([runs.run, runs.seed, runs.retries, *texts]).astype("<i8")
    return _crcs(packed(np.hstack([integers.view("<f8"), numbers_of(runs)])))


def of_fact(name: str, text: str) -> int:
    return crc32(f"{name}={text}".encode())


def look_sound(runs: Runs) -> Flags:
    """For format 1, which has no checksums. A row ends with its response time, which is positive or NaN."""
    return ~(runs.response_time <= 0) & (runs.run >= 0) & (runs.retries >= 0) & np.isfinite(runs.inputs).all(axis=1)


def _crcs(contents: Iterable[bytes]) -> Ints:
    return np.fromiter(map(crc32, contents), np.int64)
