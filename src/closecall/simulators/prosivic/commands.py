"""Pro-SiVIC's command channel: one TCP connection for each command, and one reply."""

import errno
import os
import re
import select
import socket
import time
from collections.abc import Callable
from typing import Any

from closecall.errors import RunError

LONGEST_REPLY = 1024  # bytes
SLICE = 0.05  # s for which a poll blocks
Wait = Callable[..., Any]  # (poll, seconds=...): the first true value of `poll`, or None


class NoAnswer(RunError):
    """Pro-SiVIC is not there, or it hangs."""


def plain_wait(poll: Callable[[], Any], *, seconds: float) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := poll()) and time.monotonic() < deadline:
        pass  # each poll blocks for a moment
    return found or None


class Commands:
    def __init__(self, host: str = "127.0.0.1", port: int = 4444, timeout: float = 15, wait: Wait = plain_wait) -> None:
        self._address, self._timeout, self._wait = (host, port), timeout, wait
        self.where = f"Pro-SiVIC at {host}:{port}"

    def send(self, *words: str | float, seconds: float | None = None) -> None:
        """Raises RunError unless the reply is OK. Numbers go in plain decimal."""
        if not re.search(r"\bOK\b", reply := self.ask(*words, seconds=seconds)):
            raise RunError(f"{self.where} answered '{_text(words)}' with {reply!r}, which is neither OK nor NOK")

    def load(self, script: str, seconds: float) -> None:
        """Gives a Pro-SiVIC that is still starting `seconds` to take the command."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                return self.send("LOAD", script, seconds=max(seconds, self._timeout))
            except NoAnswer:
                if time.monotonic() > deadline:
                    raise
                self._wait(lambda: time.sleep(SLICE), seconds=SLICE)

    def ask(self, *words: str | float, seconds: float | None = None) -> str:
        """The reply, for a command that returns a value."""
        command, seconds = _text(words), seconds or self._timeout
        try:
            reply = self._exchange(command.encode("ascii"), seconds)
        except OSError as error:
            raise NoAnswer(f"{self.where} did not take '{command}': {error.strerror}") from None
        if not reply:
            how = f"was silent for {seconds:g} s after" if reply is None else "hung up on"
            raise NoAnswer(f"{self.where} {how} '{command}'")
        text = reply.decode(errors="replace").strip("\0 \r\n")
        if re.search(r"NOK|(?i:\bnot\W+ok\b)", text):
            raise RunError(f"{self.where} refused '{command}': {text}")
        return text

    def _exchange(self, command: bytes, seconds: float) -> bytes | None:
        with socket.socket() as channel:
            channel.setblocking(False)  # a node must go on showing that it is alive
            failure = channel.connect_ex(self._address)
            if failure == errno.EINPROGRESS:
                if not self._wait(lambda: select.select([], [channel], [], SLICE)[1], seconds=seconds):
                    return None
                failure = channel.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
            if failure:
                raise OSError(failure, os.strerror(failure))
            channel.sendall(command)
            if not self._wait(lambda: select.select([channel], [], [], SLICE)[0], seconds=seconds):
                return None
            return channel.recv(LONGEST_REPLY)


def _text(words: tuple[str | float, ...]) -> str:
    return " ".join(f"{word:.6f}" if isinstance(word, float) else str(word) for word in words)
