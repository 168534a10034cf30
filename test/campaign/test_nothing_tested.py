"""A campaign that could not have failed, or whose stack was blind, is never green."""

import json
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support.command import closecall, rows, summary
from support.docs import blocks
from support.paths import CONFIG, ROOT
from support.results import AEB, campaign, plugged, random_campaign
from support.scenes import campaign_of, run_points, table_of, uniform_points

from closecall.campaign.plan import Plan
from closecall.campaign.silence import Silence, Stretch
from closecall.report.files import write_reports
from closecall.report.text import closing_summary, headline

SCENES = Path(__file__).with_name("scenes")
WALK_AWAY = "inputs.ped_y={min: 2, max: 15}"
IN_THE_LANE, BY_THE_ROAD, BEYOND_THE_END = [50, 0, 90, 0, 10], [50, -4, 90, 0, 10], [150, 0, 90, 0, 10]
GOES_BLIND = """
class GoesBlind:
    runs = 0
    def __init__(self):
        GoesBlind.runs += 1
    def detect(self, observation):
        return [(50 - 10 * observation.time, -4.0, 0.0, 0.0)] if GoesBlind.runs <= 8 else []
"""


def shown(results):
    """The verdict in summary.json, the colour of the page, whether JUnit has a failure, and the gate's status."""
    page = (results.folder / "report.html").read_text()
    failures = int(ElementTree.parse(results.folder / "junit.xml").getroot().get("failures"))
    colour = page.partition('<header class="')[2].partition('"')[0]
    return summary(results.folder)["verdict"], colour, failures > 0, results.exit_status(fail_on_failure=True)


GREEN, UNTESTED, RED = ("pass", "pass", False, 0), ("untested", "untested", True, 1), ("fail", "fail", True, 1)


@pytest.mark.parametrize("engine", ["local", "ros"])
def test_a_search_in_which_all_walk_away_fails_its_gate(tmp_path, engine):
    sets = [WALK_AWAY, f"engine={engine}", "method=random", "budget.runs=2"]
    done = closecall("run", AEB, "--out", tmp_path, "--fail-on-failure", sets=sets, status=1)
    assert "Nothing was tested" in next(line for line in done.stdout.splitlines() if line.startswith("Finished"))
    assert summary(tmp_path)["tested_nothing"] == "no_collision_course"


@pytest.mark.parametrize("sets", [(), ("method=coverage",), ("detector=mock", "brakes=none"), ("brakes=none",)])
def test_it_is_so_with_any_method_and_stack(tmp_path, sets):
    assert shown(campaign(tmp_path, WALK_AWAY, "budget.runs=30", *sets)) == UNTESTED


def test_it_is_so_with_an_estimate(tmp_path):
    away = "inputs.ped_y=5", "inputs.ped_orient=90", "budget.runs=300"
    assert shown(campaign(tmp_path, *away, file=CONFIG / "risk.yaml")) == UNTESTED


def test_one_collision_course_makes_a_test_of_a_table_and_its_harmless_rows_pass(tmp_path):
    assert shown(campaign(tmp_path / "harmless", *table_of(tmp_path / "a.csv", [BY_THE_ROAD] * 3))) == UNTESTED
    mixed = campaign(tmp_path / "mixed", *table_of(tmp_path / "b.csv", [BY_THE_ROAD, IN_THE_LANE]))
    assert shown(mixed) == GREEN
    assert [(row["verdict"], row["at_risk"]) for row in rows(mixed.folder)] == [("pass", "0"), ("pass", "1")]


@pytest.mark.parametrize("profile", ["ideal", "prosivic"])
def test_a_run_is_at_risk_exactly_if_it_collides_or_would_with_no_stack(profile):
    points = uniform_points(3000) * [0.7, 1, 1, 1, 1]
    braked = run_points(points, f"simulator.profile={profile}", "detector.name=reference")
    unbraked = run_points(points, f"simulator.profile={profile}")
    assert ((braked.column("at_risk") == 1) == (braked.failed | unbraked.failed | unbraked.untested)).all()
    assert (unbraked.failed & braked.passed).sum() > 20


def test_every_point_of_a_grid_with_a_run_up_is_at_risk(tmp_path):
    assert campaign(tmp_path, file=CONFIG / "ncap/cpfa.yaml").summary["at_risk"] == 30


def test_a_run_that_the_road_cuts_off_on_a_collision_course_is_untested(tmp_path):
    sets = "simulator.profile=prosivic", *table_of(tmp_path / "a.csv", [IN_THE_LANE, BEYOND_THE_END])
    results = campaign(tmp_path / "out", *sets)
    assert [row["verdict"] for row in rows(results.folder)] == ["pass", "untested"]
    assert shown(results) == ("untested", "untested", False, 0) and "1 untested" in headline(results)
    assert len(ElementTree.parse(results.folder / "junit.xml").findall(".//skipped")) == 1
    feedback = Plan(campaign_of()).feedback(run_points([BY_THE_ROAD, BEYOND_THE_END], sets[0]))
    assert feedback.untested.tolist() == [False, True] and not feedback.failed.any()


@pytest.mark.parametrize(("old", "new"), [("x=x, y=-4", "x=-20, y=-4"), ('speed=inputs["car_speed"]', "speed=0")])
def test_a_pedestrian_behind_the_car_or_a_car_that_stands_tests_nothing(tmp_path, old, new):
    (tmp_path / "bus.py").write_text((SCENES / "bus.py").read_text().replace("y=0)", "y=-3)").replace(old, new))
    results = campaign(tmp_path / "out", file=Path(shutil.copy(SCENES / "bus.yaml", tmp_path)))
    assert shown(results) == UNTESTED and results.summary["untested"] == 20


def test_the_car_does_not_drive_through_a_bus(tmp_path):
    results = campaign(tmp_path, file=SCENES / "bus.yaml")
    assert shown(results) == RED and results.summary["failures"] == 20
    assert "hit a standing body in 20 runs." in closing_summary(results)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("return -6.0 if objects[0, VX] < ego[VX] - 2 else 0.0", "return -9.0", GREEN),
        ("frame.time >= self.horizon", "True", UNTESTED),
        ('{"margin": self.least}', '{"margin": 1.0}', UNTESTED),
    ],
)
def test_a_scene_of_ones_own_is_a_test_if_a_car_with_no_stack_would_fail(tmp_path, old, new, expected):
    (tmp_path / "following.py").write_text(blocks(ROOT / "docs/scenes.md", "python")[-1].replace(old, new))
    (tmp_path / "following.yaml").write_text("scene: following.py:Following\nmethod: random\nbudget: {runs: 5}")
    assert shown(campaign(tmp_path / "out", file=tmp_path / "following.yaml")) == expected


def test_a_scene_with_no_stack_and_a_constant_margin_tests_nothing(tmp_path):
    (tmp_path / "odd.py").write_text((SCENES / "odd.py").read_text().replace("np.inf}", "1.0}"))
    file = Path(shutil.copy(SCENES / "infinite.yaml", tmp_path))
    assert shown(campaign(tmp_path / "out", "budget.runs=10", "record=failures", file=file)) == UNTESTED


@pytest.mark.parametrize("name", ["search", "estimate", "drive"])
def test_results_of_an_earlier_release_are_not_accused(tmp_path, name):
    shutil.copytree(ROOT / "test/released/0.1" / name, tmp_path, dirs_exist_ok=True)
    now = write_reports(tmp_path).summary
    assert not (now["tested_nothing"] or now["untested"] or now.get("blind"))


def test_the_headline_names_a_blind_stack_and_the_likely_causes(tmp_path):
    blind = *plugged(tmp_path, "Brittle"), "detector.options.above=99"
    results = random_campaign(tmp_path / "out", 10, *blind)
    assert shown(results) == RED and results.summary["failures"] < 3
    for words in "never saw a pedestrian who was in plain view.", "frame", "transform", "labels":
        assert words in headline(results)


def test_a_pedestrian_who_is_hidden_or_far_aside_is_not_in_plain_view():
    points, sets = [[30, -4.5, 90, 0, 10], [30, -25, 90, 0, 10]], ["detector.name=reference"]
    assert run_points(points, *sets).column("in_plain_view").tolist() == [1, 0]
    wall = "parked_cars=[{x: 18, y: -3, length: 30, height: 3}]"
    assert run_points(points, *sets, wall).column("in_plain_view").tolist() == [0, 0]


def test_the_mocks_coin_is_no_blindness(tmp_path):
    results = campaign(tmp_path / "out", "detector=mock", *table_of(tmp_path / "a.csv", [BY_THE_ROAD] * 9))
    assert "blind" not in results.summary and "never saw" not in closing_summary(results)


def test_a_stack_that_goes_blind_halfway_fails_the_gate_with_no_failed_run(tmp_path):
    (tmp_path / "goes_blind.py").write_text(GOES_BLIND)
    detector = "detector=" + json.dumps({"name": "python", "class": f"{tmp_path}/goes_blind.py:GoesBlind"})
    results = campaign(tmp_path / "out", detector, *table_of(tmp_path / "a.csv", [BY_THE_ROAD] * 16))
    assert shown(results) == RED and results.summary["failures"] == 0
    assert "in plain view from run 8 to run 15" in headline(results)


def test_scattered_misses_are_no_stretch_and_a_stretch_is_found_across_chunks():
    chance, accused = np.random.default_rng(1), 0
    for _ in range(200):
        (scattered := Silence()).add(np.arange(100), chance.random(100) < chance.uniform(0.3, 0.95))
        accused += scattered.long_stretch() is not None
    assert accused <= 4
    responded, silence = np.repeat([True, False, True], [20, 12, 20]), Silence()
    for runs in np.split(np.arange(52), [3, 22, 22, 25, 32]):
        silence.add(runs, responded[runs])
    assert (silence.total(), silence.long_stretch()) == (None, Stretch(12, 20, 31))


@pytest.mark.parametrize(
    ("key", "kind", "words"),
    [("detector", "PoseArray", "never saw a pedestrian"), ("brakes", "AccelStamped", "never braked for a pedestrian")],
)
def test_the_headline_names_an_external_stack_that_never_responds(tmp_path, key, kind, words):
    kind = f"geometry_msgs/msg/{kind}"
    command = [sys.executable, str(ROOT / "test/stacks/oracle.py"), kind, "--fault", "blind"]
    command += ["--ros-args", "-p", "use_sim_time:=true"]
    stack = {"name": "external", "topic": "seen", "type": kind, "latency": 0, "command": command}
    sets = ["detector=none", f"{key}={json.dumps(stack)}", *table_of(tmp_path / "a.csv", [[20, 0, 90, 0, 10]])]
    done = closecall("run", CONFIG / "pedestrian.yaml", "--out", tmp_path / "out", sets=sets)
    assert words in next(line for line in done.stdout.splitlines() if line.startswith("Finished"))
