"""The figures of docs/reports.md and docs/regression.md.

PYTHONPATH=test python benchmarks/reports.py [cost] [alarms] [gate] [noise]
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support.paths import CONFIG
from support.results import campaign, plugged, random_campaign, rerun

from closecall.gate.changes import Change
from closecall.gate.comparison import compare
from closecall.report.text import headline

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
        print(
            f"{before} and {after} repeats: the same stack regresses in {sum(it.exit_status == 1 for it in pairs)} "
            f"of {len(pairs)}, and has a change within noise in {sum(it.counts[Change.NOISE] > 0 for it in pairs)}; "
            f"the slower brake is found in {sum(it.exit_status == 1 for it in slower)} of {len(slower)}"
        )


if __name__ == "__main__":
    for part in cost, alarms, gate, noise:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
    print(f"load {os.getloadavg()[0]:.1f}")
