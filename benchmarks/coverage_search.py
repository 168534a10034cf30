"""`coverage` beside `nsga2` and `random`: distinct failing cells, and the coverage inverted distance (CID)."""

import numpy as np
from island_problems import ellipsoids, tilted_boxes
from scene_problems import Scene
from scipy import stats
from scipy.spatial import KDTree

import closecall
from closecall.methods.base import bounds

SEEDS = range(20)
CUBE = {f"x{n}": closecall.Input(0, 1) for n in range(1, 6)}


def reference(system, inputs, draws=100_000):
    """The failing points of a dense independent sample, in the unit cube."""
    low, high = bounds(inputs)
    cube = np.random.default_rng(12345).random((draws, len(inputs)))
    return cube[system(low + cube * (high - low)) <= 0]


def spread(system, inputs, failing, method, seed, runs=500):
    """Cells of 5 bins an input, and the mean distance from a reference failure to a found one (1 if there is none)."""
    low, high = bounds(inputs)
    found = (closecall.search(system, inputs, runs=runs, method=method, seed=seed).failures - low) / (high - low)
    cells = np.unique(np.minimum(found * 5, 4).astype(int), axis=0)
    return len(cells), KDTree(found).query(failing)[0].mean() if len(found) else 1.0


def main():
    scene = Scene("aeb.yaml")
    problems = {"aeb.yaml": (scene, scene.inputs), "ellipsoids": (ellipsoids, CUBE), "boxes": (tilted_boxes, CUBE)}
    for name, (system, inputs) in problems.items():
        failing = reference(system, inputs)
        methods = "coverage", "nsga2", "random"
        results = {m: np.array([spread(system, inputs, failing, m, seed) for seed in SEEDS]) for m in methods}
        print(f"{name}: {len(failing) / 100_000:.2%} fails")
        for method, rows in results.items():
            (cells, distance), (low, high) = np.median(rows, 0), np.quantile(rows[:, 0], [0.25, 0.75])
            p = stats.mannwhitneyu(rows, results["coverage"]).pvalue.max()
            print(
                f"  {method}: {cells:g} cells (quartiles {low:g}, {high:g}), CID {distance:.3f}, p {p:.1g}", flush=True
            )


if __name__ == "__main__":
    main()
