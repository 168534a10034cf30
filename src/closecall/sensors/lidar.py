"""A ray-cast lidar over flat ground and the actors' boxes."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from closecall.scene import noise
from closecall.scene.actors import EGO, HEIGHT, LENGTH, WIDTH, YAW, Actor, Actors, X, Y, mounted
from closecall.sensors.settings import Lidar


class Scan(NamedTuple):
    points: NDArray[np.float32]  # (n, 3) in the lidar's frame
    channels: NDArray[np.intp]
    on_actor: NDArray[np.bool_]


class _Rays(NamedTuple):
    azimuths: NDArray[np.float64]
    directions: NDArray[np.float64]  # (azimuths, channels, 3), unit length
    to_ground: NDArray[np.float64]  # (azimuths, channels); infinite above the horizon


@cache
def _rays(lidar: Lidar) -> _Rays:
    count = max(1, round(lidar.field_of_view / lidar.resolution))
    azimuths = np.radians((np.arange(count) - count // 2) * lidar.resolution)
    around, up = np.meshgrid(azimuths, np.radians(np.linspace(lidar.lowest, lidar.highest, lidar.channels)))
    directions = np.stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)]).T.copy()
    falls = -directions[..., 2]
    return _Rays(azimuths, directions, np.divide(lidar.z, falls, out=np.full(falls.shape, np.inf), where=falls > 0))


def scan(actors: Actors, lidar: Lidar, seed: int, tick: int) -> Scan:
    """One instantaneous sweep. The car does not see itself."""
    rays = _rays(lidar)
    pose = mounted(actors[EGO], lidar.x, lidar.y, math.radians(lidar.yaw))
    ranges = rays.to_ground.copy()
    for actor in actors[EGO + 1 :]:
        columns, distances = _cast(rays, pose, lidar.z, actor)
        ranges[columns] = np.minimum(ranges[columns], distances)
    hits = np.flatnonzero(ranges <= lidar.range)
    true = ranges.take(hits)
    draws = np.random.default_rng(noise.mix(noise.key(seed, tick, EGO), noise.LIDAR))
    measured = true + lidar.range_noise * draws.standard_normal(len(hits), np.float32)
    points = rays.directions.reshape(-1, 3).take(hits, axis=0) * measured[:, None]
    return Scan(points.astype(np.float32), hits % lidar.channels, true < rays.to_ground.take(hits))


def _cast(
    rays: _Rays, pose: tuple[float, float, float], height: float, actor: Actor
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The azimuths that may meet the actor's box, and each of their rays' distance to it."""
    dx, dy = actor[X] - pose[0], actor[Y] - pose[1]
    radius, distance = math.hypot(actor[LENGTH], actor[WIDTH]) / 2, math.hypot(dx, dy)
    least_cosine = math.sqrt(1 - (radius / distance) ** 2) if distance > radius else -1.0
    columns = np.flatnonzero(np.cos(rays.azimuths + pose[2] - math.atan2(dy, dx)) >= least_cosine)
    directions = rays.directions[columns] @ turn(pose[2] - actor[YAW])
    origin = np.array([-dx, -dy, height - actor[HEIGHT] / 2]) @ turn(-actor[YAW])
    half = actor[[LENGTH, WIDTH, HEIGHT]] / 2
    with np.errstate(divide="ignore", invalid="ignore"):
        first, second = (-half - origin) / directions, (half - origin) / directions
    enter, leave = np.fmin(first, second).max(axis=-1), np.fmax(first, second).min(axis=-1)
    return columns, np.where((enter > 0) & (enter <= leave), enter, np.inf)


def turn(yaw: float) -> NDArray[np.float64]:
    """Turns row vectors about z."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
