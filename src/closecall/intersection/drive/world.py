"""A case on the built-in simulator. The ego keeps to its path, and does exactly as it is told."""

import math

import numpy as np

from closecall.errors import RunError
from closecall.intersection.case import Case, Vehicle
from closecall.intersection.motion import Body, Track, sample_case
from closecall.scene.actors import CAR, Actor, Actors
from closecall.scene.base import Frame
from closecall.scene.clock import TICK

HEIGHT = 1.5  # m


class Traffic:
    """The other cars at each tick. A car's id is its place in the case, from 1."""

    def __init__(self, case: Case) -> None:
        self._tracks = sample_case(case, TICK).cars

    def at(self, tick: int) -> list[Actor]:
        return [_car(id, track, tick) for id, track in enumerate(self._tracks, start=1) if track.present[tick]]


class Crossroads:
    def __init__(self, case: Case) -> None:
        self._ego, self._traffic = Body(case.frame.ego), Traffic(case)
        self._distance = self._speed = 0.0
        self.frame = Frame(0, 0.0, self._actors(0))

    def step(self, acceleration: float) -> Frame:
        if not math.isfinite(acceleration):
            raise RunError(f"the driver asked for an acceleration of {acceleration}")
        tick, speed = self.frame.tick + 1, max(self._speed + acceleration * TICK, 0.0)
        self._distance += (self._speed + speed) / 2 * TICK
        self._speed = speed
        self.frame = Frame(tick, tick * TICK, self._actors(tick), acceleration)
        return self.frame

    def _actors(self, tick: int) -> Actors:
        ego = _actor(0, self._ego.vehicle, *self._ego.pose(self._distance), self._speed)
        return np.array([ego, *self._traffic.at(tick)])


def _car(id: int, track: Track, tick: int) -> Actor:
    return _actor(id, track.vehicle, track.x[tick], track.y[tick], math.radians(track.heading[tick]), track.speed[tick])


def _actor(id: int, vehicle: Vehicle, x: float, y: float, yaw: float, speed: float) -> Actor:
    velocity = speed * math.cos(yaw), speed * math.sin(yaw)
    return np.array([id, CAR, x, y, math.remainder(yaw, math.tau), *velocity, vehicle.length, vehicle.width, HEIGHT])
