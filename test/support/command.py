"""Runs closecall as a user does: as a process, and never for longer than a deadline."""

import csv
import json
import os
import subprocess
import sys
import time

import psutil

DEADLINE = 200  # s


def command_line(*words, sets=()):
    options = [word for assignment in sets for word in ("--set", assignment)]
    return [sys.executable, "-m", "closecall", *map(str, words), *options]


def without_dds_noise(text):
    """Fast DDS complains on standard output when two processes reach for one port, and then takes another."""
    return "".join(line for line in text.splitlines(keepends=True) if "RTPS_TRANSPORT_SHM" not in line)


def closecall(*words, sets=(), status=0, env=None, cwd=None):
    """The finished process, which must have exited with `status` unless that is None."""
    done = subprocess.run(
        ["timeout", "-s", "KILL", str(DEADLINE), *command_line(*words, sets=sets)],
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        cwd=cwd,
    )
    done.stdout = without_dds_noise(done.stdout)
    assert status in (None, done.returncode), f"status {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def rows(folder, name="runs.csv"):
    with (folder / name).open(newline="") as file:
        return list(csv.DictReader(file))


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def until(condition, seconds=90):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
