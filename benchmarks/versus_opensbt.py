"""Search throughput and coverage beside OpenSBT, in one run: python benchmarks/versus_opensbt.py OTHER_PYTHON [SEEDS]

OpenSBT pins an old pymoo and NumPy, so OTHER_PYTHON is that of a separate environment with `pip install opensbt`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from coverage_search import CUBE, METHODS, RUNS, failures, reference, spread
from island_problems import tilted_boxes
from measuring import measure, run_command, summary_of
from scene_problems import Scene
from scipy.stats import mannwhitneyu

from closecall.methods.base import bounds


def ask_peer(peer, request, answer=None):
    """Seconds that OpenSBT took. `answer` turns its points into a reply."""
    print(json.dumps(request), file=peer.stdin, flush=True)
    for said in (json.loads(line[5:]) for line in peer.stdout if line.startswith("JSON ")):  # OpenSBT prints too
        if "seconds" in said:
            return said["seconds"]
        print(json.dumps(answer(np.array(said["points"]))), file=peer.stdin, flush=True)
    raise SystemExit("OpenSBT ended early")


def peer_failures(peer, job, system, inputs, seed):
    low, high = bounds(inputs)
    points, failed = [], []

    def answer(asked):
        if len(points) >= RUNS:
            return None
        margin, objectives = system(asked)
        points.extend(asked)
        failed.extend(margin <= 0)
        return {"objectives": objectives.tolist(), "failed": (margin <= 0).tolist()}

    request = {"job": job, "seed": seed, "runs": RUNS, "low": low.tolist(), "high": high.tolist()}
    ask_peer(peer, request | {"objectives": system(low[None])[1].shape[1]}, answer)
    return np.array(points[:RUNS])[failed[:RUNS]]


def compare_coverage(peer, title, system, with_objectives, inputs, seeds):
    failing = reference(system, inputs)
    found = {f"closecall {it}": [failures(system, inputs, it, seed) for seed in seeds] for it in METHODS}
    for name, job in ("OpenSBT NSGA-II", "plain"), ("OpenSBT NSGA-II-DT", "tree"):
        found[name] = [peer_failures(peer, job, with_objectives, inputs, seed) for seed in seeds]
    table = {name: np.array([spread(it, inputs, failing) for it in each]) for name, each in found.items()}
    for name, rows in table.items():
        p = mannwhitneyu(table["closecall coverage"], rows).pvalue
        against = "" if name == "closecall coverage" else f"{p[0]:.0e}, {p[1]:.0e}"
        cells, distance = np.median(rows, axis=0)
        count = np.median([len(it) for it in found[name]])
        print(f"| {title} | {name} | {count:.0f} | {cells:.0f} | {distance:.3f} | {against} |", flush=True)


def compare_throughput(peer, seeds):
    def our_rate(seed):
        with tempfile.TemporaryDirectory() as out:
            sets = "engine.name=local", "method.population_size=100", "budget.runs=5000", f"seed={seed}"
            measure(run_command("config/aeb.yaml", out, *sets))
            return 5000 / summary_of(out)["wall_seconds"]

    ours = [our_rate(seed) for seed in seeds]
    theirs = [5000 / ask_peer(peer, {"job": "throughput", "seed": seed, "runs": 5000}) for seed in seeds]
    print(
        f"NSGA-II, population 100, 5,000 runs, each on its own simulator: closecall {np.median(ours):,.0f} runs/s, "
        f"OpenSBT {np.median(theirs):,.0f}; ratio {np.median(ours) / np.median(theirs):.0f}, "
        f"p = {mannwhitneyu(ours, theirs).pvalue:.0e}\n"
    )


def main(other_python, seeds):
    scene = Scene("aeb.yaml")

    def brake(points):
        feedback = scene.feedback(points)
        return feedback.margin, feedback.objectives

    def islands(points):
        return tilted_boxes(points), tilted_boxes(points)[:, None]

    command, pipes = [other_python, Path(__file__).resolve().with_name("opensbt_side.py")], subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as scratch,
        subprocess.Popen(command, stdin=pipes, stdout=pipes, text=True, cwd=scratch, env={"HOME": scratch}) as peer,
    ):
        compare_throughput(peer, seeds[:5])
        print(f"| Problem | Search | Failures | Cells | Distance | p against coverage |\n{'|---' * 6}|")
        compare_coverage(peer, "aeb.yaml", scene, brake, scene.inputs, seeds)
        compare_coverage(peer, "Four islands", tilted_boxes, islands, CUBE, seeds)


if __name__ == "__main__":
    main(sys.argv[1], range(1, 1 + int(sys.argv[2]) if len(sys.argv) > 2 else 21))
