"""Radar and camera as object lists: range, field of view, occlusion, noise and dropouts."""

import math
from typing import NamedTuple

import numpy as np

from closecall.scene import noise
from closecall.scene.actors import COLUMNS, EGO, HEIGHT, ID, KIND, LENGTH, UNKNOWN, VX, VY, WIDTH, YAW, Actors, X, Y
from closecall.scene.boxes import entry_time
from closecall.scene.clock import whole_ticks
from closecall.sensors.settings import Camera, ObjectSensor

Pose = tuple[float, float, float]


class Model(NamedTuple):
    """A sensor's settings in the form that compiled code takes: radians and ticks."""

    classifies: bool  # a camera tells kinds and sizes; a radar measures the velocity along its line of sight
    stream: int
    x: float
    y: float
    yaw: float
    range: float
    half_view: float
    range_noise: float
    range_noise_share: float
    bearing_noise: float
    dropout: float
    period: int
    lag: int


def model_of(sensor: ObjectSensor) -> Model:
    is_camera = isinstance(sensor, Camera)
    return Model(
        classifies=is_camera,
        stream=noise.CAMERA if is_camera else noise.RADAR,
        x=float(sensor.x),
        y=float(sensor.y),
        yaw=math.radians(sensor.yaw),
        range=float(sensor.range),
        half_view=math.radians(sensor.field_of_view) / 2,
        range_noise=float(sensor.range_noise),
        range_noise_share=float(sensor.range_noise_share),
        bearing_noise=math.radians(sensor.bearing_noise),
        dropout=float(sensor.dropout),
        period=sensor.period,
        lag=whole_ticks(sensor.latency),
    )


def sense(actors: Actors, pose: Pose, model: Model, seed: int, tick: int) -> Actors:
    """What a sensor at `pose` in the map reports, in its own frame."""
    x, y, yaw = pose
    seen = np.zeros((len(actors) - 1, COLUMNS))
    count = 0
    for n in range(EGO + 1, len(actors)):
        dx, dy = actors[n, X] - x, actors[n, Y] - y
        distance = math.sqrt(dx * dx + dy * dy)
        if distance > model.range or distance == 0.0:
            continue
        bearing = (math.atan2(dy, dx) - yaw + math.pi) % (2.0 * math.pi) - math.pi
        draws = noise.key(seed, tick, n)
        if abs(bearing) > model.half_view or noise.uniform(draws, model.stream) < model.dropout:
            continue
        if is_hidden(actors, n, x, y):
            continue
        along, across = noise.normal_pair(draws, model.stream + 1)
        measured = distance + along * (model.range_noise + model.range_noise_share * distance)
        bearing += across * model.bearing_noise
        cos, sin = math.cos(bearing), math.sin(bearing)
        seen[count, ID], seen[count, X], seen[count, Y] = 0.0, measured * cos, measured * sin
        if model.classifies:
            seen[count, KIND], seen[count, YAW] = actors[n, KIND], actors[n, YAW] - yaw
            seen[count, LENGTH], seen[count, WIDTH] = actors[n, LENGTH], actors[n, WIDTH]
            seen[count, HEIGHT] = actors[n, HEIGHT]
            seen[count, VX] = seen[count, VY] = math.nan
        else:
            radial = (actors[n, VX] * dx + actors[n, VY] * dy) / distance
            seen[count, KIND], seen[count, VX], seen[count, VY] = UNKNOWN, radial * cos, radial * sin
        count += 1
    return seen[:count]


def is_hidden(actors: Actors, target: int, x: float, y: float) -> bool:
    """Whether an actor of more than half its height stands on the line from (x, y) to the target's centre."""
    for n in range(EGO + 1, len(actors)):
        if n == target or actors[n, HEIGHT] <= actors[target, HEIGHT] / 2:
            continue
        cos, sin = math.cos(actors[n, YAW]), math.sin(actors[n, YAW])
        from_x, from_y = x - actors[n, X], y - actors[n, Y]
        dx, dy = actors[target, X] - x, actors[target, Y] - y
        share = entry_time(
            cos * from_x + sin * from_y,
            cos * from_y - sin * from_x,
            cos * dx + sin * dy,
            cos * dy - sin * dx,
            actors[n, LENGTH] / 2,
            actors[n, WIDTH] / 2,
        )
        if share < 1.0:
            return True
    return False
