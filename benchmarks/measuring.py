"""Times a command, with the peak memory of all its processes."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[1]
CLOSECALL = [sys.executable, "-m", "closecall"]


class Measure(NamedTuple):
    seconds: float
    mebibytes: float  # shared pages count once; sampled five times a second, and more often during the first


def measure(command, allowed=(0,), while_running=lambda: False):
    """`while_running` is called every few ms until it returns true."""
    began, peak, sampled, watching = time.perf_counter(), 0, 0.0, True
    guarded = ["timeout", "-s", "KILL", "1800", *map(str, command)]
    with psutil.Popen(guarded, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as it:
        while it.poll() is None:
            watching = watching and not while_running()
            if time.perf_counter() - sampled > (0.04 if time.perf_counter() - began < 1 else 0.2):
                with suppress(psutil.Error):
                    peak = max(peak, sum(child.memory_full_info().pss for child in it.children(recursive=True)))
                sampled = time.perf_counter()
            time.sleep(0.01)
    if it.returncode not in allowed:
        raise SystemExit(f"status {it.returncode} from {' '.join(map(str, command))}")
    return Measure(time.perf_counter() - began, peak / 2**20)


def run_command(campaign, out, *sets):
    return [*CLOSECALL, "run", ROOT / campaign, "--out", out, *(word for it in sets for word in ("--set", it))]


def launch_command(campaign, out, *sets, file="campaign"):
    arguments = [f"campaign:={ROOT / campaign}", f"out:={out}", *(it.replace("=", ":=", 1) for it in sets)]
    return ["ros2", "launch", ROOT / f"launch/{file}.launch.py", *arguments]


def summary_of(out):
    return json.loads(Path(out, "summary.json").read_text())
