"""Runs campaigns as processes, and looks at what they stored and what they left behind."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from closecall.campaign.bags import bagged_runs
from closecall.campaign.store import NAME, Store
from closecall.ros.janitor import is_alive

SCENE = Path(__file__).with_name("scene.py")
PATIENCE = 280  # s
# Short runs, of which about a third fail.
CLOSE = {"ped_x": [20, 24], "ped_y": [-4, -2], "ped_orient": [80, 100], "ped_speed": [1, 4], "car_speed": [18, 25]}


class Campaign:
    """In a folder of its own, with the file, the simulator's journal, what it printed, and the results in `out`."""

    def __init__(self, folder, **settings):
        folder.mkdir(parents=True)
        self.file, self.out = folder / "campaign.yaml", folder / "out"
        self._journal, self._printed = folder / "journal", folder / "printed"
        usual = {"scene": f"{SCENE}:Watched", "detector": "reference", "inputs": CLOSE, "method": "random"}
        self.file.write_text(yaml.safe_dump(usual | settings))
        self._journal.touch()

    def start(self, *options, before=(), env=None):
        command = [*before, sys.executable, "-m", "closecall", "run", self.file, "--out", self.out, *options]
        environment = {**os.environ, "JOURNAL": str(self._journal), **(env or {})}
        with self._printed.open("w") as printed:
            self.process = psutil.Popen(list(map(str, command)), stdout=printed, stderr=printed, env=environment)
        return self

    def finish(self, status=0, patience=PATIENCE):
        try:
            ended = self.process.wait(patience)
        except psutil.TimeoutExpired:
            self.process.kill()
            raise
        assert status in (None, ended), f"status {ended}\n{self.printed}"
        return self

    def run(self, *options, status=0, **how):
        return self.start(*options, **how).finish(status)

    def await_starts(self, count):
        """Until the journal holds that many, or the campaign has ended."""
        wait_until(lambda: len(self.journal) >= count or not is_alive(self.process))

    @property
    def journal(self):
        """(run, process id) for each start."""
        return [tuple(map(int, line.split())) for line in self._journal.read_text().splitlines()]

    @property
    def printed(self):
        return self._printed.read_text()

    @property
    def summary(self):
        return json.loads((self.out / "summary.json").read_text())

    @property
    def stored(self):
        if not (self.out / NAME).exists():
            return set()
        with Store(self.out) as store:
            return set(store.runs().run.tolist())

    @property
    def failures_without_bags(self):
        with Store(self.out) as store:
            runs = store.runs()
        assert runs.failed.any()
        return set(runs.run[runs.failed].tolist()) - set(bagged_runs(self.out))

    @property
    def results(self):
        """All that must not depend on the engine or on what befell it."""
        tables = [(self.out / name).read_text() for name in ("runs.csv", "front.csv")]
        return tables, [self.summary.get(name) for name in ("finished", "errors", "probability", "interval")]

    def family(self):
        with suppress(psutil.Error):
            return [self.process, *self.process.children(recursive=True)]
        return []

    def workers(self):
        """Its nodes and Ray actors."""
        return [it for it in self.family() if re.search(r"closecall\.nodes |ray::Worker", command_of(it))]


def command_of(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


def belongings(processes):
    """The shared memory that they have mapped, and the scratch folders that they name."""
    found = set()
    for process in processes:
        found.update(re.findall(r"/\S+/(?:ray\w{8}|closecall-worker-\w{8})\b", command_of(process)))
        with suppress(OSError):
            found.update(
                re.findall(r"/dev/shm/fast\w+_[0-9a-f]{16}$", Path(f"/proc/{process.pid}/maps").read_text(), re.M)
            )
    return found


def left_behind(processes, files, seconds=40):
    """Those that are still there after a while."""

    def left():
        return [*map(command_of, filter(is_alive, processes)), *filter(os.path.exists, files)]

    with suppress(TimeoutError):
        wait_until(lambda: not left(), seconds)
    return left()


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


def in_namespaces(setup=""):
    """Words that run a command with its own network and /dev/shm, after the shell commands `setup`."""
    script = f'set -e; ip link set lo up; mount -t tmpfs tmpfs /dev/shm\n{setup}\nexec "$@"'
    return ["env", f"PATH={os.environ['PATH']}:/usr/sbin", "unshare", "-rmn", "sh", "-c", script, "sh"]


def has_namespaces(setup=""):
    return subprocess.run([*in_namespaces(setup), "true"], capture_output=True).returncode == 0
