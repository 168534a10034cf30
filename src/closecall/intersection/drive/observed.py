"""A run on a simulator with physics of its own, where the ego steers itself and bodies have their own sizes."""

from pathlib import Path

import numpy as np

from closecall.errors import BadInput
from closecall.intersection.case import Case, Frame, area_of
from closecall.intersection.drive.view import HALF_LANE, Seen, Way
from closecall.intersection.motion import Body, Motion, Trip
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import Network
from closecall.scene.actors import EGO, ID, LENGTH, VX, VY, WIDTH, YAW, Actor, Actors, X, Y
from closecall.scene.clock import TICK

JITTER = 0.02  # m/s of a body at rest
SAME_AREA = 0.02  # of a junction's area that may differ between two releases of a map


def is_astray(way: Way, ego: Actor) -> bool:
    """Whether it has left its route before it is through the junction."""
    placed = way.place(Seen.of(ego))
    return placed.aside > HALF_LANE and placed.distance < way.sweep.exit


def observed_trips(case: Case, way: Way, start: Actors, states: list[Actor]) -> tuple[Trip, list[Trip]]:
    """The ego along the poses that it really took, and the cars on their motions, all in the sizes seen at `start`."""
    sizes = {int(actor[ID]): {"length": float(actor[LENGTH]), "width": float(actor[WIDTH])} for actor in start}
    ticks = np.array(states)
    speeds = np.hypot(ticks[:, VX], ticks[:, VY])
    motion = Motion(np.where(speeds < JITTER, 0, speeds), TICK)
    # The path goes on where the ego has not been. Else one that ends up standing would have left the scene, and one
    # that has backed out of the junction would be through it.
    still_to_drive = np.arange(way.place(Seen.of(states[-1])).distance, way.sweep.exit)
    ahead = np.vstack([ticks[-1, [X, Y, YAW]], np.column_stack(way.sweep.body.pose(still_to_drive))])
    x, y, yaw = np.vstack([ticks[:, [X, Y, YAW]], ahead]).T
    path = list(zip(x, y, np.degrees(np.unwrap(yaw)), strict=True))
    along = np.append(motion.distances, motion.distances[-1] + 1 + np.arange(len(ahead)))
    ego = Body(case.frame.ego.model_copy(update=sizes[EGO] | {"path": path}), along)
    cars = [Trip(Body(car.model_copy(update=sizes[id])), Motion(car.speeds)) for id, car in enumerate(case.cars, 1)]
    return Trip(ego, motion), cars


def has_junction(opendrive: str, frame: Frame) -> bool:
    """By its shape and place, since releases of one town number their junctions differently."""
    area = area_of(frame.connectors)
    network = Network(Path("the simulator's map"), opendrive.encode())
    for id in network.junctions:
        try:
            if Junction(network, id).area.symmetric_difference(area).area < SAME_AREA * area.area:
                return True
        except BadInput:
            continue
    return False
