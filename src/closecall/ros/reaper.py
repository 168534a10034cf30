"""python -I -S reaper.py LOG COMMAND...: runs a user's command, and ends it with all that it has started.

It prints the command's exit status when that is known. When its standard input closes, as it does however its owner
ends, it ends every descendant. Orphans become its children, so a new process group or session hides none of them.

It uses the standard library alone: loading site-packages would change the environment that the command inherits.
"""

import ctypes
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

BANNER = "=== closecall starts:"  # in the log, before each start's output
PR_SET_CHILD_SUBREAPER = 36
POLL = 0.02  # s
# Each signal, and the seconds that it is given to work. ROS nodes leave the graph in good order on the first.
ESCALATION = ((signal.SIGINT, 2.0), (signal.SIGTERM, 1.0), *[(signal.SIGKILL, 0.2)] * 5)


def main(log_file: str, *command: str) -> None:
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    with Path(log_file).open("a", buffering=1, errors="replace") as log:
        print(BANNER, *command, file=log)
        # The shell reports a program that cannot be run, and does not interpret the words, which are its arguments.
        words = ["sh", "-c", 'exec "$@"', "closecall", *command]
        child = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, process_group=0)
    while not select.select([sys.stdin], [], [], POLL)[0]:
        _reap(child.pid)
    for number, seconds in ESCALATION:
        for pid in _descendants():
            with suppress(ProcessLookupError, PermissionError):
                os.kill(pid, number)
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if not _reap(child.pid):
                return
            time.sleep(POLL)


def _reap(command_pid: int) -> bool:
    """Collect the children that have ended. Returns whether any is left."""
    try:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == command_pid:
                with suppress(BrokenPipeError):
                    os.write(sys.stdout.fileno(), b"%d\n" % os.waitstatus_to_exitcode(ended[1]))
    except ChildProcessError:
        return False
    return True


def _descendants() -> list[int]:
    children: dict[int, list[int]] = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            parent = int(stat.read_bytes().rpartition(b")")[2].split()[1])
            children.setdefault(parent, []).append(int(stat.parent.name))
    family = [os.getpid()]
    for pid in family:
        family += children.get(pid, [])
    return family[1:]


if __name__ == "__main__":
    main(*sys.argv[1:])
