"""Every feature through every interface, at its usual size and at ten times that: python benchmarks/speed.py [WORD]...

Prints a Markdown table of seconds and peak memory, start-up included. WORDs pick rows. Each call draws a new seed,
so nothing can be tuned to its inputs. Rows for `ros2 launch` need it on PATH.
"""

import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from measuring import CLOSECALL, ROOT, Measure, launch_command, measure, run_command

SEED = random.randrange(10**6)
AEB, RISK, LOCAL = "config/aeb.yaml", "config/risk.yaml", "engine.name=local"
BLACK_BOX = """
import closecall, numpy, scipy.stats
inputs = {{f"x{{n}}": closecall.Input(-5, 5, scipy.stats.norm()) for n in range(5)}}
margin = lambda x: 5 - x[:, :4].sum(axis=1) + 0.3 * numpy.sin(2 * x[:, 4])
closecall.{call}(margin, inputs, seed={seed}, runs={runs}{more})
"""
FOLDERS = itertools.count()


def folder():
    return Path(f"out{next(FOLDERS)}").resolve()


def by_command(campaign, *sets, command=run_command):
    return lambda runs: measure(command(campaign, folder(), *sets, f"seed={SEED}", f"budget.runs={runs}"))


def by_launch(campaign, *sets):
    return by_command(campaign, *sets, command=launch_command) if shutil.which("ros2") else None


def by_action(campaign, *sets):
    """From sending the goal to its result, on a graph that is up."""

    def timed(runs):
        from closecall.ros.link import ros_node

        sys.path.append(str(ROOT / "test"))
        from support.action import Client

        os.environ.update(ROS_DOMAIN_ID="18", ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST")
        serve = ["timeout", "-s", "KILL", "1800", *map(str, launch_command(campaign, folder(), file="serve"))]
        with (
            psutil.Popen(serve, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as guard,
            ros_node("benchmark", []) as node,
        ):
            try:
                client, began = Client(node, None), time.perf_counter()
                assert client.run(*sets, f"seed={SEED}", f"budget.runs={runs}").result.exit_status == 0
                seconds, processes = time.perf_counter() - began, guard.children(recursive=True)
                return Measure(seconds, sum(it.memory_full_info().pss for it in processes) / 2**20)
            finally:
                guard.children()[0].send_signal(signal.SIGINT)
                del os.environ["ROS_DOMAIN_ID"]

    return timed if shutil.which("ros2") else None


def by_python(call, more=""):
    return lambda runs: measure([sys.executable, "-c", BLACK_BOX.format(call=call, seed=SEED, runs=runs, more=more)])


def results(runs, *sets):
    measure(run_command(AEB, out := folder(), LOCAL, "method=random", f"seed={SEED}", f"budget.runs={runs}", *sets))
    return out


def table(rows):
    points = np.random.default_rng(SEED).uniform([20, -15, 40, 1, 1], [85, -2, 160, 5, 25], (rows, 5))
    np.savetxt(file := folder().with_suffix(".csv"), points, fmt="%.4f", delimiter=",")
    return file


def walk(metres):
    """The results of one recorded run, whose length grows with `metres`."""
    inputs = f"inputs={{ped_x: 200, ped_y: {2 - metres}, ped_orient: 90, ped_speed: 1, car_speed: 2}}"
    measure(run_command(AEB, out := folder(), inputs, "method=table", "record=all"))
    return out


def ladder(steps, out=None):
    options = ["--steps", steps, "--seed", SEED, "--out", out or folder()]
    return measure([*CLOSECALL, "intersection", "ladder", "all_way_stop", *options])


def on_ladder(*words):
    def timed(steps):
        ladder(steps, out := folder())
        return measure([*CLOSECALL, *words, out], (0, 1))

    return timed


def command(*words, allowed=(0,)):
    return measure([*CLOSECALL, *words], allowed)


ROWS = [  # feature, interface, usual size, how
    ("nsga2, local (runs)", "command line", 1000, by_command(AEB, LOCAL)),
    ("nsga2, graph", "command line", 50, by_command(AEB)),
    ("nsga2, graph", "launch", 50, by_launch(AEB)),
    ("nsga2, graph", "action", 50, by_action(AEB)),
    ("nsga2", "Python", 1000, by_python("search")),
    ("random, local", "command line", 100_000, by_command(AEB, LOCAL, "method=random")),
    (
        "random, Ray",
        "command line",
        10_000,
        by_command(AEB, "engine={name: ray, workers: 2, each: local}", "method=random"),
    ),
    ("coverage, local", "command line", 500, by_command(AEB, LOCAL, "method=coverage")),
    ("coverage, graph", "action", 50, by_action(AEB, "method=coverage")),
    ("coverage", "Python", 500, by_python("search", ", method='coverage'")),
    ("estimate, local", "command line", 300, by_command(RISK, LOCAL)),
    ("estimate, local", "launch", 300, by_launch(RISK, LOCAL)),
    ("estimate, graph", "action", 50, by_action(RISK)),
    ("estimate", "Python", 300, by_python("estimate")),
    ("Python detector, local", "command line", 100, by_command("examples/python_detector/campaign.yaml")),
    ("lidar stack", "command line", 10, by_command("examples/lidar_stack/campaign.yaml")),
    (
        "table (rows)",
        "command line",
        10_000,
        lambda n: measure(run_command(AEB, folder(), LOCAL, f"seed={SEED}", "method=table", f"method.file={table(n)}")),
    ),
    ("ideal (rows)", "command line", 10_000, lambda n: command("ideal", table(n))),
    ("report (runs)", "command line", 10_000, lambda n: command("report", results(n))),
    (
        "compare",
        "command line",
        10_000,
        lambda n: command("compare", results(n), results(n, "brakes.delay=0.3"), allowed=[1]),
    ),
    ("regress", "command line", 10_000, lambda n: command("regress", results(n), "--out", folder())),
    ("export", "command line", 10_000, lambda n: command("export", results(n))),
    ("replay (simulated s)", "command line", 5, lambda n: command("replay", walk(n), 0)),
    ("score (simulated s)", "command line", 5, lambda n: command("score", walk(n) / "bags/run_000000")),
    ("intersection ladder (steps)", "command line", 2, ladder),
    ("intersection check", "command line", 2, on_ladder("intersection", "check")),
]


def main(words):
    print(
        f"Seed {SEED}\n\n| Feature | Interface | Usual size | Time | Memory | Ten times: time | Memory |\n{'|---' * 7}|"
    )
    results(1)  # fills the compiler's cache
    for feature, interface, size, how in ROWS:
        if how and any(word in f"{feature} | {interface}" for word in words):
            cells = [f"{it.seconds:.1f} s | {it.mebibytes:.0f} MiB" for it in (how(size), how(10 * size))]
            print(f"| {feature} | {interface} | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(sys.argv[1:] or [""])
