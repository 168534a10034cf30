"""The figures of docs/reports.md and docs/regression.md.

PYTHONPATH=test python benchmarks/reports.py [cost] [alarms] [gate] [noise] [confirm]
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from support.paths import CONFIG
from support.results import campaign, crossings, plugged, random_campaign, rerun

from closecall.gate.comparison import compare
from closecall.report.text import headline

TRIALS = 10

# In a process of its own, so that imports count.
TIMED = """
import sys, time
from pathlib import Path
import closecall.campaign.results  # a campaign has this already
began = time.process_time()
from closecall.report.files import write_reports
write_reports(Path(sys.argv[1]))
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(f"{time.process_time() - began:.2f} s; the command {time.process_time():.2f} s, {int(peak) // 1024} MiB")
"""


def cost(folder):
    for runs in 100, 100_000, 1_000_000:
        out = random_campaign(folder / str(runs), runs).folder
        timed = subprocess.run([sys.executable, "-c", TIMED, out], capture_output=True, text=True, check=True)
        print(f"{runs:,} runs: {(out / 'report.html').stat().st_size / 1e6:.1f} MB, CPU {timed.stdout.strip()}")


def alarms(folder):
    """False alarms, as a share of the runs that needed no braking."""
    phantom, names = plugged(folder, "Phantom"), map(str, itertools.count())
    cases = {
        "random, 100 runs": (["method=random"], "aeb.yaml", 20),
        "nsga2, 100 runs": ([], "aeb.yaml", 20),
        "nsga2, 1,000 runs": (["budget.runs=1000"], "aeb.yaml", 5),
        "the CPNA grid": ([], "ncap/cpna.yaml", 5),
    }
    for case, (sets, file, seeds) in cases.items():
        for stack, detector in ("reference", ()), ("always brakes", phantom):
            summaries = [
                campaign(folder / next(names), *sets, *detector, f"seed={seed}", file=CONFIG / file).summary
                for seed in range(seeds)
            ]
            shares = [it["false_alarms"] / max(it["needed_no_braking"], 1) for it in summaries]
            too_many = sum(it["too_many_false_alarms"] for it in summaries)
            print(f"{case}, {stack}: {min(shares):.2f} to {max(shares):.2f}; too many in {too_many} of {seeds}")


def gate(folder):
    earlier = random_campaign(folder / "earlier", 2000)
    stacks = {"same": [], "brake 0.2 s slower": ["brakes.delay=0.4"], "always brakes": plugged(folder, "Phantom")}
    for name, sets in stacks.items():
        for kind, near_miss in ("gate", 2.0), ("all cases", 1e9):
            later = rerun(earlier, folder / f"{name} {kind}", *sets, near_miss=near_miss)
            counts = {str(change): count for change, count in compare(earlier, later, 0.1).counts.items()}
            print(f"{name}, {kind}: {headline(later)} {counts}")
    large = random_campaign(folder / "large", 100_000), random_campaign(folder / "slower", 100_000, "brakes.delay=0.4")
    began = time.process_time()
    compare(*large, 0.1)
    print(f"two campaigns of 100,000 runs: CPU {time.process_time() - began:.1f} s")


def noise(folder):
    """Other seeds draw other sensor noise, as a simulator that cannot repeat a run would."""
    picked = rerun(random_campaign(folder / "earlier", 400), folder / "picked")
    (folder / "cases.csv").write_text((picked.folder / "rerun.csv").read_text().replace("seed", "unused"))
    print(f"{picked.summary['runs']} cases")
    seeds = itertools.count(100)

    def run(repeats, *sets):
        seed, table = next(seeds), f"method={{name: table, file: '{folder}/cases.csv', repeats: {repeats}}}"
        return campaign(folder / str(seed), table, f"seed={seed}", *sets)

    same = {repeats: [run(repeats) for _ in range(15)] for repeats in (1, 3, 5, 10)}
    for before, after in (1, 1), (1, 5), (3, 3), (5, 5), (10, 10):
        pairs = [compare(a, b, 0.1) for a in same[before] for b in same[after] if a is not b]
        slower = [compare(a, run(after, "brakes.delay=0.4"), 0.1) for a in same[before]]
        print(f"{before} and {after} repeats: the same stack {statuses(pairs)}; the slower brake {statuses(slower)}")


def confirm(folder):
    """`regress` with its defaults against one run of each case, for a Python detector whose noise no seed fixes."""
    detector, table = plugged(folder, "Noisy"), crossings(folder)
    noises = {"no noise": "misses=0", "misses half its frames": "misses=0.5", "blind in 1 run of 5": "blind=0.2"}
    stacks = {
        "the same": [],
        "brake 0.2 s slower": ["brakes.delay=0.4"],
        "blind in one case": ["detector.options.blind_below=8.1"],
        "blind in 1 run of 2": ["detector.options.blind=0.5"],
    }

    def run(make, streams, *sets):
        stream = next(streams)
        return make(folder / str(stream), *sets, f"detector.options.stream={stream}")

    for index, (noise, option) in enumerate(noises.items()):
        streams = itertools.count(1000 * index)
        baselines = [run(campaign, streams, table, *detector, f"detector.options.{option}") for _ in range(TRIALS)]
        print(f"{noise}: {sum(it.summary['failures'] for it in baselines) / TRIALS:.1f} failures on average")
        for stack, sets in stacks.items():
            found = [compare(it, run(partial(rerun, it), streams, *sets), 0.1) for it in baselines]
            repeats = sum(len(it.after.runs) - len(it.after.planned.runs) for it in found) / len(found)
            print(f"  {stack}: {statuses(found)}, after {repeats:.0f} repeats on average", flush=True)


def statuses(comparisons):
    counts = Counter(it.exit_status for it in comparisons)
    return f"exits with 0, 1 and 3 in {counts[0]}, {counts[1]} and {counts[3]} of {len(comparisons)}"


if __name__ == "__main__":
    for part in cost, alarms, gate, noise, confirm:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
    print(f"load {os.getloadavg()[0]:.1f}")
