"""The shared memory of Fast DDS, which a killed process leaves in /dev/shm."""

import fcntl
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from pathlib import Path

import psutil

FOLDER = Path("/dev/shm")
_LOCK = re.compile(r"/dev/shm/(fast(rtps|dds)_\w+)_el")
ROOMY_SEGMENT = 2**24  # bytes, as in fastdds/*/roomy.xml


def shortage() -> str:
    """Why large messages may be lost now, if so: a process that finds no room for its segment goes on without."""
    total, _, free = shutil.disk_usage(FOLDER)
    if free >= ROOMY_SEGMENT:
        return ""
    return (
        f"{FOLDER} ({total // 2**20} MB) is too small for the {ROOMY_SEGMENT // 2**20} MB that each process needs "
        "to send images and clouds: enlarge it, as with Docker's --shm-size=2g"
    )


class Segments:
    """One is removed only if a process of ours was seen to hold its lock, is dead, and nobody holds it now."""

    def __init__(self) -> None:
        self._holders: dict[str, psutil.Process] = {}  # by segment
        self._ports: set[tuple[str, int]] = set()  # those that ours have mapped, with their inodes

    def note(self, ours: Iterable[psutil.Process]) -> None:
        for process in ours:
            with suppress(OSError):
                if held := list(_locks_of(process.pid)):
                    self._holders.update(dict.fromkeys(held, process))
                    with Path(f"/proc/{process.pid}/maps").open(errors="replace") as maps:
                        ports = (line.split() for line in maps if "/dev/shm/fast" in line and "_port" in line)
                        self._ports.update((Path(words[5]).name, int(words[4])) for words in ports)

    def has_orphans(self, living: Set[psutil.Process]) -> bool:
        return any(it not in living and (FOLDER / name).exists() for name, it in self._holders.items())

    def sweep(self, living: Set[psutil.Process], *, ports: bool) -> None:
        """The names of ports are used again, even by our own next node, so they wait until the end."""
        for name, holder in list(self._holders.items()):
            if holder not in living and (ports or "_port" not in name):
                with suppress(OSError):  # it is gone already, or another process has taken the port
                    if "_port" not in name or self._is_still_ours(FOLDER / name):
                        _remove_unless_locked(FOLDER / name)
                if not (FOLDER / name).exists():
                    del self._holders[name]

    def _is_still_ours(self, port: Path) -> bool:
        """Our nodes make a dead node's port anew when they write to it, but without the lock that a reader makes."""
        return (port.name, port.stat().st_ino) in self._ports or not port.with_name(f"{port.name}_el").exists()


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
