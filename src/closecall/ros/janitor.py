"""A small process that outlives its owner, however that ends, and clears away what the owner's processes left.

It ends stragglers, and removes scratch folders and shared memory.
"""

import os
import select
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from closecall.ros import shared_memory

NODES = "closecall.nodes"  # the mark of a graph; only its janitor minds shared memory
MODULE = "closecall.ros.janitor"
GRACE = 5.0  # s that a process has to end by itself
LETTING_GO = 0.3  # s; a killed process looks dead before its last thread has dropped its locks
GLANCE = 0.025  # s between looks at the shared memory
SURVEY = 5.0  # s between looks at the processes, at the most


@contextmanager
def janitor(mark: str, *scratch: Path, wait: bool = True) -> Iterator[None]:
    """When the block or this process ends, so does each descendant whose command line holds `mark`."""
    command = [sys.executable, "-P", "-m", MODULE, str(os.getpid()), mark, *map(str, scratch)]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True
    )
    assert process.stdin and process.stdout
    try:
        process.wait()  # it has forked
        process.stdout.readline()  # and the fork is watching
        yield
    finally:
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(b"done")
        if wait:
            process.stdout.read()  # the end of the file is the end of its work
        process.stdout.close()


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class _Family:
    """The living processes that descend from the owner, or once did, and what they hold."""

    def __init__(self, owner: psutil.Process, mark: str) -> None:
        self._owner, self._mark = owner, mark
        self.living, self.marked = {owner}, set[psutil.Process]()
        self.segments = shared_memory.Segments()

    def survey(self) -> None:
        with suppress(psutil.Error):
            newcomers = set(self._owner.children(recursive=True)) - self.living
            self.living.update(it for it in newcomers if MODULE not in _words(it))
        self.living = set(filter(is_alive, self.living))
        self.marked = {it for it in self.living - {self._owner} if any(map(self._is_mark, _words(it)))}
        if self._mark == NODES:
            self.segments.note(self.living)

    def _is_mark(self, word: str) -> bool:
        """Ray's agents and workers replace their command lines with a title."""
        return self._mark in word or (self._mark != NODES and word.startswith("ray::"))


def _watch(owner: psutil.Process, mark: str) -> _Family:
    """Until the owner closes our input, or dies."""
    family, changed, due, began = _Family(owner, mark), 0, 0.0, time.monotonic()
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), b"\n")
    while not select.select([sys.stdin], [], [], GLANCE)[0]:
        now = shared_memory.FOLDER.stat().st_mtime_ns
        if now != changed or time.monotonic() > due:
            # A new segment is mapped a moment after it appears, so a change gets a second look.
            pause = SURVEY if now == changed else 10 * GLANCE
            if mark != NODES:  # Ray's processes make no segment. They are born early, and an orphan cannot be traced
                pause = min(pause, (time.monotonic() - began) / 40)
            changed, due = now, time.monotonic() + pause
            family.survey()
            family.segments.sweep(family.living, ports=False)
            if owner not in family.living:  # a fork of it may hold the pipe open
                break
    return family


def _clear_away(owner: psutil.Process, family: _Family) -> None:
    # A dying owner closes the pipe while it still looks alive, so only its word shows that it lives on.
    lives_on = is_alive(owner) and bool(os.read(sys.stdin.fileno(), 1))
    for _ in range(2):  # the second round waits for those that the first has killed
        deadline = time.monotonic() + GRACE
        family.survey()
        # With the owner dead, users' stacks end too, but a moment after the nodes that started them.
        while (family.marked if lives_on else family.living) and time.monotonic() < deadline:
            time.sleep(0.05)
            family.survey()
        for process in family.marked:
            with suppress(psutil.Error):
                process.kill()
    if family.segments.has_orphans(family.living):
        time.sleep(LETTING_GO)
    family.segments.sweep(family.living, ports=True)


def _words(process: psutil.Process) -> list[str]:
    with suppress(psutil.Error):
        return process.cmdline()
    return []


if __name__ == "__main__":
    if os.fork() == 0:  # no longer the owner's child, so that what kills its children spares this
        with suppress(psutil.NoSuchProcess):
            watched = psutil.Process(int(sys.argv[1]))
            _clear_away(watched, _watch(watched, sys.argv[2]))
        for folder in sys.argv[3:]:
            shutil.rmtree(folder, ignore_errors=True)
