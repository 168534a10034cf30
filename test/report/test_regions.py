import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier
from support.command import rows
from support.results import random_campaign

from closecall.campaign import store
from closecall.report import survey
from closecall.report.files import tabulate
from closecall.report.plots import hypervolumes
from closecall.report.regions import conditions, find_regions
from closecall.report.tree import failing_boxes


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return random_campaign(tmp_path_factory.mktemp("out"), 3000)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(0, 10_000), st.integers(1, 3))
def test_the_tree_agrees_with_scikit_learn(seed, depth):
    chance = np.random.default_rng(seed)
    points, weights = chance.random((300, 3), np.float32).astype(float), chance.uniform(0.5, 2, 300)
    failed = points @ chance.normal(size=3) + chance.normal(0, 0.2, 300) > 0.2
    boxes = failing_boxes(points, failed, weights, depth=depth, least=5)
    theirs = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=5).fit(points, failed, weights).predict(points)
    assert np.array_equal(sum((box.holds(points) for box in boxes), np.zeros(300)), theirs)


def test_a_box_of_failures_becomes_one_rule():
    points = np.random.default_rng(1).integers(0, 20, (2000, 3)).astype(float)
    failed = (points[:, 0] > 14) & (points[:, 2] > 3) & (points[:, 2] < 9)
    [box] = failing_boxes(points, failed, np.ones(2000), depth=4)
    assert conditions(box, {"speed": "m/s", "y": "m", "x": "m"}) == ["speed above 14.5 m/s", "x 3.5 to 8.5 m"]


def test_each_rule_counts_the_runs_within_its_printed_bounds(results):
    runs, regions = rows(results.folder), rows(results.folder, "regions.csv")
    assert len(regions) > 1
    for region in regions:
        bounds = {
            name: (float(region[f"{name}_above"] or "-inf"), float(region[f"{name}_up_to"] or "inf"))
            for name in results.campaign.ranges()
        }
        inside = [run["verdict"] for run in runs if all(a < float(run[name]) <= b for name, (a, b) in bounds.items())]
        assert (len(inside), inside.count("fail")) == (int(region["runs"]), int(region["failures"]))


def test_rules_hold_on_runs_that_they_never_saw(results):
    regions = find_regions(*tabulate(results.folder))
    (cleared, flagged), (missed, caught) = regions.held_out
    assert 700 < cleared + flagged + missed + caught < 1100
    assert caught > 2 * missed
    assert cleared > 2 * flagged
    assert sum(region.failures for region in regions.found) + regions.failures_outside == results.summary["failures"]


def test_rules_from_a_sample_still_count_every_run(results, monkeypatch):
    monkeypatch.setattr(survey, "KEPT", 60)
    regions = find_regions(*tabulate(results.folder))
    assert sum(region.failures for region in regions.found) + regions.failures_outside == results.summary["failures"]
    assert results.summary["failures"] > 60


def test_a_survey_does_not_depend_on_the_size_of_chunks(results, monkeypatch):
    monkeypatch.setattr(survey, "KEPT", 50)
    _, whole = tabulate(results.folder)
    table = rows(results.folder)
    monkeypatch.setattr(store, "CHUNK", 170)
    _, pieces = tabulate(results.folder)
    assert rows(results.folder) == table
    for kind in "failures", "passes", "closest", "pioneers":
        assert np.array_equal(getattr(whole, kind).run, getattr(pieces, kind).run)
    assert len(whole.pioneers) == results.summary["distinct_failures"]
    volumes = hypervolumes(pieces, results.objectives)
    assert volumes["y"] == pytest.approx(hypervolumes(whole, results.objectives)["y"])
    assert volumes["x"][-1] == 3000
    assert np.diff(volumes["y"]).min() > -1e-12
    assert {*map(tuple, pieces.last_front)} == {*map(tuple, results.front.columns(results.objectives))}
