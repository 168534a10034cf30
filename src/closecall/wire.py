"""Our messages, read into the scene's terms. It imports no ROS, so it serves bags as well as topics."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from closecall.scene.actors import COLUMNS, Actors
from closecall.scene.base import Detections, Frame, ObjectList, Scenario


def nanoseconds(stamp: Any) -> int:
    return stamp.sec * 1_000_000_000 + stamp.nanosec


def named_values(messages: Iterable[Any]) -> dict[str, float]:
    return {message.name: message.value for message in messages}


def actors_of(messages: Iterable[Any]) -> Actors:
    rows = [(it.id, it.kind, it.x, it.y, it.yaw, it.vx, it.vy, it.length, it.width, it.height) for it in messages]
    return np.array(rows, float) if rows else np.empty((0, COLUMNS))


def scenario_of(message: Any) -> Scenario:
    inputs = named_values(message.inputs)
    return Scenario(message.run, message.seed, inputs, message.case_json, message.perfect_perception)


def frame_of(truth: Any) -> Frame:
    samples = [(sample.time, actors_of(sample.actors)) for sample in truth.samples]
    return Frame(truth.tick, truth.time, actors_of(truth.actors), truth.commanded_acceleration, samples, truth.last)


def detections_of(message: Any) -> Detections:
    return Detections(actors_of(message.objects), message.time_to_collision)


def object_list_of(message: Any) -> ObjectList:
    return ObjectList(actors_of(message.objects), message.age, (message.sensor_x, message.sensor_y, message.sensor_yaw))
