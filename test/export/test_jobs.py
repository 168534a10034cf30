"""Exports are checked by other people's code: ASAM's schemas, scenariogeneration's parser, and Scenic."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import scenariogeneration
import xmlschema
from scenariogeneration import xosc
from support.command import closecall
from support.intersection import SHIPPED, ladder
from support.paths import CONFIG
from support.results import campaign

from closecall.campaign.store import Store
from closecall.errors import BadInput
from closecall.export.jobs import export
from closecall.intersection.case import save_case
from closecall.intersection.motion import sample_case
from closecall.intersection.roads.network import find_map
from closecall.scene.actors import LENGTH, WIDTH, YAW, X, Y
from closecall.scene.base import Trace
from closecall.scene.stepping import simulate

LABEL = "\"/><script>&\x07\n'=1+1"


@cache
def schema(name):
    return xmlschema.XMLSchema(Path(scenariogeneration.__file__).parent.parent / "schemas" / name)


def exported(source, *runs, out=None, map=None, witness=False):
    return {path.suffix: path for path in export(source, runs, out, map=map, witness=witness)}


def played(file, times):
    """By name: the box, and its centre's x, y and heading at `times`, as the parsed file would move it."""
    schema("OpenSCENARIO_1_3_1.xsd").validate(file)
    scenario = xosc.ParseOpenScenario(str(file))
    assert (file.parent / scenario.roadnetwork.road_file).is_file()
    groups = [group for story in scenario.storyboard.stories for act in story.acts for group in act.maneuvergroup]
    events = {group.actors.actors[0].entity: group.maneuvers[0].events for group in groups}
    motions = {}
    for entity in scenario.entities.scenario_objects:
        box = entity.entityobject.boundingbox
        teleport, speed, *_ = scenario.storyboard.init.initactions[entity.name]
        start = teleport.position
        h, travelled = np.full(len(times), start.h), speed.speed * times
        x, y = start.x + travelled * np.cos(h), start.y + travelled * np.sin(h)
        if entity.name in events:
            line = events[entity.name][0].action[0].action.trajectory.shapes
            x, y, h = (np.interp(times, line.time, [getattr(at, axis) for at in line.positions]) for axis in "xyh")
        centre = np.column_stack([x + box.center.x * np.cos(h), y + box.center.x * np.sin(h), h])
        motions[entity.name] = (box.boundingbox.length, box.boundingbox.width), centre
    return scenario, motions


@pytest.mark.parametrize("config", ["pedestrian.yaml", "ncap/cpnco.yaml", "ncap/cpla.yaml"])
def test_a_pedestrian_case_parses_back_to_the_same_motion(tmp_path, config):
    results = campaign(tmp_path, "detector=mock", "brakes=none", f"label={json.dumps(LABEL)}", file=CONFIG / config)
    with Store(tmp_path) as store:
        scene, trace = results.campaign.build(), Trace()
        simulate(scene, store.between(7, 8).scenario(0, scene), trace)
    files = exported(tmp_path, 7)
    schema("opendrive_17_core.xsd").validate(files[".xodr"])
    scenario, motions = played(files[".xosc"], np.array([frame.time for frame in trace.frames]))
    assert '"/><script>&' in scenario.header.description
    actors = np.stack([frame.actors for frame in trace.frames], axis=1)
    for (size, centre), actor in zip(motions.values(), actors, strict=True):
        assert size == pytest.approx(tuple(actor[0, [LENGTH, WIDTH]]))
        assert centre == pytest.approx(actor[:, [X, Y, YAW]], abs=1e-3)


@pytest.mark.parametrize("map", SHIPPED)
def test_an_intersection_case_moves_the_same_in_both_formats(tmp_path, map):
    import scenic

    case = ladder(map)[-1]
    save_case(case, tmp_path / "case.json")
    files, tracks = exported(tmp_path / "case.json", witness=True), sample_case(case, 0.1)
    assert files[".xodr"].read_bytes() == find_map(map).read_bytes()
    _, motions = played(files[".xosc"], tracks.passing.time)
    program = scenic.scenarioFromFile(files[".scenic"], mode2D=True, params={"render": False})
    scene, _ = program.generate(maxIterations=1)
    trajectory = program.getSimulator().simulate(scene, timestep=0.1).result.trajectory
    for index, track in enumerate([tracks.passing, *tracks.cars]):
        truth = np.column_stack([track.x, track.y, np.radians(track.heading)])[track.present]
        assert motions[track.vehicle.name][1][track.present] == pytest.approx(truth, abs=1e-3)
        in_scenic = np.array([tuple(positions[index])[:2] for positions in trajectory])
        assert in_scenic[track.present] == pytest.approx(truth[:, :2], abs=1e-3)
        assert np.all(in_scenic[~track.present, 0] > 5000)
        assert (
            program.egoObject is not None and scene.objects[index].position in program.workspace.network.drivableRegion
        )
    assert files[".xosc"].read_text().count("<DeleteEntityAction") == sum(
        not it.present.all() for it in [tracks.passing, *tracks.cars]
    )


def test_a_driven_ladder_exports_its_failures_with_a_free_ego(tmp_path):
    import scenic

    save_case(ladder("t_junction")[0], tmp_path / "1.json")
    (tmp_path / "drive.yaml").write_text(
        "scene: intersection\ncases: 1.json\ndriver: {name: witness, which: separating}"
    )
    campaign(tmp_path / "out", f"label={json.dumps(LABEL)}", file=tmp_path / "drive.yaml")
    files = {Path(line).suffix: Path(line) for line in closecall("export", tmp_path / "out").stdout.splitlines()}
    assert files[".xosc"].name == "run_000001.xosc"
    assert np.ptp(played(files[".xosc"], np.arange(9.0))[1]["ego"][1], axis=0).max() == 0
    program = scenic.scenarioFromFile(files[".scenic"], mode2D=True)
    assert program.egoObject.behavior is None
    assert program.params["description"].startswith(LABEL)
    assert played(exported(tmp_path / "out", 0)[".xosc"], np.arange(2.0))[1].keys() == {"ego"}
    with pytest.raises(BadInput, match="hashes differ"):
        exported(tmp_path / "1.json", map=find_map("y_junction"))
    (tmp_path / "1.json").unlink()
    with pytest.raises(BadInput, match="changed or gone"):
        exported(tmp_path / "out")


def test_nothing_is_overwritten_and_bad_requests_name_their_cause(tmp_path):
    campaign(tmp_path, "budget.runs=3")
    file = exported(tmp_path, 0)[".xosc"]
    assert exported(tmp_path, 0)[".xosc"] == file
    file.write_text("edited")
    for runs, message in ([0], "never overwritten"), ([3], "no run 3"), ([10**30], "no run"), ([], "no failure"):
        with pytest.raises(BadInput, match=message):
            exported(tmp_path, *runs)
    assert file.read_text() == "edited"
