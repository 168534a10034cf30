"""Whether a stack's processes have work in hand, by the kernel's view of their threads.

A thread that only waits for a core counts as working, so the answer does not depend on the machine's load.
"""

import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from closecall.ros.janitor import NODES
from closecall.ros.listeners import ports_of

WORKING = (b"R", b"D")  # runnable, or waiting for the disk


class Activity:
    """Of the user's processes in a ROS domain on this machine, whoever started them."""

    def __init__(self, domain: int) -> None:
        ports = ports_of(domain)
        holders = {it.pid for it in psutil.net_connections("udp") if it.pid and it.laddr and it.laddr.port in ports}
        self._pids = set(filter(_may_feed_the_stack, holders))
        self._times_working: Counter[int] = Counter()
        self._has_lost_one = False

    def has_lost_a_process(self) -> bool:
        return self._has_lost_one or not all(map(psutil.pid_exists, self._pids))

    def is_idle(self) -> bool:
        """No thread is runnable, and none ran during the look, which could have woken one that was already seen."""
        try:
            before = {pid: _cpu_time(pid) for pid in self._pids}
            working = next((pid for pid in self._pids if _has_working_thread(pid)), None)
            working = working or next((pid for pid in self._pids if _cpu_time(pid) != before[pid]), None)
        except OSError:  # a process or a thread has ended
            living = set(filter(psutil.pid_exists, self._pids))
            self._has_lost_one, self._pids = self._has_lost_one or living != self._pids, living
            return False
        if working:
            self._times_working[working] += 1
        else:
            self._times_working.clear()
        return not working

    def ignore_the_restless(self) -> None:
        """A process that polls in a loop is never idle."""
        self._pids -= {pid for pid, _ in self._times_working.most_common(1)}
        self._times_working.clear()


def _may_feed_the_stack(pid: int) -> bool:
    """Of our own processes only the detector does, besides the simulator, which is the one that asks."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if NODES in (words := process.cmdline()):
            return words[words.index(NODES) + 1] == "detector"
        is_simulators = os.getpid() in (it.pid for it in process.parents())
        return not is_simulators and pid != int(os.environ.get("CLOSECALL_LAUNCHER", 0))
    return False


def _cpu_time(pid: int) -> int:
    """In ns, for all its threads. The clock's id is what clock_getcpuclockid(3) gives on Linux."""
    return time.clock_gettime_ns(~pid << 3 | 2)


def _has_working_thread(pid: int) -> bool:
    for thread in Path(f"/proc/{pid}/task").iterdir():
        file = os.open(f"{thread}/stat", os.O_RDONLY)  # Python's file objects would double the cost of a look
        try:
            if os.read(file, 100).rpartition(b") ")[2][:1] in WORKING:
                return True
        finally:
            os.close(file)
    return False
