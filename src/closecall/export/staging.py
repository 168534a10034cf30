"""A case as bodies on timed paths, which is all that the formats need to know of a scene."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.export.route import Route, route_from
from closecall.intersection.case import Case
from closecall.intersection.drive.world import HEIGHT as CAR_HEIGHT
from closecall.intersection.motion import Track, sample_case
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import Network, find_map
from closecall.scene.actors import EGO, HEIGHT, ID, KIND, LENGTH, PEDESTRIAN, VX, VY, WIDTH, YAW, X, Y
from closecall.scene.base import Frame, Scenario, Scene
from closecall.scene.clock import TICK, whole_ticks
from closecall.scene.stepping import run_ticks

AXLE = 0.3  # of a car's length, from its centre to either axle
AFTERWARDS = 10.0  # s beyond the end of a run without brakes, since a car that brakes is later


class Mover(NamedTuple):
    name: str
    is_pedestrian: bool
    length: float
    width: float
    height: float
    speed: float  # at the start
    path: Floats  # rows of time, the centre's x and y, and the heading in radians
    leaves: bool  # the scene, at the end of its path


@dataclass(frozen=True)
class Staging:
    description: str
    ego: Mover  # on a path that passes a junction; elsewhere, without braking
    others: list[Mover]
    duration: float
    map: Path | None = None  # by default a straight road along the ego's way
    route: Route | None = None  # the ego's, on a map


def at_origin(mover: Mover) -> Floats:
    """The path of OpenSCENARIO's reference point, which for a car is its rear axle."""
    time, x, y, heading = mover.path.T
    back = 0 if mover.is_pedestrian else AXLE * mover.length
    return np.column_stack([time, x - back * np.cos(heading), y - back * np.sin(heading), heading])


def stage_run(scene: Scene, scenario: Scenario, description: str) -> Staging:
    world, is_last = scene.start(scenario), scene.ending(scenario)
    frames: list[Frame] = []

    def drive_on(frame: Frame) -> float:
        frames.append(frame)
        return 0.0

    # With no stack to stop the car, a run may not come to its own end.
    run_ticks(scene, world.frame, lambda frame: is_last(frame) or frame.time >= scene.horizon, drive_on, world.step)
    frames += [world.step(0.0) for _ in range(whole_ticks(AFTERWARDS))]
    times = np.concatenate([np.full(len(frame.actors), frame.time) for frame in frames])
    actors, movers = np.vstack([frame.actors for frame in frames]), []
    if not set(actors[:, ID]) <= set(frames[0].actors[:, ID]):
        raise BadInput("an actor of this scene appears after the start, which cannot be exported")
    for row, first in enumerate(frames[0].actors):
        own, walks = actors[:, ID] == first[ID], first[KIND] == PEDESTRIAN
        path = np.column_stack([times[own], actors[own, X], actors[own, Y], np.unwrap(actors[own, YAW])])
        name = "ego" if row == EGO else f"{'pedestrian' if walks else 'car'}{row}"
        size, speed = (first[LENGTH], first[WIDTH], first[HEIGHT]), np.hypot(first[VX], first[VY])
        movers.append(Mover(name, walks, *size, speed, _thinned(path), leaves=path[-1, 0] < times[-1]))
    return Staging(description, movers[0], movers[1:], frames[-1].time)


def stage_case(case: Case, description: str, map: Path | None) -> Staging:
    try:
        file = find_map(map or case.frame.map.file)
    except BadInput as error:
        raise BadInput(f"{error}, with --map") from None
    network = Network(file)
    if network.sha256 != case.frame.map.sha256:
        raise BadInput(f"{file} is not the map that the case was made on: the hashes differ")
    junction, ego, tracks = Junction(network, case.frame.junction), case.frame.ego, sample_case(case, TICK)
    mover, others = _mover(tracks.passing), [_mover(car) for car in tracks.cars]
    start = complex(*at_origin(mover)[0, 1:3])
    route = route_from(junction, junction.route(ego.route), start, ego.spawn + AXLE * ego.length)
    return Staging(description, mover, others, case.frame.horizon, file, route)


def _mover(track: Track) -> Mover:
    path = np.column_stack([track.time, track.x, track.y, np.radians(track.heading)])[track.present]
    vehicle, leaves = track.vehicle, not track.present.all()
    return Mover(vehicle.name, False, vehicle.length, vehicle.width, CAR_HEIGHT, track.speed[0], _thinned(path), leaves)


def _thinned(path: Floats) -> Floats:
    """Without the samples that lie evenly between their neighbours."""
    needed = np.ones(len(path), bool)
    needed[1:-1] = np.abs(np.diff(path, 2, axis=0)).max(axis=1) > 1e-9
    return path[needed]
