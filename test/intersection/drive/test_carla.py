"""CARLA's autopilot through the relay. On the stand-in, a path follower plays the autopilot."""

import json

import numpy as np
import pytest
import yaml
from support.command import closecall, rows, summary
from support.intersection import SHIPPED_LADDER
from support.paths import CONFIG, DATA, needs_data

from closecall.campaign.file import load_campaign
from closecall.errors import BadInput, RunError
from closecall.intersection.case import load_case
from closecall.intersection.config import VehicleSettings
from closecall.intersection.drive.judge import Referee
from closecall.intersection.drive.observed import has_junction
from closecall.intersection.drive.view import Site
from closecall.intersection.drive.world import Crossroads
from closecall.intersection.motion import Body, Motion, sample_case
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import Network, find_map
from closecall.ros.messages import built
from closecall.scene.actors import EGO, LENGTH, VX, VY, WIDTH, YAW, X, Y
from closecall.scene.base import Frame

MAP = find_map("all_way_stop")
STAND_IN = """
import json, pathlib, sys
from closecall.standins.carla.bridge import serve
from closecall.standins.carla.server import Server
from closecall.standins.faults import Faults

track, ticks = json.loads(pathlib.Path("track.json").read_text()), {}

def autopilot(car, step):
    assert car.id not in ticks or car.throttle == 0.5, "a control has replaced the autopilot's"
    ticks[car.id], car.throttle = ticks.get(car.id, 0) + 1, 0.5
    x, y, yaw, car.speed = track[min(ticks[car.id], len(track) - 1)]
    car.x, car.y, car.yaw = x, -y, -yaw

server = Server(sys.argv[1], 0.05, Faults([], {}))
server.opendrive, server.autopilot = pathlib.Path(sys.argv[1]).read_text(), autopilot
serve(server)
"""


@needs_data
def test_the_autopilot_is_judged_on_what_it_did_in_carla(tmp_path):
    case = load_case(SHIPPED_LADDER / "step01.json")
    track = sample_case(case).separating
    states = np.column_stack([track.x, track.y, track.heading, Motion(case.separating).speed(track.time)])
    (tmp_path / "track.json").write_text(json.dumps(states.tolist()))
    (tmp_path / "stand_in.py").write_text(STAND_IN)
    simulator = {"name": "carla", "stand_in": True, "town": str(MAP), "restart_command": f"python stand_in.py {MAP}"}
    campaign = {"scene": "intersection", "cases": str(SHIPPED_LADDER / "step01.json"), "driver": "carla_autopilot"}
    (tmp_path / "campaign.yaml").write_text(yaml.safe_dump(campaign | {"simulator": simulator}))
    messages = built(DATA / "interfaces/carla_msgs", DATA / "interfaces/derived_object_msgs")
    told = closecall("run", tmp_path / "campaign.yaml", "--out", tmp_path / "out", env=messages)
    assert [(row["verdict"], row["left"]) for row in rows(tmp_path / "out")] == [("pass", "0"), ("fail", "1")]
    assert (summary(tmp_path / "out")["bags"], summary(tmp_path / "out")["retried"]) == (1, 0)
    assert "say nothing about CARLA" in told.stdout


def observed(case, driven, *, size=None, ticks=400):
    """The referee's values for `case` when the ego really drives the passing witness of `driven`."""
    world, referee, motion = Crossroads(driven), Referee(case, steers_itself=True), Motion(driven.passing)
    for tick in range(ticks):
        if size:
            world.frame.actors[:, [LENGTH, WIDTH]] = size
        world.frame.check()  # as the tick loop does
        referee.observe(world.frame, None)
        world.step((motion.speed((tick + 1) * 0.05) - motion.speed(tick * 0.05)) / 0.05)
    return referee.values()


def test_the_blueprints_sizes_count():
    case = load_case(SHIPPED_LADDER / "step01.json")
    assert observed(case, case, ticks=280)["margin"] > 0
    assert observed(case, case, ticks=280, size=(4.2, 9))["contact"] == 1


def test_an_ego_that_ends_up_standing_can_still_be_hit():
    case = load_case(SHIPPED_LADDER / "step02.json")
    (_, late), passing, _ = sample_case(case)
    crossing = np.hypot(passing.x[:, None] - late.x, passing.y[:, None] - late.y).min(axis=1).argmin()
    ten_seconds_in = [0.0, *[passing.distance[crossing] / 10] * 40, *[0.0] * 100]
    alone = case.model_copy(update={"cars": case.cars[1:]})
    assert observed(alone, alone.model_copy(update={"passing": ten_seconds_in}), ticks=700)["contact"] == 1


def test_backing_out_of_the_junction_is_not_getting_through():
    case = load_case(SHIPPED_LADDER / "step01.json").emptied()
    ego, referee, start = Body(case.frame.ego), Referee(case, steers_itself=True), Crossroads(case).frame.actors
    speeds = np.interp(np.arange(701) * 0.05, [0, 2, 3.5, 5.5, 6, 7, 9, 11, 12, 13], [0, 6, 6, 0, 0, 2, 0, -2, -2, 0])
    distances = speeds.cumsum() * 0.05
    assert distances[-1] < Site(case).ego.sweep.enter < distances.max()
    for tick, (speed, x, y, yaw) in enumerate(zip(speeds, *ego.pose(distances), strict=True)):
        actors = start.copy()
        actors[EGO, [X, Y, YAW, VX, VY]] = x, y, yaw, speed * np.cos(yaw), speed * np.sin(yaw)
        referee.observe(Frame(tick, tick * 0.05, actors), None)
    assert referee.values()["goal"] == 1


def test_a_state_that_is_no_number_is_an_error():
    case = load_case(SHIPPED_LADDER / "step01.json")
    with pytest.raises(RunError, match="not a number"):
        observed(case, case, size=(4.2, np.nan))


def test_turning_another_way_is_an_error_not_a_verdict():
    case = load_case(SHIPPED_LADDER / "step01.json").emptied()
    lane = case.frame.connector(case.frame.ego.route).approach
    ego = VehicleSettings(route=f"{lane} straight").place("ego", Junction(Network(MAP), None))
    straight_on = case.model_copy(update={"frame": case.frame.model_copy(update={"ego": ego})})
    with pytest.raises(RunError, match="left its route"):
        observed(case, straight_on, ticks=220)


def test_the_world_must_have_the_cases_junction_under_any_number():
    frame = load_case(SHIPPED_LADDER / "step01.json").frame
    assert has_junction(MAP.read_text().replace('"100"', '"396"'), frame)
    assert not has_junction(find_map("t_junction").read_text(), frame)


@pytest.mark.parametrize("override", ["driver=carla_autopilot", "simulator=carla"])
def test_carla_and_its_autopilot_go_together(override):
    with pytest.raises(BadInput, match="carla_autopilot drives on the simulator carla"):
        load_campaign(CONFIG / "intersection.yaml", [override])
