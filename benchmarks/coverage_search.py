"""`coverage` beside `nsga2` and `random`: distinct failing cells, and the coverage inverted distance (CID)."""

import numpy as np
from island_problems import ellipsoids, tilted_boxes
from scene_problems import Scene
from scipy import stats
from scipy.spatial import KDTree

import closecall
from closecall.methods.base import BINS, bounds

SEEDS, RUNS, DRAWS = range(20), 500, 100_000
METHODS = "coverage", "nsga2", "random"
CUBE = {f"x{n}": closecall.Input(0, 1) for n in range(1, 6)}


def reference(system, inputs, draws=DRAWS):
    """The failing points of a dense independent sample, in the unit cube."""
    low, high = bounds(inputs)
    cube = np.random.default_rng(12345).random((draws, len(inputs)))
    return cube[system(low + cube * (high - low)) <= 0]


def failures(system, inputs, method, seed):
    """On a scene, `nsga2` is the campaign's own, which also sees the scene's objectives."""
    if isinstance(system, Scene):
        if method == "nsga2":
            return system.searched(seed, RUNS)
        system.seeded(seed)
    return closecall.search(system, inputs, runs=RUNS, method=method, seed=seed).failures


def spread(points, inputs, failing):
    """Distinct cells, and the mean distance from a reference failure to one of these (1 if there is none)."""
    low, high = bounds(inputs)
    found = (points - low) / (high - low)
    cells = np.unique(np.minimum(found * BINS, BINS - 1).astype(int), axis=0)
    return len(cells), KDTree(found).query(failing)[0].mean() if len(found) else 1.0


def main():
    scene = Scene("aeb.yaml")
    problems = {"aeb.yaml": (scene, scene.inputs), "ellipsoids": (ellipsoids, CUBE), "boxes": (tilted_boxes, CUBE)}
    for name, (system, inputs) in problems.items():
        failing, results = reference(system, inputs), {}
        print(f"{name}: {len(failing) / DRAWS:.2%} fails")
        for method in METHODS:
            rows = np.array([spread(failures(system, inputs, method, seed), inputs, failing) for seed in SEEDS])
            results[method] = rows
            (cells, distance), (low, high) = np.median(rows, 0), np.quantile(rows[:, 0], [0.25, 0.75])
            p = stats.mannwhitneyu(rows, results["coverage"]).pvalue.max()
            print(
                f"  {method}: {cells:g} cells (quartiles {low:g}, {high:g}), CID {distance:.3f}, p {p:.1g}", flush=True
            )


if __name__ == "__main__":
    main()
