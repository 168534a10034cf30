import numpy as np
import pytest
from support.command import rows
from support.paths import CONFIG
from support.results import campaign

from closecall.campaign.file import load_campaign
from closecall.campaign.plan import Plan
from closecall.scene.actors import EGO, LENGTH, VX, VY, WIDTH, X, Y
from closecall.scene.base import Scenario, Trace
from closecall.scene.stepping import simulate

NO_BRAKES = ["detector=mock", "brakes=none"]
# Cells, the side that the location counts from, km/h on foot, and metres from the dummy's front to its reference.
PROTOCOL = {
    "cpna": (30, -1, 5, 0.36),
    "cpfa": (30, 1, 8, 0.36),
    "cpnco": (18, -1, 5, 0.396),
    "cpla": (24, -1, 5, None),
    "cpla_fast": (16, -1, 5, None),
}


def frames_of(name, inputs):
    scene, trace = load_campaign(CONFIG / f"ncap/{name}.yaml", NO_BRAKES).build(), Trace()
    values = simulate(scene, Scenario(0, 0, inputs), trace).values
    return np.array([frame.actors for frame in trace.frames]), values


def grid_of(name):
    plan = Plan(load_campaign(CONFIG / f"ncap/{name}.yaml"))
    return [dict(zip(plan.input_names, point, strict=True)) for point in plan.method.ask()]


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
        assert np.hypot(dummy[[0, -1], VX], dummy[[0, -1], VY]) * 3.6 == pytest.approx([0, walk])
        assert values["collision"] == 1
        assert values["impact_speed"] == pytest.approx(inputs["car_speed"])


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
