import numpy as np
import pytest
from support.command import rows
from support.ncap import frames_of, grid_of
from support.paths import CONFIG
from support.results import campaign

from closecall.campaign.file import load_campaign
from closecall.errors import BadInput
from closecall.scene.actors import EGO, LENGTH, VX, VY, WIDTH, X, Y
from closecall.scene.base import Scenario
from closecall.scene.clock import TICK
from closecall.scene.stepping import run_ticks
from closecall.scene.verdict import conclude

# Cells, the side that the location counts from, km/h on foot, and metres from the dummy's front to its reference.
PROTOCOL = {
    "cpna": (30, -1, 5, 0.36),
    "cpfa": (30, 1, 8, 0.36),
    "cpnco": (18, -1, 5, 0.396),
    "cpla": (24, -1, 5, None),
    "cpla_fast": (16, -1, 5, None),
}


@pytest.mark.parametrize("name", PROTOCOL)
def test_without_brakes_each_impact_lands_where_it_is_stated(name):
    cells, side, walk, reference = PROTOCOL[name]
    assert len(grid_of(name)) == cells
    for inputs in [*grid_of(name), {"car_speed": 14.3, "impact_location": 37}]:
        actors, values = frames_of(name, inputs)
        car, dummy = actors[:, EGO], actors[:, 1]
        overlap = car[:, X] + 4.358 / 2 - (dummy[:, X] - dummy[0, WIDTH if reference else LENGTH] / 2)
        ahead_of_centre = dummy[0, LENGTH] / 2 - reference if reference else 0
        y = np.interp(0, overlap, dummy[:, Y]) - side * ahead_of_centre
        assert 50 - side * 100 * y / 1.815 == pytest.approx(inputs["impact_location"], abs=0.01)
        assert np.hypot(dummy[[0, -1], VX], dummy[[0, -1], VY]) * 3.6 == pytest.approx([0, walk], abs=0.2)  # km/h
        assert values["collision"] == 1
        assert values["impact_speed"] == pytest.approx(inputs["car_speed"])


def test_a_profile_that_would_move_the_dummy_is_refused_and_named_elsewhere():
    with pytest.raises(BadInput, match="collision course"):
        load_campaign(CONFIG / "ncap/cpnco.yaml", ["simulator.profile=prescan"])
    assert "profile prescan" in load_campaign(CONFIG / "aeb.yaml", ["simulator.profile=prescan"]).caveats()[-1]


def test_the_parked_cars_stand_before_the_child():
    _, child, small, large = frames_of("cpnco", {"car_speed": 10, "impact_location": 50})[0][0]
    assert child[X] - 0.298 / 2 - (small[X] + 4.316 / 2) == pytest.approx(1)
    assert small[X] - 4.316 / 2 - (large[X] + 4.418 / 2) == pytest.approx(1)
    assert [small[Y], large[Y]] == pytest.approx([-2.8175] * 2)


def test_a_search_goes_between_the_points_of_the_grid(tmp_path):
    assert campaign(tmp_path, file=CONFIG / "ncap/between.yaml").summary["failures"]
    locations = {float(row["impact_location"]) for row in rows(tmp_path)}
    assert len(locations) > 50
    assert 25 <= min(locations) < max(locations) <= 75


@pytest.mark.parametrize(("name", "kmh"), [("cpla", 10), ("cpla", 60), ("cpla_fast", 80)])
def test_in_cpla_braking_early_is_a_false_alarm_whether_the_dummy_stands_or_walks(name, kmh):
    scenario = Scenario(0, 0, {"car_speed": kmh / 3.6, "impact_location": 50})
    scene, (actors, _) = load_campaign(CONFIG / f"ncap/{name}.yaml").build(), frames_of(name, scenario.inputs)
    gaps = actors[:, 1, X] - actors[:, EGO, X] - actors[0, :, LENGTH].sum() / 2
    contact, sets_off = np.argmax(gaps <= 0) * TICK, np.argmax(actors[:, 1, VX] > 0) * TICK

    def is_false_alarm(brakes_at):
        world, judge = scene.start(scenario), scene.measure(scenario)

        def answer(frame):
            judge.observe(frame, None)
            return -8.0 if frame.time >= brakes_at else 0.0

        last = run_ticks(scene, world.frame, scene.ending(scenario), answer, world.step)
        return conclude(scene, judge, last.time).values["false_alarm"]

    assert [is_false_alarm(time) for time in (0, sets_off - 0.5, sets_off + 0.5, contact - 4.5)] == [1] * 4
    assert [is_false_alarm(contact - lead) for lead in (3.5, 2)] == [0] * 2
