"""Does a stack of three nodes get the same results every time, on an idle machine and on a busy one?

python benchmarks/lockstep.py [CAMPAIGNS] [FOLDER]: that many of each kind, 20 by default, and half of them with every
core kept busy. FOLDER holds sound.yaml, whose brake answers each frame, and late-start.yaml, whose brake is on a timer.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

CHAIN = Path(__file__).resolve().parents[1] / "test/stacks/chain"
KINDS = {"stamp-driven": "sound.yaml", "timer-driven": "late-start.yaml"}


def campaign(file, *, busy):
    """Its verdicts, its margins, how many runs needed a retry, and its seconds."""
    with ExitStack() as held:
        for _ in range(os.cpu_count() * busy):
            spinner = held.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            held.callback(spinner.kill)
        out, began = Path(held.enter_context(tempfile.TemporaryDirectory())), time.monotonic()
        command = ["timeout", "-s", "KILL", "600", sys.executable, "-m", "closecall", "run", file, "--out", out]
        subprocess.run(command, capture_output=True)
        runs = list(csv.DictReader((out / "runs.csv").read_text().splitlines()))
        retried = (out / "junit.xml").read_text().count("<flakyError")
    return *(tuple(run[name] for run in runs) for name in ("verdict", "margin")), retried, time.monotonic() - began


def main(count=20, folder=CHAIN):
    for kind, name in KINDS.items():
        results = [campaign(Path(folder, name), busy=turn % 2) for turn in range(int(count))]
        verdicts, margins, retried, seconds = zip(*results, strict=True)
        print(f"{kind}: verdicts {dict(Counter(verdicts))}")
        print(f"  {max(Counter(margins).values())} of {count} campaigns have the same margins to the last digit")
        print(
            f"  {sum(retried)} runs retried; longest campaign {max(seconds[::2]):.0f} s idle, {max(seconds):.0f} s busy"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
