"""Keeps a command that runs a user's code going when that code changes folder, or when nobody reads the output."""

import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, TextIO

from closecall.errors import require_utf8


def sturdy(command: Callable[..., None]) -> Callable[..., None]:
    """Its paths are made absolute. Its results are in files and in its status, so its output may be lost."""

    @wraps(command)
    def wrapped(**given: Any) -> None:
        sys.stdout, sys.stderr = _Output.over(1), _Output.over(2)
        given = {name: it.absolute() if isinstance(it, Path) else it for name, it in given.items()}
        require_utf8(*given.values(), *(given.get("overrides") or ()))
        command(**given)

    return wrapped


class _Output(io.TextIOWrapper):
    """A standard stream that a plug-in cannot close."""

    @classmethod
    def over(cls, descriptor: int) -> TextIO:
        try:
            copy = os.dup(descriptor)
        except OSError:  # the caller closed it
            copy = os.open(os.devnull, os.O_WRONLY)
        return cls(io.BufferedWriter(_Forgiving(copy, "w")), errors="backslashreplace", line_buffering=True)

    def close(self) -> None:
        self.flush()


class _Forgiving(io.FileIO):
    """Drops what a closed terminal, a broken pipe or a full disk will not take."""

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except OSError:
            return len(content)
