"""Exports move in esmini as they do in closecall, and their routes leave a player nothing to guess."""

from datetime import datetime
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from support.esmini import needs_esmini, play
from support.intersection import SHIPPED, TOWNS, junction, ladder, needs_towns
from support.paths import CONFIG
from support.results import campaign

from closecall.campaign.store import Store
from closecall.export.formats import files_of
from closecall.export.jobs import export
from closecall.export.staging import stage_case
from closecall.intersection.case import save_case
from closecall.intersection.config import VehicleSettings, empty_case
from closecall.intersection.motion import sample_case
from closecall.scene.actors import YAW, X, Y
from closecall.scene.base import Trace
from closecall.scene.stepping import simulate

SPEED = 8  # m/s
# By default esmini merges vertices that are within 0.1 m of each other. These are the options, and the error in metres.
FILTERS = [((), 0.11), (("--traj_filter", "0"), 0.03)]
# On the routes of Town07, the ego starts or ends inside a neighbouring junction.
TOWN_ROUTES = [("879", "41:-1 to 42:-1"), ("907", "43:1 to 42:1"), ("358", "40:-1 to 41:-1")]


def free_ego(site, route, folder):
    """Exports a junction whose ego keeps its speed and is left to its route. Gives the file and the ego's path."""
    case = empty_case(site, "all_way_stop", VehicleSettings(route=route), 10)
    staging = stage_case(case.model_copy(update=dict.fromkeys(("passing", "separating"), [SPEED] * 41)), route, None)
    for name, content in files_of("case", staging, datetime(2020, 1, 1), witness=False).items():
        (folder / name).write_bytes(content)
    return folder / "case.xosc", np.array(case.frame.ego.path)[:, :2]


def waypoints(file):
    places = ElementTree.parse(file).findall(".//Waypoint//WorldPosition")
    return [shapely.Point(float(each.get("x")), float(each.get("y"))) for each in places]


def assert_takes_its_route(site, route, folder):
    file, path = free_ego(site, route, folder)
    line, ego = shapely.LineString(path), play(file, folder)["ego"]
    assert ego[0, 1:3] == pytest.approx(path[0], abs=0.01), route
    # esmini keeps the rear axle on the lane's centre line, and closecall the centre of the box.
    on_the_way = shapely.points(ego[ego[:, 0] * SPEED < line.length - 2, 1:3])
    assert shapely.distance(line, on_the_way).max() < 0.4, route
    assert line.project(on_the_way[-1]) > line.length - 4, route


def assert_same_motion(played, truth, tolerance):
    """Both are rows of x, y and the heading, for the same times."""
    assert np.hypot(*(played - truth)[:, :2].T).max() < tolerance
    assert np.abs(np.exp(1j * played[:, 2]) - np.exp(1j * truth[:, 2])).max() < 0.03


@pytest.mark.parametrize("map", SHIPPED)
def test_a_route_has_a_waypoint_at_each_end_and_none_in_the_junction(tmp_path, map):
    site = junction(map)
    for route in site.chains:
        file, path = free_ego(site, route, tmp_path)
        first, last = waypoints(file)
        assert first.distance(shapely.Point(path[0])) == pytest.approx(0.3 * 4.18, abs=0.01)  # at the rear axle
        assert last.distance(shapely.Point(path[-1])) < 0.01
        assert min(site.area.distance(first), site.area.distance(last)) > 20


@needs_towns
def test_no_position_that_a_player_must_snap_lies_in_a_neighbouring_junction(tmp_path):
    town = TOWNS / "Town07.xodr"
    neighbours = shapely.union_all([junction(town, id).area for id in ("358", "515", "605", "879", "907")])
    starts = []
    for id, route in TOWN_ROUTES:
        file, path = free_ego(junction(town, id), route, tmp_path)
        assert neighbours.intersects(shapely.MultiPoint(path[[0, -1]]))
        assert [neighbours.intersects(each) for each in waypoints(file)] == [False, False]
        starts += [each.get("roadId") for each in ElementTree.parse(file).findall(".//TeleportAction//LanePosition")]
    assert starts[:2] == ["392", "622"]


@needs_esmini
@pytest.mark.parametrize("map", SHIPPED)
def test_in_esmini_a_free_ego_takes_each_route(tmp_path, map):
    for route in junction(map).chains:
        assert_takes_its_route(junction(map), route, tmp_path)


@needs_esmini
@needs_towns
@pytest.mark.parametrize(("id", "route"), TOWN_ROUTES)
def test_in_esmini_a_free_ego_takes_its_route_through_neighbouring_junctions(tmp_path, id, route):
    assert_takes_its_route(junction(TOWNS / "Town07.xodr", id), route, tmp_path)


@needs_esmini
@pytest.mark.parametrize("map", SHIPPED)
def test_in_esmini_the_witness_and_the_other_cars_move_and_leave_as_in_the_case(tmp_path, map):
    case = ladder(map)[-1]
    save_case(case, tmp_path / "case.json")
    export(tmp_path / "case.json", [], tmp_path, map=None, witness=True)
    tracks = sample_case(case)
    for options, tolerance in FILTERS:
        played = play(tmp_path / "case.xosc", tmp_path, *options)
        for track in (tracks.passing, *tracks.cars):
            truth = np.column_stack([track.x, track.y, np.radians(track.heading)])[track.present]
            assert len(played[track.vehicle.name]) - len(truth) in (0, 1)  # it may take one step to stop or delete
            assert_same_motion(played[track.vehicle.name][: len(truth), 1:], truth, tolerance)


@needs_esmini
@pytest.mark.parametrize("config", ["pedestrian", "ncap/cpfa", "ncap/cpnco", "ncap/cpla"])
def test_in_esmini_a_pedestrian_case_moves_as_it_ran(tmp_path, config):
    results = campaign(tmp_path, "detector=mock", "brakes=none", file=CONFIG / f"{config}.yaml")
    with Store(tmp_path) as store:
        scene, trace = results.campaign.build(), Trace()
        simulate(scene, store.between(7, 8).scenario(0, scene), trace)
    actors = np.stack([frame.actors for frame in trace.frames], axis=1)[:, :, [X, Y, YAW]]
    _, file = export(tmp_path, [7], None, map=None, witness=False)
    for options, tolerance in FILTERS:
        for played, truth in zip(play(file, tmp_path, *options).values(), actors, strict=True):
            assert_same_motion(played[: len(truth), 1:], truth, tolerance)
