import json
import shutil

import numpy as np
import pytest
import yaml
from support.intersection import SHIPPED, TOWNS, copy_examples, needs_towns, solve_example
from support.paths import ROOT

from closecall.errors import BadInput, CannotFinish
from closecall.intersection import jobs
from closecall.intersection.case import load_case
from closecall.intersection.check.events import Survey
from closecall.intersection.check.stored import check
from closecall.intersection.generate.sweep import Geometry
from closecall.intersection.motion import Body, car_trips
from closecall.intersection.replay import replay
from closecall.intersection.roads.network import find_map

FIRST = {"map": "t_junction", "rules": "t_junction", "ego": {"route": "2:-1 left"}}
ONCOMING = {"route": "3:-1 straight", "spawn": 15}


def new(folder, **settings):
    (folder / "1.yaml").write_text(yaml.safe_dump(FIRST | {"cars": {"a": ONCOMING}} | settings))
    return jobs.new(folder / "1.yaml", folder / "1.json").case


def extend(folder, moved_map=None, **settings):
    (folder / "2.yaml").write_text(yaml.safe_dump({"cars": {"b": ONCOMING | {"spawn": 40}}} | settings))
    return jobs.extend(folder / "1.json", folder / "2.yaml", folder / "2.json", moved_map).case


def accepted(place, **options):
    return [proof.accepted for _, _, proof in check(place, **options)]


@pytest.mark.parametrize(("name", "steps"), list(zip(SHIPPED, (3, 2, 1), strict=True)))
def test_the_published_examples_on_our_maps(tmp_path, name, steps):
    solve_example(copy_examples(tmp_path) / name)
    assert accepted(tmp_path / name) == [True] * steps


@needs_towns
@pytest.mark.parametrize(
    ("name", "steps", "reference"),
    [
        ("all_way_stop", 3, [18.95, 22.95, 27.05, 36.2, 47.9]),
        ("t_junction", 2, [18.95, 22.95, 29.9, 39.4, 45.15]),
        ("y_junction", 1, [13.95, 17.95, 25.05, 33.85, 40.2]),
    ],
)
def test_the_published_examples_on_carlas_towns(tmp_path, name, steps, reference):
    folder = copy_examples(tmp_path, TOWNS) / "carla_towns" / name
    case = solve_example(folder)[0].case
    assert accepted(folder) == [True] * steps
    survey, sweep, route = Survey(case.frame), Geometry(case.frame).sweep(case.frame.ego), case.cars[0].route
    events = [("arrive", ""), ("enter", ""), ("on", route), ("off", route), ("exit", "")]
    brackets = np.array([survey.distance(Body(case.frame.ego), *event) for event in events])
    swept = [sweep.arrive, sweep.enter, sweep.on[route], sweep.off[route], sweep.exit]
    assert brackets[:, 0] == pytest.approx(reference, abs=0.15)
    assert brackets[:, 1] == pytest.approx(swept, abs=0.005)


def test_an_exempt_car_runs_the_sign_and_replay_says_so(tmp_path):
    runner = {"route": "1:-1 left", "spawn": 40, "exempt": ["stop"]}
    case = new(tmp_path, cars={"a": runner})
    assert [(each.rule, each.offender) for each in replay(case).findings if each.offender == "a"] == [("STOP", "a")]


def test_constraints_steer_the_timing(tmp_path):
    new(tmp_path)
    case = extend(tmp_path, constraints=["exit(ego) before arrive(b)", "exit(a) before stop(b)"])
    times = {str(event): time for time, event in replay(case).events}
    assert times["exit(passing)"] + 0.5 <= times["arrive(b)"] < times["stop(b)"] < times["enter(b)"]


def test_a_stop_can_be_simultaneous_with_another_event(tmp_path):
    minor = {"route": "1:-1 left", "spawn": 10}
    case = new(tmp_path, cars={"a": ONCOMING, "b": minor}, constraints=["stop(b) simultaneous with exit(a)"])
    survey, (a, b) = Survey(case.frame), car_trips(case)
    assert survey.time(b, "stop").low == pytest.approx(survey.time(a, "exit").low, abs=0.5)


def test_stop_signs_can_be_placed_by_road(tmp_path):
    assert new(tmp_path, stop_signs=[1, 2]).frame.stop_signs == ["1:-1", "2:-1"]


def test_finding_nothing_is_not_called_impossible_and_writes_nothing(tmp_path):
    with pytest.raises(CannotFinish, match="none found") as error:
        new(tmp_path, constraints=["exit(a) before enter(a)"])
    assert "impossible" not in str(error.value)
    assert not (tmp_path / "1.json").exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"map": "nowhere.xodr"}, "no such map"),
        ({"junction": 5}, "no junction 5. The map has: 100"),
        ({"map": "y_junction"}, "needs a through road"),
        ({"stop_signs": [9]}, "its roads are 1, 2, 3"),
        ({"horizon": 35.1}, "horizon"),
        ({"cars": {}}, "cars"),
        ({"cars": {"a": {"route": "3:-1"}}}, "'3:-1' does not name one route. From lane 3:-1 there are"),
        ({"cars": {"a": {"route": "7:1 left"}}}, "^a: .*lane 7:1 does not lead into it"),
        ({"cars": {"ego": ONCOMING}}, "the name ego is taken"),
        ({"cars": {"<script>": ONCOMING}}, "cars"),
        ({"cars": {"a": ONCOMING | {"speed_limit": 50}}}, "speed_limit"),
        ({"cars": {"a": ONCOMING | {"spawn": 1}}}, "a starts in the junction"),
        ({"cars": {"a": ONCOMING | {"spawn": 100, "speed_limit": 2}}}, "cannot cover"),
        ({"cars": {"a": ONCOMING, "b": ONCOMING | {"spawn": 18}}}, "a and b start too close"),
        ({"cars": {"a": {"route": "1:-1 right"}}}, "no rule of t_junction could give an added car priority"),
        ({"cars": {"a": {"route": "2:-1 straight", "spawn": 10}}}, "no rule of t_junction could give"),
        ({"constraints": ["a is first"]}, "is none of"),
        ({"constraints": ["enter(a) before enter(z)"]}, "no vehicle z"),
        ({"constraints": ["on(a) before enter(ego)"]}, "take a vehicle and a connector"),
        ({"constraints": ["on(a, 9:1 to 8:1) before enter(ego)"]}, "no route of junction"),
        ({"constraints": ["on(a, 2:-1 to 3:1) before enter(ego)"]}, "a never touches"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(tmp_path, settings, cause):
    with pytest.raises(BadInput, match=cause):
        new(tmp_path, **settings)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"cars": {"a": ONCOMING | {"spawn": 40}}}, "the name a is taken"),
        ({"ego": {"route": "2:-1 left", "speed_limit": 20}}, "ego: unknown key"),
        ({"constraints": ["enter(a) before exit(a)"]}, "only cars of the earlier case"),
    ],
)
def test_an_extension_cannot_change_what_was_there(tmp_path, settings, cause):
    new(tmp_path)
    with pytest.raises(BadInput, match=cause):
        extend(tmp_path, **settings)


def test_a_case_is_never_overwritten(tmp_path):
    first = new(tmp_path)
    with pytest.raises(BadInput, match="exists already"):
        new(tmp_path, seed=2)
    assert load_case(tmp_path / "1.json") == first


def test_cases_can_be_moved_with_their_map_and_reformatted(tmp_path):
    (old := tmp_path / "old").mkdir()
    shutil.copy(find_map("t_junction"), old / "own.xodr")
    new(old, map="own.xodr")
    extend(old)
    moved = old.rename(tmp_path / "moved")
    (moved / "1.json").write_text(json.dumps(json.loads((moved / "1.json").read_text()), indent=2), "utf-8-sig")
    assert accepted(moved / "2.json") == [True]

    alone = (moved / "2.json").rename(tmp_path / "2.json")
    with pytest.raises(BadInput, match="--map"):
        accepted(alone)
    with pytest.raises(BadInput, match="--parent"):
        accepted(alone, map=moved / "own.xodr")
    assert accepted(alone, map=moved / "own.xodr", parent=moved / "1.json") == [True]


def test_an_extension_remembers_where_the_map_has_moved(tmp_path):
    shutil.copy(find_map("t_junction"), tmp_path / "own.xodr")
    new(tmp_path, map="own.xodr")
    extend(tmp_path, moved_map=(tmp_path / "own.xodr").rename(tmp_path / "moved.xodr"))
    assert accepted(tmp_path / "2.json") == [True]


def test_extending_on_an_edited_map_is_refused(tmp_path):
    shutil.copy(find_map("t_junction"), tmp_path / "own.xodr")
    new(tmp_path, map="own.xodr")
    (tmp_path / "own.xodr").write_text(find_map("t_junction").read_text().replace('a="3.5"', 'a="3.4"'))
    with pytest.raises(BadInput, match="hashes differ"):
        extend(tmp_path)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:500], "Invalid JSON"),
        (lambda text: text.replace('"version":1', '"version":2'), "version"),
        (lambda text: text.replace('"passing":[0.0', '"passing":[NaN'), "passing.0: .*finite"),
        (
            lambda text: text.replace('"name":"a","route":"3', '"name":"a","route":"9'),
            "a takes 9:-1 to 2:1, which",
        ),
        (lambda text: "[" * 100_000, "not an intersection case"),
    ],
)
def test_a_damaged_case_is_refused(tmp_path, edit, cause):
    new(tmp_path)
    (tmp_path / "1.json").write_text(edit((tmp_path / "1.json").read_text()))
    with pytest.raises(BadInput, match=cause):
        load_case(tmp_path / "1.json")


def test_the_configuration_in_the_manual_is_solved(tmp_path):
    manual = (ROOT / "docs/intersections.md").read_text("utf-8")
    (tmp_path / "1.yaml").write_text(manual.split("```yaml")[1].split("```")[0])
    assert [car.name for car in jobs.new(tmp_path / "1.yaml", tmp_path / "1.json").case.cars] == ["van", "runner"]
