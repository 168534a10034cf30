"""The ways in which a job goes wrong. Each message names its cause and is shown as it is."""

import traceback
from pathlib import Path


class BadInput(ValueError):
    """Something that the user gave cannot be used."""

    exit_status = 2


class CannotFinish(RuntimeError):
    """The input was fine, but the job could not be completed."""

    exit_status = 3


class RunError(RuntimeError):
    """One run broke. It is stored as an error, and the campaign goes on."""


class Unavailable(RunError):
    """A run could not begin, for a reason that the next scenario will not mend. After its retries the campaign ends."""


def describe(error: BaseException) -> str:
    """One line on why a run broke. An error that is not ours comes with its type and its place."""
    if isinstance(error, RunError | BadInput):
        return printable(str(error))
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    try:
        words = str(error)
    except Exception:  # the __str__ of a user's exception
        words = "its message cannot be shown"
    return printable(f"{type(error).__name__}: {words}{place}")


def require_utf8(*texts: object) -> None:
    """For paths and settings that go into results, all of which are UTF-8."""
    for text in map(str, texts):
        if printable(text) != text:
            raise BadInput(f"{printable(text)} holds a byte that is not UTF-8, which results cannot record: rename it")


def printable(text: str) -> str:
    """Text that a file, a database and a ROS message can all hold.

    Python keeps a byte that is not UTF-8 as a lone surrogate, which no encoder accepts. A NUL ends a string in C.
    """
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\x00")
