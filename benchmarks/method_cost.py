"""The CPU time and memory that the learning methods take themselves, on a black box that takes next to none."""

import os
import resource
import time

from island_problems import ellipsoids
from scipy import stats

import closecall

INPUTS = {f"x{n}": closecall.Input(0, 1, stats.beta(2, 2)) for n in range(1, 6)}
JOBS = {
    "estimate, margins": lambda runs: closecall.estimate(ellipsoids, INPUTS, runs=runs),
    "estimate, verdicts": lambda runs: closecall.estimate(lambda x: ellipsoids(x) <= 0, INPUTS, runs=runs),
    "coverage": lambda runs: closecall.search(ellipsoids, INPUTS, runs=runs, method="coverage"),
}

if __name__ == "__main__":
    for runs in 300, 5000:
        for name, job in JOBS.items():
            began = time.process_time()
            job(runs)
            seconds, peak = time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(f"{name}, {runs} runs: {seconds:.2f} s, peak so far {peak:.0f} MiB, load {os.getloadavg()[0]:.1f}")
