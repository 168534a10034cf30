"""The findings of Borg et al., "Digital Twins Are Not Monozygotic" (ICST 2021), from its recorded runs.

    python reproduce.py all_results_comma.csv

The file is scripts/all_results_comma.csv of github.com/mrksbrg/adas-pro-sivic (BSD-2-Clause).
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from closecall.campaign.scenario_table import read_scenarios
from closecall.errors import BadInput
from closecall.pedestrian.ideal import ideal_distance
from closecall.pedestrian.settings import CrossingSettings
from closecall.report.regions import conditions
from closecall.report.tree import failing_boxes
from closecall.tables import read_table

SIMULATORS = {"PreScan": "ps", "Pro-SiVIC": "sivic"}  # and the prefix of their columns
VALUES = {"min_dist": "of1", "min_ttc": "of2", "min_dist_awa": "of3", "detection": "det", "collision": "col"}
FOUND_IN_EACH = 400


class Study:
    """800 scenarios, each run in both simulators. The first half were found in PreScan, the rest in Pro-SiVIC."""

    def __init__(self, path: Path) -> None:
        table = read_table(path)

        def column(name: str) -> np.ndarray:
            if name not in table.names:
                raise BadInput(f"{path}: no column {name}. Is it the study's all_results_comma.csv?")
            return np.array(table.numbers(table.names.index(name), name))

        self.values = {
            simulator: {name: column(f"{prefix}_{suffix}") for name, suffix in VALUES.items()}
            for simulator, prefix in SIMULATORS.items()
        }
        self.found_in = {"PreScan": column("id") <= FOUND_IN_EACH, "Pro-SiVIC": column("id") > FOUND_IN_EACH}
        if any(found.sum() != FOUND_IN_EACH for found in self.found_in.values()):
            raise BadInput(f"{path}: expected 800 scenarios. Is it the study's all_results_comma.csv?")
        self.mode_share = column("sivic_conf")
        self.specs = CrossingSettings().input_specs()
        self.inputs, _ = read_scenarios(path, "prosivic", self.specs, {})

    def violations(self) -> Iterator[str]:
        yield "Violations: the pedestrian is never detected"
        for simulator, other in zip(SIMULATORS, reversed(SIMULATORS), strict=True):
            found, values = self.found_in[simulator], self.values[simulator]
            violated = found & (values["detection"] == 0)
            again = violated & (self.values[other]["detection"] == 0)
            yield (
                f"  {simulator}: {violated.sum()} of {found.sum()}, of which {again.sum()} in {other} too; "
                f"{values['collision'][found].sum():.0f} collisions"
            )

    def between_simulators(self) -> Iterator[str]:
        first, second = self.values.values()
        yield "Between the simulators: mean and median absolute difference"
        for name, unit in ("min_dist", "m"), ("min_ttc", "s"), ("min_dist_awa", "m"):
            gaps = first[name] - second[name]
            halves = [f"found in {simulator} {_size(gaps[found])}" for simulator, found in self.found_in.items()]
            yield f"  {name}: {_size(gaps)} {unit} ({'; '.join(halves)})"
        yield f"  detection agrees on {np.mean(first['detection'] == second['detection']):.0%}"
        yield f"  median share of the most frequent result in Pro-SiVIC's repeats: {np.median(self.mode_share):.2f}"

    def from_ideal(self) -> Iterator[str]:
        yield "min_dist against the ideal model: mean and median absolute difference"
        for model, published in ("as published", True), ("corrected", False):
            ideal = ideal_distance(self.inputs, published=published)
            for simulator, values in self.values.items():
                gaps = values["min_dist"] - ideal
                signed = f"signed mean {gaps.mean():.2f}, deviation {gaps.std(ddof=1):.2f}"
                yield f"  {simulator}, {model}: {_size(gaps)} m ({signed})"

    def tree(self, simulator: str) -> tuple[np.ndarray, np.ndarray, list]:
        """The scenarios that it found, which of them violate, and the boxes of a tree of depth 2."""
        found = self.found_in[simulator]
        points = np.column_stack(list(self.inputs.values()))[found]
        violated = self.values[simulator]["detection"][found] == 0
        return points, violated, failing_boxes(points, violated, np.ones(len(points)), depth=2)

    def trees(self) -> Iterator[str]:
        yield "Where the violations lie: decision trees of depth 2"
        units = {name: spec.unit for name, spec in self.specs.items()}
        for simulator in SIMULATORS:
            points, violated, boxes = self.tree(simulator)
            inside = [box.holds(points) for box in boxes]
            yield f"  {simulator}, right on {np.mean(np.any(inside, axis=0) == violated):.0%} of its training runs"
            for box, held in zip(boxes, inside, strict=True):
                yield f"    {', '.join(conditions(box, units))}: {violated[held].sum()} of {held.sum()}"


def _size(differences: np.ndarray) -> str:
    return f"{np.abs(differences).mean():.2f} and {np.median(np.abs(differences)):.2f}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        study = Study(Path(sys.argv[1]))
    except BadInput as error:
        sys.exit(str(error))
    print(*study.violations(), *study.between_simulators(), *study.from_ideal(), *study.trees(), sep="\n")
