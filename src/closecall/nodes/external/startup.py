"""Whether the processes of a stack that we started are still coming up, and whether one of them has died.

Only a node's parent learns its exit status, and that is usually the user's script. So the log is the evidence.
"""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from operator import itemgetter
from pathlib import Path

import psutil

from closecall.nodes.external.process import printed_since_start
from closecall.ros import logs, reaper

LOG_SUFFIX = "-stack.log"
LOOK_EVERY = 0.5  # s
LOADING_SHARE = 0.15  # of a core; a stack that uses more may still be importing, or loading a model
SETTLED_AFTER = 5.0  # s without loading, in which the living nodes are discovered even on a busy machine
_WORKING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
# Python's frames, and then the exception. Launch puts a prefix on each line.
_TRACEBACK = re.compile(
    r"^(?P<prefix>.*?)Traceback \(most recent call last\):\n"
    r"(?:(?P=prefix)  .*\n)+(?P=prefix)(?P<error>\S.*)",
    re.MULTILINE,
)
# What launch, `ros2 run`, the loader, the shell, Python and the C++ runtime print for a process that has ended.
_LAST_WORDS = re.compile(
    r"^.*(process has died|\[ros2run\]|error while loading shared libraries|: (command )?not found$|can't open file"
    r"|python[\d.]*: No module named|^SyntaxError|^IndentationError|Segmentation fault|Aborted|Killed +\S"
    r"|terminate called|: line \d+: .*(No such file or directory|Permission denied)$).*$",
    re.MULTILINE,
)


class Startup:
    def __init__(self, results: Path) -> None:
        self._logs = logs.folder_in(results).resolve()
        self._looked = self._loaded = time.monotonic()
        self._cpu_seconds: dict[int, float] = {}

    def seconds_settled(self) -> float:
        """For how long no process has started, been loading or been held back by `sleep`. 0 if we started none."""
        now = time.monotonic()
        if now - self._looked >= LOOK_EVERY:
            processes = self._processes()
            used = {it["pid"]: it["cpu_times"].user + it["cpu_times"].system for it in processes}
            is_loading = sum(used.values()) - sum(self._cpu_seconds.values()) > LOADING_SHARE * (now - self._looked)
            # On a busy machine a loading process gets little of a core, but it is always asking for one.
            is_delayed = any(it["name"] == "sleep" or it["status"] in _WORKING for it in processes)
            if not used or used.keys() != self._cpu_seconds.keys() or is_loading or is_delayed:
                self._loaded = now
            self._looked, self._cpu_seconds = now, used
        return self._looked - self._loaded

    def fatal_death(self) -> str:
        """For a stack that is not yet whole: the death that will keep it so, if there is one."""
        looked = self._looked
        if self.seconds_settled() < SETTLED_AFTER or self._looked == looked:
            return ""
        return next((sentence for is_death, sentence in self._errors() if is_death), "")

    def last_error(self) -> str:
        """For a stack that has failed: the likeliest cause in its log, if there is one."""
        return max(self._errors(), key=itemgetter(0), default=(False, ""))[1]

    def _errors(self) -> Iterator[tuple[bool, str]]:
        """Each in words, after whether it is known to have ended a process. Of chained exceptions the last is first."""
        running = {Path(word).name for it in self._processes() for word in it["cmdline"] or ()}
        for log in self._logs.glob(f"*{LOG_SUFFIX}"):
            text = printed_since_start(log)
            for found in reversed(list(_TRACEBACK.finditer(text))):
                if places := re.findall(r'File "([^"<]*)", line (\d+)', found[0]):
                    script, (file, line) = Path(places[0][0]).name, places[-1]
                    is_death = not _is_running(found[0], running)
                    verb = "has died" if is_death else "printed"
                    yield is_death, f"{script} {verb}: {found['error']} ({file}, line {line})"
            if words := _LAST_WORDS.search(text):
                yield True, f"a process of the stack has died: {words[0].strip()[:500]}"

    def _processes(self) -> list[dict]:
        """The descendants of the reapers that write our stacks' logs."""
        found = []
        for process in psutil.Process(int(os.environ.get("CLOSECALL_LAUNCHER", os.getppid()))).children(recursive=True):
            with suppress(psutil.Error):
                words = process.cmdline()
                if reaper.__file__ in words and any(it.endswith(LOG_SUFFIX) and str(self._logs) in it for it in words):
                    found += [
                        it.as_dict(["pid", "name", "status", "cmdline", "cpu_times"]) for it in process.children(True)
                    ]
        return [it for it in found if it["cpu_times"]]


def _is_running(traceback: str, running: set[str]) -> bool:
    """Whether the program whose traceback this is still runs, as a script or as a module."""
    first = re.search(r'File "([^"<]*)", line \d+, in <module>', traceback)
    if first is None:
        return True  # it was caught within a function, or it ended only a thread
    program = Path(first[1])
    module = program.parent.name if program.stem == "__main__" else program.stem
    return program.name in running or any(word.rpartition(".")[2] == module for word in running)
