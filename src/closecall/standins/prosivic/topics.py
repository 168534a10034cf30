"""The observers, the radar and the camera on DDS. examples/prosivic/stand_in.idl has the same types."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cyclonedds.idl import IdlStruct, types
from cyclonedds.pub import DataWriter
from cyclonedds.qos import Policy, Qos
from cyclonedds.topic import Topic

from closecall.standins.faults import Faults
from closecall.standins.physics import picture
from closecall.standins.prosivic.scene import STEP, Mover, Scene

OBSERVERS_EVERY, RADAR_EVERY = 8, 20  # steps
FAULT_AT = 120  # steps
RADAR_AHEAD, CAMERA_AHEAD, CAMERA_HEIGHT = 3.1, 1.8, 1.3  # m from the rear axle
RADAR_RANGE, RADAR_VIEW, CAMERA_VIEW = 80, 90, 60  # m, degrees
WIDTH, HEIGHT = 500, 375


@dataclass
class Vector(IdlStruct, typename="standin::Vector"):
    x: types.float64
    y: types.float64
    z: types.float64


@dataclass
class Observation(IdlStruct, typename="standin::Observation"):
    timestamp: types.uint64  # µs
    position: Vector
    angle: Vector  # rad
    speed: types.float64


@dataclass
class Target(IdlStruct, typename="standin::Target"):
    id: types.int32
    distance: types.float32
    angle: types.float32  # degrees
    longitudinal_speed: types.float32


if TYPE_CHECKING:
    Targets = list[Target]
    Pixels = bytes
else:
    Targets, Pixels = types.sequence[Target, 16], types.sequence[types.uint8]


@dataclass
class RadarReport(IdlStruct, typename="standin::RadarReport"):
    timestamp: types.uint64
    targets: Targets


@dataclass
class CameraFrame(IdlStruct, typename="standin::CameraFrame"):
    timestamp: types.uint64
    width: types.uint32
    height: types.uint32
    pixels: Pixels


class Topics:
    def __init__(self, participant: Any, faults: Faults) -> None:
        def writer(name: str, kind: Any) -> Any:
            qos = Qos(Policy.Reliability.Reliable(max_blocking_time=10**9), Policy.History.KeepLast(16))
            return DataWriter(participant, Topic(participant, name, kind), qos)

        self._car, self._pedestrian = writer("ego_car_obs/car_obs", Observation), writer("ped_obs", Observation)
        self._radar, self._camera = writer("radar/radar", RadarReport), writer("dashcam/cam", CameraFrame)
        self._faults = faults
        self._repeats: list[tuple[Any, Observation]] = []

    def begin(self) -> None:
        """Timestamp 0 means that nothing has been observed yet."""
        self._repeats = []
        for writer in self._car, self._pedestrian:
            writer.write(_observed(0, Mover(0, 0, 0)))

    def publish(self, scene: Scene) -> None:
        now = round(scene.steps * STEP * 1e6)
        if scene.steps % OBSERVERS_EVERY == 0:
            self._observe(scene, now)
            if self._camera.get_publication_matched_status().current_count:
                ahead, left = scene.sees_pedestrian(CAMERA_AHEAD)
                pixels = picture(WIDTH, HEIGHT, CAMERA_VIEW, CAMERA_HEIGHT, [(ahead, -left, 0.4, 1.8)])
                self._camera.write(CameraFrame(now, WIDTH, HEIGHT, pixels.tobytes()))
        if scene.steps % RADAR_EVERY == 0:
            ahead, left = scene.sees_pedestrian(RADAR_AHEAD)
            closing = scene.pedestrian.speed * math.cos(math.radians(scene.pedestrian.angle - scene.car.angle))
            target = Target(
                1, math.hypot(ahead, left), math.degrees(math.atan2(left, ahead)), closing - scene.car.speed
            )
            is_seen = target.distance <= RADAR_RANGE and abs(target.angle) <= RADAR_VIEW / 2
            self._radar.write(RadarReport(now, [target] * is_seen))

    def _observe(self, scene: Scene, now: int) -> None:
        walker = _observed(now, scene.pedestrian)
        samples = [(self._car, _observed(now, scene.car)), (self._pedestrian, walker)]
        if scene.steps == FAULT_AT:
            if "lose-sample" in self._faults:
                samples.pop()
            if "alter-sample" in self._faults:
                samples.append((self._pedestrian, replace(walker, position=Vector(0, 0, 0))))
        for writer, sample in [*samples, *self._repeats]:
            writer.write(sample)
        self._repeats = samples if "repeat-sample" in self._faults else []


def _observed(now: int, mover: Mover) -> Observation:
    return Observation(now, Vector(mover.x, mover.y, 0), Vector(0, 0, math.radians(mover.angle)), mover.speed)
