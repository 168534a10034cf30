"""A small process that outlives its owner, however that ends, and clears away what the owner's processes left.

It ends stragglers, and removes scratch folders and the shared memory of Fast DDS, which SIGKILL leaves in /dev/shm.
"""

import fcntl
import os
import re
import select
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

NODES = "closecall.nodes"  # the mark of a graph; only its janitor minds shared memory
MODULE = "closecall.ros.janitor"
GRACE = 5.0  # s that a process has to end by itself
LETTING_GO = 0.3  # s; a killed process looks dead before its last thread has dropped its locks
SHARED_MEMORY = Path("/dev/shm")
GLANCE, SURVEY = 0.025, 5.0  # s between looks at that folder, and at the processes while it does not change
_LOCK = re.compile(r"/dev/shm/(fast(rtps|dds)_\w+)_el")


@contextmanager
def janitor(mark: str, *scratch: Path, wait: bool = True) -> Iterator[None]:
    """When the block or this process ends, so does each descendant whose command line holds `mark`."""
    command = [sys.executable, "-m", MODULE, str(os.getpid()), mark, *map(str, scratch)]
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


class _Ledger:
    """A segment goes only if one of our processes was seen to hold its lock, is dead, and nobody holds it now."""

    def __init__(self, owner: psutil.Process, mark: str) -> None:
        self._owner, self._mark = owner, mark
        self.family, self.marked = {owner}, set[psutil.Process]()
        self._holders: dict[str, psutil.Process] = {}  # by segment
        self._ports: set[tuple[str, int]] = set()  # those that ours have mapped, with their inodes

    def survey(self) -> None:
        with suppress(psutil.Error):
            self.family.update(
                it for it in set(self._owner.children(recursive=True)) - self.family if MODULE not in _words(it)
            )
        self.family = set(filter(is_alive, self.family))
        self.marked = {it for it in self.family - {self._owner} if any(map(self._is_mark, _words(it)))}

    def _is_mark(self, word: str) -> bool:
        """Ray's agents and workers replace their command lines with a title."""
        return self._mark in word or (self._mark != NODES and word.startswith("ray::"))

    def note_segments(self) -> None:
        for process in self.family if self._mark == NODES else ():
            with suppress(OSError):
                if held := list(_locks_of(process.pid)):
                    self._holders.update(dict.fromkeys(held, process))
                    with Path(f"/proc/{process.pid}/maps").open(errors="replace") as maps:
                        ports = (line.split() for line in maps if "/dev/shm/fast" in line and "_port" in line)
                        self._ports.update((Path(words[5]).name, int(words[4])) for words in ports)

    def _is_still_ours(self, port: Path) -> bool:
        """Our nodes make a dead node's port anew when they write to it, but without the lock that a reader makes."""
        return (port.name, port.stat().st_ino) in self._ports or not port.with_name(f"{port.name}_el").exists()

    def has_orphans(self) -> bool:
        return any(it not in self.family and (SHARED_MEMORY / name).exists() for name, it in self._holders.items())

    def sweep(self, *, ports: bool) -> None:
        """The names of ports are used again, even by our own next node, so they wait until the end."""
        for name, holder in list(self._holders.items()):
            if holder not in self.family and (ports or "_port" not in name):
                with suppress(OSError):  # it is gone already, or another process has taken the port
                    if "_port" not in name or self._is_still_ours(SHARED_MEMORY / name):
                        _remove_unless_locked(SHARED_MEMORY / name)
                if not (SHARED_MEMORY / name).exists():
                    del self._holders[name]


def _remove_unless_locked(segment: Path) -> None:
    lock = segment.with_name(f"{segment.name}_el")
    with lock.open("a") as held:
        fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        for file in segment, segment.with_name(f"sem.{segment.name}_mutex"), lock:
            file.unlink(missing_ok=True)


def _locks_of(pid: int) -> Iterator[str]:
    for descriptor in os.scandir(f"/proc/{pid}/fd"):
        with suppress(OSError):
            if lock := _LOCK.fullmatch(os.readlink(descriptor.path)):  # noqa: PTH115  (a Path costs five times as much)
                yield lock[1]


def _watch(owner: psutil.Process, mark: str) -> None:
    ledger, changed, due = _Ledger(owner, mark), 0, 0.0
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), b"\n")
    while not select.select([sys.stdin], [], [], GLANCE if mark == NODES else SURVEY)[0]:
        now = SHARED_MEMORY.stat().st_mtime_ns
        if now != changed or time.monotonic() > due:
            # A new segment is mapped a moment after it appears, so a change gets a second look.
            changed, due = now, time.monotonic() + (SURVEY if now == changed else 10 * GLANCE)
            ledger.survey()
            ledger.note_segments()
            ledger.sweep(ports=False)
            if owner not in ledger.family:  # a fork of it may hold the pipe open
                break
    # A dying owner closes the pipe while it still looks alive, so only its word shows that it lives on.
    lives_on = is_alive(owner) and bool(os.read(sys.stdin.fileno(), 1))
    for _ in range(2):  # the second round waits for those that the first has killed
        deadline = time.monotonic() + GRACE
        ledger.survey()
        ledger.note_segments()
        # With the owner dead, users' stacks end too, but a moment after the nodes that started them.
        while (ledger.marked if lives_on else ledger.family) and time.monotonic() < deadline:
            time.sleep(0.05)
            ledger.survey()
            ledger.note_segments()
        for process in ledger.marked:
            with suppress(psutil.Error):
                process.kill()
    if ledger.has_orphans():
        time.sleep(LETTING_GO)
    ledger.sweep(ports=True)


def _words(process: psutil.Process) -> list[str]:
    with suppress(psutil.Error):
        return process.cmdline()
    return []


if __name__ == "__main__":
    if os.fork() == 0:  # no longer the owner's child, so that what kills its children spares this
        with suppress(psutil.NoSuchProcess):
            _watch(psutil.Process(int(sys.argv[1])), sys.argv[2])
        for folder in sys.argv[3:]:
            shutil.rmtree(folder, ignore_errors=True)
