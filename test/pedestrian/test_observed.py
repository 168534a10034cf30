"""A simulator's reports, made here by bending the built-in simulator's."""

import pytest
from support.scenes import INPUTS, campaign_of

from closecall.errors import RunError
from closecall.pedestrian.motion import WALKER
from closecall.pedestrian.observed import ObservedRun
from closecall.scene.actors import EGO, VX, X
from closecall.scene.base import Scenario

SCENE = campaign_of().build()


def judged(inputs, bend=lambda actors, tick: None, reports_at=None):
    scenario = Scenario(0, 0, dict(zip(INPUTS, inputs, strict=True)))
    run, world = ObservedRun(SCENE.plans(scenario.inputs, 1)[0], "Sim"), SCENE.start(scenario)
    judge, is_last = SCENE.measure(scenario), SCENE.ending(scenario)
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
