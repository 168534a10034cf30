"""Ctrl-C and SIGTERM as a request to stop, so that what is done is stored and reported."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def stop_on_signals() -> Iterator[Callable[[], bool]]:
    """Yields a function that tells whether a signal has come. A third one ends the process, however stuck."""
    received: list[int] = []

    def note(number: int, _: object) -> None:
        received.append(number)
        if len(received) >= 3:  # launch passes a terminal's Ctrl-C on, so two can be one
            raise SystemExit(3)

    usual = [signal.signal(number, note) for number in SIGNALS]
    try:
        yield lambda: bool(received)
    finally:
        for number, handler in zip(SIGNALS, usual, strict=True):
            signal.signal(number, handler)
