"""Ctrl-C, SIGTERM and a closed terminal as a request to stop, so that what is done is stored and reported."""

import ctypes
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SAME_REQUEST = 0.1  # s. A signal to a process group arrives again from each parent that passes it on
PR_SET_PDEATHSIG = 1


class ForcedExit(SystemExit):
    """The user insists. Unlike a plug-in's call of sys.exit, this is no error of a run."""


@contextmanager
def stop_on_signals() -> Iterator[Callable[[], bool]]:
    """Yields a function that tells whether a signal has come. A third one ends the process, however stuck."""
    received: list[float] = []

    def note(*_: object) -> None:
        if not received or time.monotonic() - received[-1] > SAME_REQUEST:
            received.append(time.monotonic())
        if len(received) >= 3:  # launch passes a terminal's Ctrl-C on, so two can be one
            raise ForcedExit(3)

    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    usual = {it: signal.signal(it, note) for it in SIGNALS if not (it == signal.SIGHUP and under_nohup)}
    try:
        yield lambda: bool(received)
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def end_with_parent(number: int) -> None:
    """Have the kernel send this process that signal when its parent ends, however it ends."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, number)
