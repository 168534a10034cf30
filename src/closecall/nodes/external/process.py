"""A process of the user's that we start, with all that it starts in turn."""

import os
import select
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from closecall.errors import Unavailable
from closecall.ros import reaper

LOG_TAIL = 1_000_000  # bytes


class Process:
    def __init__(self, command: Sequence[str], folder: str, log: Path) -> None:
        """A first word `python` is the interpreter that runs closecall."""
        self._log = log
        self._status: int | None = None
        words = [sys.executable if command[0] == "python" else command[0], *command[1:]]
        # The ROS wheels mark their set-up as done in the environment, and the command may use other wheels.
        environment = {name: value for name, value in os.environ.items() if name != "_ROS_WHEELS_BOOTSTRAP_COMPLETE"}
        try:
            self._reaper = subprocess.Popen(
                [sys.executable, "-I", "-S", reaper.__file__, str(log.resolve()), *words],
                cwd=folder,
                env={"PYTHONUNBUFFERED": "1", **environment},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise Unavailable(f"cannot start {words[0]} in {folder}: {error.strerror}") from None

    def has_failed(self) -> bool:
        return self._exit_status() not in (None, 0)

    def how_it_ended(self) -> str | None:
        """None while it runs."""
        status = self._exit_status()
        if status is None:
            return None
        last_line = printed_since_start(self._log).strip().rpartition("\n")[2][-500:]
        ending = f"exited with status {status}" if status >= 0 else f"was ended by signal {-status}"
        return f"{ending} ({last_line})" if last_line else ending

    def end(self) -> None:
        self._exit_status()
        self._reaper.communicate()  # closing its input tells it to end them all

    def _exit_status(self) -> int | None:
        report = self._reaper.stdout
        if self._status is None and report and not report.closed and select.select([report], [], [], 0)[0]:
            self._status = int(report.readline() or self._reaper.wait())
        return self._status


def printed_since_start(log: Path, most_bytes: int = LOG_TAIL) -> str:
    """What a command has printed since it was last started."""
    with log.open("a+b") as file:
        file.seek(max(file.tell() - min(most_bytes, LOG_TAIL), 0))
        _, banner, text = file.read().decode(errors="replace").rpartition(reaper.BANNER)
    return text.partition("\n")[2] if banner else text
