"""Against the figures and the recorded runs of Borg et al. (ICST 2021)."""

import io

import numpy as np
import pytest
from support.command import closecall, rows
from support.paths import CONFIG, DATA, needs_data
from support.scenes import INPUTS, run_points

from closecall.pedestrian.frames import to_ros
from closecall.pedestrian.ideal import ideal_distance

# Pro-SiVIC's frame; the stop; then min_dist, min_dist_awa and the ideal distance, each as published and corrected.
VECTORS = [
    ((242.7, 306.75, -90, 2, 54), 2.910, (0.331, 0.331), (0, 0), (0.331, 0.331)),
    ((222.7, 311.75, -60, 3, 72), 2.960, (2.751, 2.730), (0.190, 2.837), (6.004, 2.730)),
    ((257.7, 316.75, -130, 1, 90), 1.175, (14.215, 14.207), (0.158, 13.422), (14.332, 14.207)),
    ((202.7, 304.75, -100, 4, 18), 1.270, (74.559, 74.559), (14.560, 14.560), (69.510, 51.861)),
]


@pytest.mark.parametrize(("row", "stop", "min_dist", "min_dist_awa", "ideal"), VECTORS)
def test_check_vectors(row, stop, min_dist, min_dist_awa, ideal):
    inputs = {name: to_ros(name, np.array([value], float), "prosivic") for name, value in zip(INPUTS, row, strict=True)}
    for index, objectives in enumerate(["published", "corrected"]):
        points = np.column_stack(list(inputs.values()))
        runs = run_points(points, f"objectives={objectives}", "simulator.sample_period=0.005")
        assert runs.column("min_dist")[0] == pytest.approx(min_dist[index], abs=6e-4)
        assert runs.column("min_dist_awa")[0] == pytest.approx(min_dist_awa[index], abs=6e-4)
        assert stop <= runs.simulated_seconds[0] < stop + 0.05
        assert ideal_distance(inputs, published=index == 0)[0] == pytest.approx(ideal[index], abs=6e-4)


@needs_data
@pytest.mark.parametrize(
    ("profile", "column", "median", "ninetieth"),
    [("prescan", "ps_of1", 0.01, 0.05), ("prosivic", "sivic_of1", 0.15, 0.45)],
)
def test_profiles_reproduce_the_800_recorded_scenarios(tmp_path, profile, column, median, ninetieth):
    table = ["method.name=table", f"method.file={DATA}/prosivic/all_results_comma.csv", f"method.frame={profile}"]
    sets = [*table, "engine.name=local", "objectives=published", f"simulator.profile={profile}"]
    closecall("run", CONFIG / "pedestrian.yaml", "--out", tmp_path, sets=sets)
    recorded = [float(row[column]) for row in rows(DATA / "prosivic", "all_results_comma.csv")]
    errors = np.abs(np.array([float(row["min_dist"]) for row in rows(tmp_path)]) - recorded)
    assert len(errors) == 800 and np.median(errors) <= median and np.quantile(errors, 0.9) <= ninetieth


@needs_data
def test_ideal_as_published_gives_the_studys_column():
    printed = closecall("ideal", DATA / "prosivic/all_results_comma.csv", "--frame", "prosivic", "--published").stdout
    recorded = [float(row["theory_of1"]) for row in rows(DATA / "prosivic", "all_results_comma.csv")]
    assert np.loadtxt(io.StringIO(printed), delimiter=",", skiprows=1)[:, -1] == pytest.approx(recorded, abs=1e-3)
