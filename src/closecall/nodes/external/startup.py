"""Whether the processes of a stack that we started are still coming up, and whether one of them has died.

Only a node's parent learns its exit status, and that is usually the user's script. So the log is the evidence.
"""

import os
import re
import time
from collections import Counter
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
# What launch, `ros2 run`, the loader, the shell, Python and the C++ runtime print for a process that has crashed.
_CRASH = re.compile(
    r"^.*(process has died \[pid|\[ros2run\]: |error while loading shared libraries|terminate called "
    r"|python[\d.]*: (No module named|can't open file)|(^|line \d+: +\d+ )(Segmentation fault|Aborted|Killed)( |$)).*$",
    re.MULTILINE,
)
# These may explain a stack that has failed, but a script can also go on soundly after them.
_NOT_STARTED = re.compile(
    r"^.*(: (command )?not found$|^SyntaxError|^IndentationError"
    r"|: line \d+: .*(No such file or directory|Permission denied)$).*$",
    re.MULTILINE,
)
TIME_TO_DIE = 1.0  # s from a traceback until its process has gone, if it was fatal
OVERLAP = 20_000  # bytes of a log that are read again, so that no traceback is cut in two


class Startup:
    def __init__(self, results: Path) -> None:
        self._logs = logs.folder_in(results).resolve()
        self._looked = self._loaded = time.monotonic()
        self._cpu_seconds: dict[int, float] = {}
        self._sizes: dict[Path, int] = {}
        self._programs_when_whole: Counter[str] = Counter()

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

    def note_programs(self) -> None:
        """Several nodes may run one script, so the death of one shows only in their number."""
        self._programs_when_whole = self._programs()

    def new_crash(self) -> str:
        """The crash of any process of the stack, if its log has shown one since the last call."""
        for log in self._logs.glob(f"*{LOG_SUFFIX}"):
            read, self._sizes[log] = self._sizes.get(log, 0), log.stat().st_size
            if "Traceback" in printed_since_start(log, self._sizes[log] - read):
                time.sleep(TIME_TO_DIE)
            text = printed_since_start(log, self._sizes[log] - read + OVERLAP)
            if crash := next((sentence for is_death, sentence in self._errors_in(text) if is_death), ""):
                return crash
        return ""

    def _errors(self) -> Iterator[tuple[bool, str]]:
        """Each in words, after whether it is known to have ended a process."""
        for log in self._logs.glob(f"*{LOG_SUFFIX}"):
            yield from self._errors_in(text := printed_since_start(log))
            if words := _NOT_STARTED.search(text):
                yield True, f"a process of the stack has died: {words[0].strip()[:500]}"
        for ending in self._endings_of_own_logs():
            yield from self._errors_in(ending)

    def _errors_in(self, text: str) -> Iterator[tuple[bool, str]]:
        """Of chained exceptions the last is first."""
        tracebacks = list(_TRACEBACK.finditer(text)) if "Traceback" in text else []
        programs = self._programs() if tracebacks else Counter()
        running = {name for name, count in programs.items() if count >= self._programs_when_whole[name]}
        for found in reversed(tracebacks):
            if places := re.findall(r'File "([^"<]*)", line (\d+)', found[0]):
                script, (file, line) = Path(places[0][0]).name, places[-1]
                is_death = not _is_running(found[0], running)
                verb = "has died" if is_death else "printed"
                yield is_death, f"{script} {verb}: {found['error']} ({file}, line {line})"
        if words := _CRASH.search(text):
            yield True, f"a process of the stack has died: {words[0].strip()[:500]}"

    def _endings_of_own_logs(self) -> Iterator[str]:
        """A script may send a node's output to a file. Only a traceback at its very end is surely of this start."""
        for process in self._reapers():
            with suppress(psutil.Error, OSError):
                folder = Path(process.cwd())
                for log in *folder.glob("*.log"), *folder.glob("log*/*.log"):
                    if log.stat().st_mtime > process.create_time():
                        text = printed_since_start(log, OVERLAP).rstrip()
                        yield from (it[0] for it in _TRACEBACK.finditer(text) if it.end() == len(text))

    def _programs(self) -> Counter[str]:
        return Counter(Path(word).name for it in self._processes() for word in it["cmdline"] or ())

    def _processes(self) -> list[dict]:
        found = []
        for process in self._reapers():
            with suppress(psutil.Error):
                found += [
                    it.as_dict(["pid", "name", "status", "cmdline", "cpu_times"]) for it in process.children(True)
                ]
        return [it for it in found if it["cpu_times"]]

    def _reapers(self) -> Iterator[psutil.Process]:
        """Those that write our stacks' logs."""
        for process in psutil.Process(int(os.environ.get("CLOSECALL_LAUNCHER", os.getppid()))).children(recursive=True):
            with suppress(psutil.Error):
                words = process.cmdline()
                if reaper.__file__ in words and any(it.endswith(LOG_SUFFIX) and str(self._logs) in it for it in words):
                    yield process


def _is_running(traceback: str, running: set[str]) -> bool:
    """Whether the program whose traceback this is still runs, as a script or as a module."""
    first = re.search(r'File "([^"<]*)", line \d+, in <module>', traceback)
    if first is None:
        return True  # it was caught within a function, or it ended only a thread
    program = Path(first[1])
    if "-packages/" in first[1] and program.stem != "__main__":
        return True  # a library caught it as it was imported
    module = program.parent.name if program.stem == "__main__" else program.stem
    return program.name in running or any(word.rpartition(".")[2] == module for word in running)
