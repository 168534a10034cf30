"""Contact with the bodies that stand in a pedestrian scene."""

import numpy as np
import pytest
from support.command import rows
from support.paths import needs_data
from support.relays import Place, run_table
from support.scenes import INPUTS, campaign_of, run_points, uniform_points

from closecall.campaign.plan import Plan
from closecall.engines.review import reviewed
from closecall.errors import BadInput, RunError
from closecall.pedestrian.observed import ObservedRun
from closecall.pedestrian.obstacles import touching_between
from closecall.scene.actors import EGO, LENGTH, VX, WIDTH, YAW, X, Y
from closecall.scene.base import Scenario

AEB = "detector.name=reference"
WALKS_AWAY, CROSSES_FIRST = [30, -4, 270, 1, 10], [30, -2, 90, 4, 10]
SOURCE = """
from closecall.pedestrian.bodies import Body
from closecall.pedestrian.settings import CrossingSettings

class Blocked(CrossingSettings):
    def place(self, inputs):
        return [*super().place(inputs), Body(length=12, width={width}, height=3, x={x}, y={y}, heading={heading})]
"""


@pytest.fixture
def bus(tmp_path):
    def placed(x, y=0, heading=0, width=2.5):
        (tmp_path / "blocked.py").write_text(SOURCE.format(x=x, y=y, heading=heading, width=width))
        return f"scene={tmp_path}/blocked.py:Blocked"

    return placed


def test_the_span_of_contact_is_that_of_the_bodys_points_in_the_cars_lane():
    chance, grid = np.random.default_rng(0), np.linspace(-0.5, 0.5, 301)
    along, across = (it.ravel() for it in np.meshgrid(grid, grid))
    ego, touched = np.array([0, 1, 0, 0.3, 0, 10, 0, 4, 2, 1.5]), 0
    for _ in range(100):
        body = np.array([2, 1, 30, 0, 0, 0, 0, 0, 0, 1.0])
        body[[Y, YAW, LENGTH, WIDTH]] = chance.uniform([-6, -4, 0.5, 0.5], [6, 4, 12, 3])
        points = (along * body[LENGTH] + 1j * across * body[WIDTH]) * np.exp(1j * body[YAW]) + 30 + 1j * body[Y]
        in_lane = points.real[np.abs(points.imag - 0.3) <= 1]
        expected = (in_lane.min(initial=np.inf) - 2, in_lane.max(initial=-np.inf) + 2)
        assert touching_between(ego, body) == pytest.approx(expected, abs=0.06)
        touched += bool(len(in_lane))
    assert 20 < touched < 80


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("place", [(20,), (90,), (20, -5, 60), (0,)], ids=["near", "far", "turned", "at the start"])
def test_a_body_in_the_way_is_hit_whatever_the_pedestrian_does(bus, place, compiled):
    runs = run_points([WALKS_AWAY, CROSSES_FIRST], bus(*place), AEB, compiled=compiled)
    assert runs.failed.all()
    assert runs.columns(["collision", "hit_obstacle", "impact_speed", "min_ttc"]).tolist() == [[1, 1, 10, 0]] * 2


def test_the_run_ends_at_the_bus_and_the_pedestrian_behind_it_is_not_hit(bus):
    runs = run_points([[40, 0, 90, 0, 10]], bus(20))
    assert runs.simulated_seconds[0] == pytest.approx((20 - 6 - 1.8) / 10, abs=0.051)
    assert runs.column("min_dist")[0] == pytest.approx(40 - (20 - 6 - 1.8))


@pytest.mark.parametrize("rule", ["late_detection", "undetected"])
def test_a_warning_of_the_pedestrian_does_not_excuse_the_bus(bus, rule):
    assert run_points([[40, 0, 90, 0, 10]], AEB, "brakes.name=none", f"fail_on={rule}").passed[0]
    assert run_points([[40, 0, 90, 0, 10]], bus(70), AEB, "brakes.name=none", f"fail_on={rule}").failed[0]


@pytest.mark.parametrize("width", [-2.5, 0])
def test_a_body_with_no_size_is_refused(bus, width):
    with pytest.raises(BadInput, match="not above 0"):
        run_points([WALKS_AWAY], bus(40, width=width), AEB)


@pytest.mark.parametrize("place", [(40, 2.26), (-20,)], ids=["beside", "behind"])
def test_a_body_that_is_not_in_the_way_changes_nothing(bus, place):
    points = uniform_points(50)
    np.testing.assert_array_equal(run_points(points, bus(*place)).values, run_points(points).values)


def test_perfect_perception_sees_the_bus_and_braking_for_it_is_no_false_alarm(bus):
    runs = run_points([WALKS_AWAY, [*WALKS_AWAY[:4], 25]], bus(25), AEB, wrap=reviewed)
    assert runs.column("avoidable").tolist() == [1, 0]

    class Perfect:
        def __init__(self, engine, scene):
            self.run = lambda scenarios, stop: engine.run(scenarios, stop, perfect=True)

    stopped = run_points([WALKS_AWAY], bus(25), AEB, wrap=Perfect).values_of(0)
    assert (stopped["braked"], stopped["false_alarm"], stopped["at_risk"]) == (1, 0, 1) and 0 < stopped["margin"] < 3


def test_the_compiled_loop_meets_a_bus_as_the_plain_one_does(bus):
    points, sets = uniform_points(20, seed=2), (bus(60, -4, 70), AEB)
    compiled, plain = (run_points(points, *sets, compiled=it, wrap=reviewed) for it in (True, False))
    np.testing.assert_array_equal(compiled.values, plain.values)


def on_another_simulator(scene, bend):
    scenario = Scenario(0, 0, dict(zip(INPUTS, WALKS_AWAY, strict=True)))
    run, world = ObservedRun(scene.plans(scenario.inputs, 1)[0], "Sim"), scene.start(scenario)
    judge, is_last = scene.measure(scenario), scene.ending(scenario)
    frame = run.first(world.frame.actors.copy())
    while judge.observe(frame, None) or not is_last(frame):
        bend(actors := world.step(0.0).actors.copy())
        frame = run.next(actors, 0.0)
    return judge.values()


def test_a_solid_bus_that_stops_the_car_short_of_an_overlap_is_hit(bus):
    def solid(actors):
        if actors[EGO, X] > 12.18:
            actors[EGO, [X, VX]], actors[2, X] = (12.18, 0), 20.4

    values = on_another_simulator(Plan(campaign_of(bus(20))).scene, solid)
    assert (values["hit_obstacle"], values["impact_speed"]) == (1, 10) and values["margin"] <= 0


def test_a_car_that_strays_into_a_parked_one_is_no_pass(bus):
    def strays(actors):
        actors[EGO, Y] = 0.2

    with pytest.raises(RunError, match="the car touches parked car 1"):
        on_another_simulator(Plan(campaign_of(bus(20, 2.3))).scene, strays)


@needs_data
def test_the_relay_to_carla_hits_a_parked_car_in_the_lane(tmp_path):
    (tmp_path / "blocked.py").write_text(
        SOURCE.format(x=12, y=0.5, heading=0, width=1.8).replace(
            "12, width=1.8, height=3", "4.4, width=1.8, height=1.5"
        )
    )
    place, sets = Place("carla"), (f"scene={tmp_path}/blocked.py:Blocked", "detector=mock", "brakes=none")
    run_table("carla", tmp_path, [WALKS_AWAY], *sets, *place.restarting(), env=place.env)
    (run,) = rows(tmp_path / "out")
    assert (run["verdict"], run["hit_obstacle"]) == ("fail", "1")
    assert float(run["impact_speed"]) == pytest.approx(10, abs=0.1)
