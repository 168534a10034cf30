"""Outlives a user's Python code that ends the process or hangs, so that the command still ends truthfully.

Just before the first such code is loaded, the process forks. The child carries on with the whole command, so calls into
that code cost nothing extra, and a debugger keeps its terminal. The parent only waits, and reads the child's status
from shared memory. If the child dies or is stuck, the parent says so, has the reports written, and exits with 3.
"""

import ctypes
import mmap
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import NoReturn

from closecall.errors import CannotFinish
from closecall.signals import SIGNALS, end_with_parent

DEFAULT_TIMEOUT = 20.0  # s
STARTING_PATIENCE = 3  # times the timeout, for the functions below, which may load a network or compile
STARTING = ("<module>", "__init__", "build", "compiled")
POLL = 0.05  # s
DEBUGGERS = ("bdb.py", "pydevd.py")  # pdb and those built on it; VS Code's and PyCharm's
OURS, STANDARD_LIBRARY = f"{Path(__file__).parent}/", str(Path(os.__file__).parent)

Aftermath = Callable[[Path | None, str], None]  # is given the results folder, if there is one yet, and the cause


class _Status(ctypes.Structure):
    """Written by the child, and read by the parent."""

    _fields_ = (
        ("heartbeat", ctypes.c_uint64),
        ("timeout", ctypes.c_double),  # s
        ("exit_status", ctypes.c_int),  # -1 until the command has come to its own end
        ("run", ctypes.c_int64),  # -1 outside any run
        ("activity", ctypes.c_char * 1024),
        ("stuck_in", ctypes.c_char * 1024),
        ("folder", ctypes.c_char * 4096),
    )


_status = _Status.from_buffer(mmap.mmap(-1, ctypes.sizeof(_Status)))
_status.timeout, _status.exit_status, _status.run = DEFAULT_TIMEOUT, -1, -1
_aftermath: Aftermath | None = None
_users_places: tuple[str, ...] = ()
_started_in: Path | None = None


def arm(aftermath: Aftermath) -> None:
    """For a program's entry point, which must then leave through `finish`. A library's caller is never forked."""
    global _aftermath
    _aftermath = aftermath


def finish(status: int) -> NoReturn:
    """Exit with this status, whatever the user's threads and exit handlers go on to do."""
    _status.exit_status = status
    sys.exit(status)


def set_timeout(seconds: float) -> None:
    _status.timeout = seconds


def set_folder(folder: Path | None) -> None:
    """The results folder whose reports are still to be written."""
    _status.folder = os.fsencode(folder or "")


def set_activity(words: str, run: int = -1) -> None:
    """Such as "in run 3", to complete a message."""
    _status.activity, _status.run = os.fsencode(words)[:1000], run


def last_run_begun() -> int:
    """For the aftermath. It is -1 if the child was in no run."""
    return _status.run


def from_start(path: Path) -> Path:
    """Absolute, and counted from the working folder as it was before the user's code could change it."""
    return (_started_in or Path.cwd()) / path


def came_from_users_code(error: BaseException) -> bool:
    return _call_into_users_code([frame for frame, _ in traceback.walk_tb(error.__traceback__)][::-1]) is not None


def watch(place: Path) -> None:
    """`place` is the file or the package of a user's class, and may not be loaded yet. If the guard is armed, only the
    child returns.
    """
    global _users_places, _started_in
    is_first, _users_places = not _users_places, (*_users_places, str(place))
    if is_first and _aftermath:
        sys.stdout.flush()
        parent, _started_in = os.getpid(), Path.cwd()
        if child := os.fork():
            _guard(child, _aftermath)
        end_with_parent(signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(CannotFinish.exit_status)
        threading.Thread(target=_watch_calls, name="closecall guard", daemon=True).start()


def _watch_calls() -> None:
    """In the child: beat, and name a call into the user's code that has lasted too long."""
    polls: dict[FrameType, int] = {}  # counted rather than timed, so that a pause by Ctrl-Z is no hang
    while _status.exit_status < 0:
        _status.heartbeat += 1
        stacks = [[it for it, _ in traceback.walk_stack(top)] for top in sys._current_frames().values()]
        in_debugger = any(Path(it.f_code.co_filename).name in DEBUGGERS for stack in stacks for it in stack[:12])
        calls = [] if in_debugger else [call for call in map(_call_into_users_code, stacks) if call]
        polls = {call: polls.get(call, 0) + 1 for call in calls}
        for call, count in polls.items():
            code = call.f_code
            limit = _status.timeout * (STARTING_PATIENCE if code.co_name in STARTING else 1)
            if count * POLL > limit:
                name = "the import" if code.co_name == "<module>" else f"{code.co_name}()"
                place = f"{Path(code.co_filename).name}, line {call.f_lineno}"
                _status.stuck_in = os.fsencode(f"{name} ({place}) did not return within {limit:g} s")[:1000]
        del stacks  # the frames would keep their variables alive
        time.sleep(POLL)


def _call_into_users_code(stack: list[FrameType]) -> FrameType | None:
    """The outermost frame of the user's that closecall called. The user's own threads may run for ever."""
    called_by_us = False
    for frame in reversed(stack):
        file = frame.f_code.co_filename
        if called_by_us and _is_users(file):
            return frame
        called_by_us |= file.startswith(OURS)
    return None


def _is_users(file: str) -> bool:
    """A module beside a loaded one counts too. That folder may also hold closecall and its libraries."""
    is_library = file.startswith(STANDARD_LIBRARY) or "-packages/" in file
    places = _users_places if is_library else tuple(map(os.path.dirname, _users_places))
    return file.startswith(places) and not file.startswith(OURS)


def _guard(child: int, aftermath: Aftermath) -> NoReturn:
    """In the parent. It never returns, since the child has done all the clean-up that its callers would do."""
    status = CannotFinish.exit_status
    try:
        for number in SIGNALS:
            signal.signal(number, lambda number, _: os.kill(child, number))
        cause = _wait_for(child)
        for number in SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        os.waitpid(child, 0)  # only now, so that no signal was passed on to another process with its number
        if _status.exit_status >= 0:
            status = _status.exit_status
        else:
            aftermath(Path(os.fsdecode(_status.folder)) if _status.folder else None, cause)
            sys.stdout.flush()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _wait_for(child: int) -> str:
    """Until it has ended, which a stuck one is made to. Returns the cause, in case that was too early."""
    heartbeat, silent_polls, stuck = 0, 0, ""
    while not (ended := os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT)):
        time.sleep(POLL)
        heartbeat, silent_polls = _status.heartbeat, (silent_polls + 1 if _status.heartbeat == heartbeat else 0)
        stuck = os.fsdecode(_status.stuck_in)
        # Native code that holds the interpreter's lock stops the heartbeat too.
        if silent_polls * POLL > (limit := STARTING_PATIENCE * _status.timeout):
            stuck = f"the process gave no sign of life for {limit:g} s"
        if stuck:
            _kill_with_descendants(child)
    activity = os.fsdecode(_status.activity) or f"after loading {_users_places[0]}"
    if stuck:
        return f"{stuck} {activity}. If it is only slow, raise engine.timeout"
    if ended.si_code == os.CLD_EXITED:
        return f"your code ended the process with status {ended.si_status} {activity}"
    return f"the process was ended by signal {ended.si_status} ({signal.strsignal(ended.si_status)}) {activity}"


def _kill_with_descendants(pid: int) -> None:
    import psutil

    process = psutil.Process(pid)
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.Error):
            member.kill()
