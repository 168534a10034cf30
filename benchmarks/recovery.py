"""python benchmarks/recovery.py kills|endurance|pair: the long checks of docs/scaling.md that need no cluster."""

import argparse
import os
import random
import signal
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import psutil
from night.campaign import CLOSE, Campaign, belongings, command_of, left_behind, wait_until

from closecall.campaign.store import Store
from closecall.ros.janitor import is_alive

METHODS = ("nsga2", "coverage", "random", "table", "estimate")
ENGINES = {
    "local": {"name": "local"},
    "ros": {"name": "ros"},
    "ray": {"name": "ray", "workers": 2, "each": "local"},
    "ray of graphs": {"name": "ray", "workers": 2, "each": "ros"},
}


def settings_for(method, runs, folder):
    settings = {"method": method, "budget": {"runs": runs}, "pause": 0.02}
    if method == "estimate":
        settings["inputs"] = {name: {"min": a, "max": b, "distribution": "uniform"} for name, (a, b) in CLOSE.items()}
    if method == "table":
        rows = [[low + (high - low) * (n * 0.37 * low % 1) for low, high in CLOSE.values()] for n in range(runs)]
        (folder / "table.csv").write_text("\n".join(",".join(map(str, row)) for row in [CLOSE, *rows]))
        settings["method"] = {"name": "table", "file": str(folder / "table.csv")}
        del settings["budget"]
    return settings


def killed_again_and_again(folder, method, engine, kills, runs, seed):
    """Counts of what was killed, and of each kind of fault."""
    chance, settings, counts = random.Random(seed), settings_for(method, runs, folder), Counter()
    whole = Campaign(folder / "whole", engine="local", **settings).run()
    broken = Campaign(folder / "broken", engine=ENGINES[engine], **settings)
    start_up = 1.0
    for kill in range(kills + 1):
        stored, starts, began = broken.stored, len(broken.journal), time.monotonic()
        broken.start("--resume")
        if kill == kills:
            broken.finish()
        else:
            if chance.random() < 0.25:
                time.sleep(chance.uniform(0, start_up))
            else:
                broken.await_starts(starts + 1)
                start_up = time.monotonic() - began
                broken.await_starts(starts + chance.randint(1, 3))
                time.sleep(chance.uniform(0, 0.1))
            counts += _kill_one(broken, chance)
        started = {run for run, _ in broken.journal[starts:]}
        under_way = 2 * ENGINES[engine].get("workers", 0) or 1  # a Ray worker starts its next run before one is stored
        counts["repeated"] += len(started & stored)
        counts["lost"] += len(stored - broken.stored) + max(len(started - broken.stored) - under_way, 0)
    counts["other results"] += broken.results != whole.results
    if "local" not in ENGINES[engine].values():
        counts["missing bags"] += len(broken.failures_without_bags)
    return counts


def _kill_one(campaign, chance):
    """The launcher or a node. A campaign that loses a node must go on by itself, and is then told to stop."""
    family, workers = campaign.family(), campaign.workers()
    victim = chance.choice(workers) if workers and chance.random() < 0.6 else campaign.process
    files, was_alive = belongings(family), is_alive(victim)
    with suppress(psutil.NoSuchProcess):
        victim.kill()
    if victim is not campaign.process:
        campaign.await_starts(len(campaign.journal) + 2)
        family += campaign.family()
        with suppress(psutil.NoSuchProcess):
            campaign.process.send_signal(signal.SIGTERM)
    campaign.finish(None)
    if left := left_behind(family, files):
        print("left behind:", left)
    kind = "launchers killed" if victim is campaign.process else "nodes killed"
    return Counter({kind if was_alive else "too late to kill": 1, "left behind": len(left)})


def kills(folder, total):
    cases = [(method, "ros", 12) for method in METHODS] + [(method, "local", 4) for method in METHODS]
    cases += [("nsga2", "ray", 7), ("estimate", "ray", 7), ("table", "ray of graphs", 6)]
    counts = Counter()
    for seed, (method, engine, share) in enumerate(cases):
        (folder / str(seed)).mkdir()
        runs = 80 if engine.startswith("ray") else 60
        found = killed_again_and_again(folder / str(seed), method, engine, share * total // 100, runs, seed)
        print(f"{method} on {engine}: {dict(found)}", flush=True)
        counts.update(found)
    print("in all:", dict(counts))
    print("/dev/shm holds", [file.name for file in Path("/dev/shm").iterdir()])


def endurance(folder, runs, parts=5):
    """For each part of one campaign on one graph: memory in MB, and CPU and wall ms for each simulated second."""
    campaign = Campaign(folder / "long", engine="ros", budget={"runs": runs + 100}).start()
    marks = []
    for part in range(parts + 1):
        starts = 5 + part * runs // parts
        wait_until(lambda: len(campaign.journal) >= starts or time.sleep(0.1), 3600)  # noqa: B023
        family = [it for it in campaign.family() if command_of(it)]
        cpu, memory = sum(sum(it.cpu_times()[:2]) for it in family), sum(it.memory_info().rss for it in family)
        marks.append((len(campaign.journal), cpu, time.monotonic(), memory / 1e6, os.getloadavg()[0]))
    campaign.process.terminate()
    campaign.finish(None)
    with Store(campaign.out) as store:
        seconds = store.runs().simulated_seconds
    return [
        {
            "MB": round(memory),
            "CPU ms a run": round(1e3 * (cpu - before[1]) / (run - before[0]), 1),
            "wall ms a run": round(1e3 * (wall - before[2]) / (run - before[0]), 1),
            "simulated s a run": round(float(seconds[before[0] : run].mean()), 3),
            "load": round(load, 1),
        }
        for before, (run, cpu, wall, memory, load) in pairwise(marks)
    ]


def pair(folder, runs, engine="ros"):
    """Whether each of two campaigns at once gives what it gives alone."""
    settings = [{"seed": seed, "budget": {"runs": runs}, "method": "nsga2", "pause": 0.05} for seed in (1, 2)]
    together = [Campaign(folder / f"both{n}", engine=ENGINES[engine], **it).start() for n, it in enumerate(settings)]
    alone = [Campaign(folder / f"alone{n}", engine="local", **it).run() for n, it in enumerate(settings)]
    assert alone[0].results != alone[1].results
    return [both.finish().results == one.results for both, one in zip(together, alone, strict=True)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["kills", "endurance", "pair"])
    parser.add_argument("size", type=int, nargs="?", help="kills or runs")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.check == "kills":
            kills(Path(scratch), given.size or 100)
        elif given.check == "endurance":
            print(*endurance(Path(scratch), given.size or 5000), sep="\n")
        else:
            for name in "ros", "ray":
                print(name, pair(Path(scratch, name), given.size or 100, name))
