"""The headline figures of campaigns: python benchmarks/campaigns.py. Each is a median of three, on an idle machine."""

import csv
import itertools
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from measuring import CLOSECALL, ROOT, launch_command, measure, run_command, summary_of

RECORDED = ROOT.parent / "shared/data/prosivic/all_results_comma.csv"
MOCK, AEB, LIDAR = "config/pedestrian.yaml", "config/aeb.yaml", "examples/lidar_stack/campaign.yaml"


def median_of_three(figures):
    return [statistics.median(column) for column in zip(*(figures() for _ in range(3)), strict=True)]


def main(scratch):
    folders = (scratch / str(n) for n in itertools.count())

    def campaign(file, *sets, command=run_command):
        """Seconds in all, MiB, seconds until the first bag, times real time, and runs a second."""
        out, began, first = next(folders), time.perf_counter(), [np.nan]

        def has_a_bag():
            first[0] = time.perf_counter() - began
            return (out / "bags").exists()

        total, summary = measure(command(file, out, *sets), while_running=has_a_bag), summary_of(out)
        shutil.rmtree(out)
        wall = summary["wall_seconds"]
        return *total, first[0], summary["simulated_seconds"] / wall, summary["runs"] / wall

    def show(title, template, *arguments, **options):
        seconds, memory, first, pace, rate = median_of_three(lambda: campaign(*arguments, **options))
        print(
            f"{title:58}",
            template.format(seconds=seconds, memory=memory, first=first, pace=pace, rate=rate),
            flush=True,
        )
        return pace

    local, pace, whole = "engine.name=local", "{pace:.0f} times real time", "{seconds:.1f} s, {memory:.0f} MiB"
    campaign(AEB, local)  # fills the compiler's cache
    (scratch / "bad.yaml").write_text("buget: {runs: 5}")
    for title, words in ("--help", ["--help"]), ("A refused campaign file", ["run", scratch / "bad.yaml"]):
        print(f"{title:58} {median_of_three(lambda: measure([*CLOSECALL, *words], (0, 2)))[0]:.2f} s")  # noqa: B023
    show("100 local runs, report included", whole, AEB, local)
    sets = local, "method.population_size=100", "budget.runs=50000"
    show("NSGA-II on local, population 100, 50,000 runs", "{rate:,.0f} runs/s; " + whole, MOCK, *sets)
    show("A million random runs on local", whole, MOCK, local, "method=random", "budget.runs=1000000")
    first = "record=all", "budget.runs=1"
    show("Graph: from the command to the first finished run", "{first:.1f} s", MOCK, *first)
    if shutil.which("ros2"):
        show("The same under ros2 launch", "{first:.1f} s", MOCK, *first, command=launch_command)
    show("Graph, mock detector", pace, MOCK)
    show("Graph, reference detector and brakes", pace, AEB)
    for method in "nsga2", "random":  # a failure's bag holds more, and a search finds many
        sets = [(f"record={it}", f"method={method}") for it in ("none", "all")]
        none, every = (show(f"The same with {' and '.join(it)}", pace, AEB, *it) for it in sets)
        print(f"{'Cost of recording every run':58} {100 * (none / every - 1):.0f} %")
    show("Graph, example stack on a 16-channel lidar", pace, LIDAR)
    for profile, column in (("prescan", "ps_of1"), ("prosivic", "sivic_of1")) if RECORDED.exists() else ():
        table, out = ["method.name=table", f"method.file={RECORDED}", f"method.frame={profile}"], next(folders)
        measure(run_command(MOCK, out, local, "objectives=published", f"simulator.profile={profile}", *table))
        errors = np.abs(numbers(out / "runs.csv", "min_dist") - numbers(RECORDED, column))
        title = f"min_dist against {len(errors)} recorded runs, {profile}"
        print(f"{title:58} median {np.median(errors):.5f} m, 90th percentile {np.quantile(errors, 0.9):.4f} m")


def numbers(path, column):
    with path.open() as file:
        return np.array([float(row[column]) for row in csv.DictReader(file)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
