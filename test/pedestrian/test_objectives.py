import numpy as np
import pytest
from support.scenes import INPUTS, campaign_of, run_points, uniform_points

from closecall.scene.actors import VX, X, Y
from closecall.scene.base import Scenario, Trace
from closecall.scene.stepping import simulate

AEB = "detector.name=reference"


def clearance(x, y):
    beyond = np.abs([x, y]) - [[2.0], [1.2]]
    return np.where((beyond > 0).all(axis=0), np.hypot(*beyond), beyond.max(axis=0))


def test_closed_form_agrees_with_a_sample_every_fifth_of_a_millisecond():
    points = uniform_points(150)
    runs, times = run_points(points), np.arange(0, 55, 2e-4)
    for row, (x, y, heading, walk, drive) in enumerate(points):
        ahead = x + times * (walk * np.cos(np.radians(heading)) - drive)
        left = y + times * walk * np.sin(np.radians(heading))
        end = np.argmax((left > 2) | (ahead < -3.6))
        ahead, left = ahead[:end], left[:end]
        to_area = np.hypot(np.maximum(np.abs(ahead - 35) - 25, 0), np.maximum(np.abs(left) - 1.1, 0))
        expected = [np.hypot(ahead, left).min(), to_area.min(), clearance(ahead, left).min()]
        assert runs.columns(["min_dist", "min_dist_awa", "margin"])[row] == pytest.approx(expected, abs=0.006)
    assert 0 < runs.failed.sum() < len(points)


def test_margin_while_braking_agrees_with_dense_sampling():
    points = uniform_points(400)
    runs, scene = run_points(points, AEB), campaign_of(AEB).build()
    near = np.flatnonzero((runs.column("braked") == 1) & (runs.column("margin") < 0.75))
    assert len(near) > 10
    for row in near:
        simulate(scene, Scenario(0, int(runs.seed[row]), dict(zip(INPUTS, points[row], strict=True))), trace := Trace())
        least, dt = np.inf, np.linspace(0, 0.05, 501)
        for before, after in zip(trace.frames, trace.frames[1:], strict=False):
            (car, walker), rate = before.actors[:2], after.commanded_acceleration
            moving = dt[car[VX] + rate * dt >= 0] if car[VX] > 0.01 else dt[:0]
            at = walker[[X, Y], None] + (after.actors[1, [X, Y]] - walker[[X, Y]])[:, None] * moving / 0.05
            car_x = car[X] + car[VX] * moving + rate * moving**2 / 2
            least = clearance(at[0] - car_x, at[1]).min(initial=least)
        assert runs.column("margin")[row] == pytest.approx(least, abs=2e-3)


def test_a_fast_car_cannot_jump_past_a_pedestrian():
    """A corner clips the pedestrian for 2 ms, between two ticks."""
    hit, miss = run_points([[52.6, -1.2 - 5 * 2.182, 90, 5, 25], [52.6, -1.2 - 5 * 2.186, 90, 5, 25]]).failed
    assert hit and not miss


def test_impacts_across_the_width_from_either_side_mirror_each_other():
    arrival = (42 - 2.0) / 10
    right = [[42, -1 + 2 * share - 2 * arrival, 90, 2, 10] for share in (0.1, 0.5, 0.9)]
    runs = run_points([*right, *([x, -y, -heading, *speeds] for x, y, heading, *speeds in right)])
    assert runs.failed.all() and (runs.column("collision") == 1).all() and (runs.column("impact_speed") == 10).all()
    names = ["margin", "min_dist", "min_dist_awa"]
    assert runs.columns(names)[:3] == pytest.approx(runs.columns(names)[3:], abs=1e-9)


def test_the_first_frame_has_the_speed_that_was_asked_for():
    inputs = dict(zip(INPUTS, [40, -4, 90, 1.4, 50 / 3.6], strict=True))
    assert campaign_of().build().start(Scenario(0, 1, inputs)).frame.actors[0, VX] == pytest.approx(13.9, abs=0.02)


@pytest.mark.parametrize("overrides", [(), ("detector.name=mock", "brakes.name=reference")])
def test_the_margin_passes_through_zero_without_a_jump(overrides):
    scene = campaign_of(*overrides).build()
    seed = next(s for s in range(9) if simulate(scene, Scenario(0, s, dict.fromkeys(INPUTS, 5.0))).values["detection"])
    inputs = [dict(zip(INPUTS, [x, -2.5, 90, 1, 20], strict=True)) for x in np.arange(20, 40, 0.1)]
    margins = np.array([simulate(scene, Scenario(0, seed, it)).values["margin"] for it in inputs])
    assert margins.min() < 0 < margins.max() and np.abs(np.diff(margins)).max() < 0.11


def test_a_contact_beyond_100_metres_is_not_missed():
    assert run_points([[85, -15, 40, 5, 21.8]]).failed[0]


def test_running_out_of_time_on_a_collision_course_is_an_error():
    assert run_points([[150, 0, 90, 0, 1]]).verdicts[0] == "error"


def test_the_mock_tosses_one_coin_a_run_and_the_studys_rule_fails_the_undetected():
    runs = run_points(uniform_points(2000), "fail_on=undetected")
    assert 0.45 < runs.column("detection").mean() < 0.55 and (runs.column("min_ttc") == 4).all()
    assert (runs.failed == (runs.column("detection") == 0)).all()


@pytest.mark.parametrize(
    "overrides",
    [
        (),
        (AEB, "parked_cars=[{x: 30, y: -3}]", "sensors.radar.rate=10"),
        (AEB, "brakes.name=none"),
        (AEB, "simulator.profile=prosivic"),
        ("simulator.profile=prescan", "objectives=published"),
    ],
)
def test_the_compiled_loop_gives_what_the_plain_one_gives(overrides):
    points = uniform_points(40, seed=5)
    compiled, plain = run_points(points, *overrides), run_points(points, *overrides, compiled=False)
    np.testing.assert_array_equal(compiled.values, plain.values)
    np.testing.assert_array_equal(compiled.simulated_seconds, plain.simulated_seconds)
