"""A process of the user's that we start, with all that it starts in turn."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from closecall.errors import Unavailable

GRACE = 3  # s between SIGINT and SIGKILL
# A watcher in the command's process group reads a pipe from us. So the group ends with us, even after SIGKILL.
# The command's words reach it as arguments, which the shell does not interpret.
_ON_A_LEASH = f"""
exec 3<&0 </dev/null
(trap '' INT TERM; read _ <&3; kill -TERM 0; sleep {GRACE}; kill -KILL 0) &
exec "$@" 3<&-
"""


class Process:
    def __init__(self, command: Sequence[str], folder: str, log: Path) -> None:
        """A first word `python` is the interpreter that runs closecall."""
        self._log = log
        words = [sys.executable if command[0] == "python" else command[0], *command[1:]]
        # The ROS wheels mark their set-up as done in the environment, and the command may use other wheels.
        environment = {name: value for name, value in os.environ.items() if name != "_ROS_WHEELS_BOOTSTRAP_COMPLETE"}
        try:
            with log.open("ab") as output:
                self._process = subprocess.Popen(
                    ["sh", "-c", _ON_A_LEASH, "closecall", *words],
                    cwd=folder,
                    env={"PYTHONUNBUFFERED": "1", **environment},
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                )
        except OSError as error:
            raise Unavailable(f"cannot start {words[0]} in {folder}: {error.strerror}") from None

    def has_failed(self) -> bool:
        return self._process.poll() not in (None, 0)

    def how_it_ended(self) -> str | None:
        """None while it runs."""
        status = self._process.poll()
        if status is None:
            return None
        with self._log.open("rb") as log:
            log.seek(max(self._log.stat().st_size - 500, 0))
            last_line = log.read().decode(errors="replace").strip().rpartition("\n")[2]
        ending = f"exited with status {status}" if status >= 0 else f"was ended by signal {-status}"
        return f"{ending} ({last_line})" if last_line else ending

    def end(self) -> None:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(self._process.pid, signal.SIGINT)
            self._process.wait(GRACE)
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.communicate()
