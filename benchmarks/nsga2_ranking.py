"""Failures that a campaign's NSGA-II finds in 100 runs, with and without `failures_first`, beside random draws."""

import numpy as np
from scene_problems import Scene
from scipy import stats

SEEDS, RUNS = range(200), 100  # tuning used others
STACKS = {"aeb.yaml": [], "with no brakes": ["brakes=none"], "with a wide side buffer": ["brakes.side_buffer=1.5"]}
SEARCHES = {"default": [], "objectives alone": ["method.failures_first=false"], "random": ["method.name=random"]}

if __name__ == "__main__":
    for stack, overrides in STACKS.items():
        found = {}
        for search, more in SEARCHES.items():
            scene = Scene("aeb.yaml", *overrides, *more)
            found[search] = counts = np.array([len(scene.searched(seed, RUNS)) for seed in SEEDS])
            low, median, high = np.quantile(counts, [0.25, 0.5, 0.75])
            print(
                f"{stack}; {search}: {median:g} failures (quartiles {low:g}, {high:g}), none in "
                f"{np.mean(counts == 0):.1%}, p {stats.mannwhitneyu(counts, found['default']).pvalue:.1g}",
                flush=True,
            )
