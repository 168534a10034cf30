"""A user's Python class as the detector. It works in the car's frame: origin below its centre, x forward, y left."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from closecall.arrays import Floats
from closecall.pedestrian.contact import time_to_collision
from closecall.pedestrian.settings import PythonDetector
from closecall.plugins import load_class
from closecall.scene.actors import EGO, KIND, PEDESTRIAN, VX, VY, YAW, Actor, X, Y, out_of_frame
from closecall.scene.base import Detections, Frame, ObjectList, Readings
from closecall.sensors.follower import Follower, pedestrians_at
from closecall.sensors.lidar import turn
from closecall.sensors.settings import Sensors


class Sighting(NamedTuple):
    """Where a sensor saw something `age` seconds ago, from where the car is now."""

    x: float
    y: float
    is_pedestrian: bool  # only the camera can tell
    age: float


@dataclass(frozen=True)
class Observation:
    """One tick's input. A sensor that is not due, or not listed under `sensors`, gives None."""

    time: float
    speed: float
    radar: list[Sighting] | None
    camera: list[Sighting] | None
    lidar: Floats | None  # (n, 3); the ground is at z = 0


class Instances:
    """Hands out an instance with no past: a new one, or the same one after its own `reset`."""

    def __init__(self, settings: PythonDetector) -> None:
        self._class, self._options = load_class(settings.class_), settings.options
        self._instance: Any = None

    def fresh(self) -> Any:
        if hasattr(self._instance, "reset"):
            self._instance.reset()
        else:
            self._instance = self._class(**self._options)
        return self._instance


class PluggedDetector:
    def __init__(self, instance: Any, latency: float, sensors: Sensors) -> None:
        self._instance, self._lidar, self._follower = instance, sensors.lidar, Follower(latency)

    def detect(self, frame: Frame, readings: Readings) -> Detections:
        ego = frame.actors[EGO]
        radar, camera = _sightings(readings.radar, ego), _sightings(readings.camera, ego)
        cloud = None if readings.lidar is None else self._in_car_frame(readings.lidar)
        if (radar, camera) != (None, None) or cloud is not None:
            found = self._instance.detect(Observation(frame.time, math.hypot(ego[VX], ego[VY]), radar, camera, cloud))
            self._follower.add(frame.tick, frame.time, out_of_frame(_as_objects(found), ego[X], ego[Y], ego[YAW]))
        objects = self._follower.objects(frame.tick, frame.time)
        return Detections(objects, time_to_collision(ego, objects))

    def _in_car_frame(self, points: Floats) -> Floats:
        lidar = self._lidar
        return points @ turn(math.radians(lidar.yaw)) + np.array([lidar.x, lidar.y, lidar.z])


def _sightings(report: ObjectList | None, ego: Actor) -> list[Sighting] | None:
    if report is None:
        return None
    x, y, yaw = report.pose
    seen = out_of_frame(out_of_frame(report.objects, x - ego[X], y - ego[Y], yaw), 0.0, 0.0, -ego[YAW])
    return [Sighting(row[X], row[Y], row[KIND] == PEDESTRIAN, report.age) for row in seen.tolist()]


def _as_objects(found: Any) -> Floats:
    if found is None:
        raise TypeError("detect() returned None; return an empty list for no pedestrians")
    rows = [item[:2] if isinstance(item, Sighting) else tuple(item) for item in found]
    if any(len(row) not in (2, 4) for row in rows):
        raise TypeError("detect() must return (x, y) or (x, y, vx, vy) for each pedestrian")
    return pedestrians_at([(*row, math.nan, math.nan)[:4] for row in rows])
