"""The reference detector and brakes, and Python classes in the detector's place."""

import numpy as np
import pytest
from support.paths import ROOT
from support.scenes import run_points, uniform_points

from closecall.engines.review import reviewed

AEB = "detector.name=reference"
PLUGINS = ROOT / "test/stacks/plugins.py"


def plugin(name, *more):
    return "detector.name=python", f"detector.class={PLUGINS}:{name}", "detector.sensors=[camera]", *more


@pytest.fixture(scope="module")
def on_collision_course():
    points = uniform_points(800, seed=3)
    return points[run_points(points).failed][:50]


def test_it_fails_seldom_and_in_more_than_one_way():
    points = uniform_points(20_000)
    runs = run_points(points, AEB, wrap=reviewed)
    failures = runs[runs.failed]
    assert 0.005 < runs.failed.mean() < 0.05 and len(failures) < run_points(points).failed.sum() / 3
    never_seen, by_perception = failures.column("detection") == 0, failures.column("avoidable") == 1
    assert never_seen.sum() > 3 and (by_perception & ~never_seen).sum() > 100 and (~by_perception).sum() > 100
    assert {0.0, 1.0} == set(failures.column("avoidable")) and np.isnan(runs[~runs.failed].column("avoidable")).all()


def test_a_parked_car_hides_the_pedestrian_until_it_is_too_late():
    point = [[40, -4.6, 90, 1.5, 14]]
    assert not run_points(point, AEB).failed[0]
    hidden = run_points(point, AEB, "parked_cars=[{x: 37, y: -2.2}]", wrap=reviewed)
    assert hidden.failed[0] and hidden.column("avoidable")[0] == 1


@pytest.mark.parametrize("brakes", ["reference", "none"])
def test_a_worse_detector_gets_a_worse_verdict(on_collision_course, brakes):
    good, late, blind = (
        run_points(on_collision_course, *it, f"brakes.name={brakes}").failed.sum()
        for it in (plugin("Camera"), plugin("Camera", "detector.latency=1.5"), plugin("Blind"))
    )
    assert good < late < blind == len(on_collision_course)


def test_seeing_things_counts_as_false_alarms_and_not_as_detection():
    points = uniform_points(40)
    runs = run_points(points, *plugin("Phantom"))
    assert runs.column("false_alarm").sum() > 25 and runs.column("detection").sum() < 5
    assert run_points(points, AEB).column("false_alarm").sum() < 5


def test_the_search_sees_the_true_time_to_collision_beside_the_reported(on_collision_course):
    runs = run_points(on_collision_course[:3], *plugin("Blind"))
    assert (runs.column("min_ttc") == 0).all() and (runs.column("reported_ttc") == 4).all()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("Raises", "ZeroDivisionError"), ("NotANumber", "not a number"), ("Mute", "None"), ("Exits", "SystemExit")],
)
def test_a_broken_class_makes_errors_never_passes(name, cause):
    runs = run_points(uniform_points(2), *plugin(name))
    assert runs.errored.all() and cause in runs.reason[0]
