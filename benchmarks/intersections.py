"""The figures of docs/intersections.md.

PYTHONPATH=test python benchmarks/intersections.py [--towns FOLDER] [scale] [examples] [ladders] [monotone] [drivers]
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from support.intersection import SHIPPED, TOWNS, copy_examples, drive, ladder, random_speeds, solve_example

from closecall.errors import BadInput
from closecall.intersection.case import arms
from closecall.intersection.check.events import Survey
from closecall.intersection.check.verdict import judge
from closecall.intersection.config import likely_rules
from closecall.intersection.generate.ladder import build_ladder, horizon_for
from closecall.intersection.motion import Body, Motion, Trip, car_trips
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import Network

REPEATS = 5


def command(*arguments):
    """Wall and CPU seconds of one whole command."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    call = [sys.executable, "-m", "closecall", "intersection", *map(str, arguments)]
    subprocess.run(call, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - began, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def examples(towns, scratch):
    print(f"Published steps on the towns; seconds, median of {REPEATS}: solver CPU, command wall, command CPU")
    for name in SHIPPED:
        folders = [copy_examples(scratch / f"{name}{n}", towns) / "carla_towns" / name for n in range(REPEATS)]
        for step, founds in enumerate(zip(*map(solve_example, folders), strict=True), start=1):
            verbs = [["extend", folder / f"{step - 1}.json"] if step > 1 else ["new"] for folder in folders]
            times = [
                command(*verb, folder / f"{step}.yaml", "--out", folder / f"again/{step}.json")
                for verb, folder in zip(verbs, folders, strict=True)
            ]
            command("check", folders[0] / f"again/{step}.json")
            wall, cpu = map(median, zip(*times, strict=True))
            solver, rule = median(found.solver_seconds for found in founds), founds[0].proof.separation[0].rule
            print(f"  {name:<13} {step}  {solver:5.2f} {wall:5.2f} {cpu:5.2f}  accepted, by {rule}")


def ladders(towns, scratch):
    wall, cpu = command("ladder", towns / "Town05.xodr", "--junction", 245, "--steps", 8, "--out", scratch / "ladder")
    print(f"8 steps at Town05's all-way stop: {wall:.1f} s wall, {cpu:.1f} s CPU")
    print("Checking them: {:.1f} s wall, {:.1f} s CPU".format(*command("check", scratch / "ladder")))
    for town in ("Town05", "Town07"):
        network = Network(towns / f"{town}.xodr")
        # Roads that only lead out count too, so a junction with a one-way road is not skipped.
        sites = [Junction(network, id) for id in network.junctions]
        sites = [site for site in sites if len({lane.road for c in site.chains.values() for lane in (c[0], c[-1])}) > 2]
        for steps in (3, 8):
            seconds, short = [], []
            for site in sites:
                began = time.process_time()
                try:
                    found = build_ladder(site, likely_rules(site), steps, horizon=35, seed=1, time_limit=120)
                except BadInput:  # no two of its routes conflict
                    found = []
                seconds.append(time.process_time() - began)
                short += [f"{site.id} ({len(arms(site.connectors))} roads in): {len(found)}"] * (len(found) < steps)
            reached = f"{len(sites) - len(short)} of {len(sites)} junctions"
            print(
                f"{town}, {steps} steps: {reached}; CPU median {median(seconds):.1f} s, most {max(seconds):.1f} s",
                *short,
            )


def scale(towns, scratch):
    """It comes first, since a child's peak memory is never less than this process had when it started it."""
    for steps in (4, 40):
        out = scratch / f"scale{steps}"
        _, cpu = command("ladder", towns / "Town05.xodr", "--junction", 751, "--steps", steps, "--out", out)
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(f"{steps} steps over {horizon_for(steps):g} s: {cpu:.1f} s CPU, peak so far {megabytes:.0f} MB;", end=" ")
        print(f"check {command('check', out)[1]:.1f} s CPU")


def monotone(towns, scratch):
    for name in SHIPPED:
        cases = [ladder(name, 8)[0].emptied(), *ladder(name, 8)]
        survey, ego, chance = Survey(cases[0].frame), Body(cases[0].frame.ego), random.Random(2)
        cars, passes, breaks = [car_trips(case) for case in cases], [0] * len(cases), 0
        for _ in range(500):
            trip = Trip(ego, Motion(random_speeds(chance, 8, 35)))
            findings = [set(judge(survey, trip, each)) for each in cars]
            breaks += any(not earlier <= later for earlier, later in pairwise(findings))
            passes = [count + (not each) for count, each in zip(passes, findings, strict=True)]
        print(f"{name}: of 500 random behaviours, {breaks} not monotone; passes by step {passes}")


def drivers(towns, scratch):
    sets = {f"{name} ladder": ladder(name, 8) for name in SHIPPED}
    published = copy_examples(scratch / "drivers", towns) / "carla_towns"
    sets |= {f"{name} published": [found.case for found in solve_example(published / name)] for name in SHIPPED}
    choices = [{"temperament": t, "rss": rss} for rss in (False, True) for t in ("cautious", "normal", "aggressive")]
    for name, cases in sets.items():
        print(name)
        for choice in [*choices, {"name": "witness"}]:
            verdicts = ["+".join(sorted(drive(case, **choice))) or "pass" for case in (cases[0].emptied(), *cases)]
            first = next((f"{step} ({each})" for step, each in enumerate(verdicts) if each != "pass"), "none")
            print(f"  {' '.join(map(str, choice.values())):<18}first failure: {first}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scale, examples, ladders, monotone, drivers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--towns", type=Path, default=TOWNS, help="the folder of Town05.xodr and Town07.xodr")
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts:
            parts[part](options.towns, Path(folder))
            print(f"(load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)\n", flush=True)
