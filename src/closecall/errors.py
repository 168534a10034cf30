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
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"
