"""A simulator's reports, made here by bending the built-in simulator's."""

import math

import pytest
from support.scenes import INPUTS, campaign_of

from closecall.errors import RunError
from closecall.pedestrian.motion import WALKER
from closecall.pedestrian.observed import ObservedRun
from closecall.scene.actors import EGO, VX, X
from closecall.scene.base import Scenario
from closecall.scene.clock import TICK

SCENE = campaign_of().build()


def judged(inputs, bend=lambda actors, tick: None, reports_at=None, scene=SCENE):
    scenario = Scenario(0, 0, dict(zip(INPUTS, inputs, strict=True)))
    run, world = ObservedRun(scene.plans(scenario.inputs, 1)[0], "Sim"), scene.start(scenario)
    judge, is_last = scene.measure(scenario), scene.ending(scenario)
    frame = run.first(world.frame.actors.copy())
    while judge.observe(frame, None) or not is_last(frame):
        actors = world.step(0.0).actors.copy()
        bend(actors, world.frame.tick)
        frame = run.next(actors, 0.0, contact_reported=world.frame.tick == reports_at)
    return judge.values()


def test_a_pedestrian_who_is_pushed_along_and_never_overlaps_the_car_is_hit():
    def solid(actors, tick):
        actors[WALKER, X] = max(actors[WALKER, X], actors[EGO, X] + 2.05)

    assert judged((12, -1, 90, 1, 10), solid) == pytest.approx(judged((12, -1, 90, 1, 10)), nan_ok=True)
    assert judged((12, -1, 90, 1, 10), solid)["collision"] == 1


def test_a_reported_contact_counts_across_a_small_gap_and_is_an_error_across_a_wide_one():
    assert judged((12, -1.4, 90, 0, 10))["collision"] == 0
    assert judged((12, -1.4, 90, 0, 10), reports_at=23)["collision"] == 1
    with pytest.raises(RunError, match=r"a pedestrian who is 0\.80 m away"):
        judged((12, -2, 90, 0, 10), reports_at=23)


@pytest.mark.parametrize(
    ("column", "change", "words"), [(VX, -1, "does not hold its speed: 9.00"), (X, -0.5, "moved 0.00 m in one tick")]
)
def test_a_car_that_slows_or_jumps_by_itself_is_an_error(column, change, words):
    def bend(actors, tick):
        actors[EGO, column] += change * (tick >= 5)

    with pytest.raises(RunError, match=f"in Sim, at 0.20 s, the car {words}"):
        judged((30, -4, 90, 1, 10), bend)


@pytest.mark.parametrize("row", [EGO, WALKER])
def test_a_place_that_is_not_a_number_cannot_hide_a_hit(row):
    def explodes(actors, tick):
        actors[row, X] += math.nan if tick >= 15 else 0

    with pytest.raises(RunError, match="not a number"):
        judged((12, -1, 90, 1, 10), explodes)


@pytest.mark.parametrize("admits_it", [True, False])
def test_a_car_that_lags_by_a_little_in_each_tick_cannot_make_a_miss_of_a_hit(admits_it):
    def lags(actors, tick):
        actors[EGO, [X, VX] if admits_it else X] *= 0.955

    assert judged((82, -7, 90, 2, 20))["collision"] == 1
    with pytest.raises(RunError, match=r"the car is 0\.3\d m behind"):
        judged((82, -7, 90, 2, 20), lags)


def test_a_parked_car_that_rolls_away_is_an_error():
    def rolls(actors, tick):
        actors[WALKER + 1, X] += 0.1 * tick

    parked = campaign_of("detector=reference", "parked_cars=[{x: 25, y: -3}]")
    with pytest.raises(RunError, match=r"parked car 1 has moved by 0\.30 m"):
        judged((30, -4, 90, 1, 10), rolls, scene=parked.build())


def stopping_distance(slower, **options):
    """From 15 m/s, asked for 8 m/s². `slower` gives the simulator's next speed, from its own and the relay's."""
    run = ObservedRun(SCENE.plans(dict(zip(INPUTS, (60, -9, 90, 0, 15), strict=True)), 1)[0], "Sim", **options)
    frame = run.first(run.start.copy())
    while speed := frame.actors[EGO, VX]:
        actors = frame.actors.copy()
        actors[EGO, VX] = max(slower(speed, run.speed_after(-8)), 0)
        actors[EGO, X] += (speed + actors[EGO, VX]) / 2 * TICK
        frame = run.next(actors, -8)
    return frame.actors[EGO, X]


def test_a_speed_that_is_set_while_braking_does_not_pass_its_error_on_to_the_next():
    assert stopping_distance(lambda own, asked: asked - 0.1) == pytest.approx(15**2 / 16, abs=0.2)
    with pytest.raises(RunError, match="does not hold its speed"):
        stopping_distance(lambda own, asked: own)


def test_a_simulators_own_brakes_may_be_weak_or_end_in_a_jerk_but_not_stop_the_car_short():
    assert stopping_distance(lambda own, _: own - 0.2, full_braking=8) == pytest.approx(15**2 / 8)
    assert stopping_distance(lambda own, _: own - 0.4 if own > 2 else 0, full_braking=8) < 15**2 / 16
    for slower in (lambda own, _: own - 0.6), (lambda own, _: own - 0.4 if own > 6 else 0):
        with pytest.raises(RunError, match="harder than its brakes"):
            stopping_distance(slower, full_braking=8)
