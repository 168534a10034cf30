"""Reads the pedestrians out of each supported message type, and puts them in the map frame.

An object of unknown class may be a pedestrian, so it counts as one. Many stacks classify nothing.
"""

import math
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from closecall.errors import Unavailable
from closecall.scene.actors import ID, VX, VY, Actor, Actors, mounted, out_of_frame
from closecall.scene.stack import ExternalDetector
from closecall.sensors.follower import pedestrians_at
from closecall.sensors.settings import Sensors

DERIVED_CLASSES = (0, 1, 2, 3, 4)  # unknown, in three sizes too, and pedestrian
AUTOWARE_LABELS = (0, 7, 9)  # unknown, pedestrian and hazard
UNKNOWN_LABELS = ("", "unknown")  # in vision_msgs, where each stack has its own class ids


class Report(NamedTuple):
    """One pedestrian, as the message gives it."""

    pose: Any
    twist: Any = None
    name: bytes = b""  # empty if the stack does not track


class Adapter:
    def __init__(self, settings: ExternalDetector, sensors: Sensors) -> None:
        self._settings, self._sensors = settings, sensors
        self._labels = {*UNKNOWN_LABELS, *(label.lower() for label in settings.labels)}
        self._type = settings.type.rpartition("/")[2]
        self._velocity = settings.velocity or ("object" if settings.type.startswith("autoware") else "track")
        mounts = {it.frame: (it.x, it.y, math.radians(it.yaw)) for it in (sensors.lidar, sensors.radar, sensors.camera)}
        self._mounts = {
            sensors.base_frame: (sensors.base_x, 0.0, 0.0),
            **mounts,
            sensors.camera.optical_frame: mounts[sensors.camera.frame],
        }

    def pedestrians(self, message: Any, ego: Actor) -> Actors:
        """`ego` is the car at the message's stamp. Velocities are NaN, and ids 0, where the message has none."""
        if self._type == "Detection2DArray":
            frame = self._sensors.camera.frame
            named = [(state, it.id.encode()) for it in self._labelled(message) if (state := self._on_ground(it.bbox))]
        else:
            frame = message.header.frame_id.lstrip("/")
            named = [(self._state(report, frame), report.name) for report in self._reports(message)]
        objects = pedestrians_at([state for state, _ in named])
        objects[:, ID] = [zlib.crc32(name) + 1 if name else 0 for _, name in named]
        if len(set(objects[:, ID])) < len(objects):  # ids that repeat were never filled in
            objects[:, ID] = 0
        if len(objects) and frame != self._sensors.map_frame:
            if frame not in self._mounts:
                known = ", ".join([self._sensors.map_frame, *self._mounts])
                raise Unavailable(
                    f"{self._settings.topic} is in the frame '{frame}', not one of {known}: "
                    "name your frames under `sensors`, or have the stack use these"
                )
            objects = out_of_frame(objects, *mounted(ego, *self._mounts[frame]))
        if self._velocity == "relative":
            objects[:, [VX, VY]] += ego[[VX, VY]]
        return objects

    def _state(self, report: Report, frame: str) -> tuple[float, float, float, float]:
        """Position and velocity, with x forward and y left."""
        is_optical = frame == self._sensors.camera.optical_frame
        planar: Callable[[Any], tuple[float, float]] = (lambda v: (v.z, -v.x)) if is_optical else lambda v: (v.x, v.y)
        if report.twist is None or self._velocity == "track":
            return *planar(report.pose.position), math.nan, math.nan
        if self._velocity != "object":
            return *planar(report.pose.position), *planar(report.twist.linear)
        return *planar(report.pose.position), *planar(_rotated(report.twist.linear, report.pose.orientation))

    def _reports(self, message: Any) -> Iterator[Report]:
        match self._type:
            case "PoseArray":
                yield from map(Report, message.poses)
            case "Detection3DArray":
                yield from (Report(it.bbox.center, name=it.id.encode()) for it in self._labelled(message))
            case "ObjectArray":
                for it in message.objects:
                    if not it.object_classified or it.classification in DERIVED_CLASSES:
                        tracked = it.detection_level == it.OBJECT_TRACKED
                        yield Report(it.pose, it.twist, str(it.id).encode() if tracked else b"")
            case _:
                yield from map(self._autoware, filter(self._is_autoware_pedestrian, message.objects))

    def _is_autoware_pedestrian(self, it: Any) -> bool:
        best = max(it.classification, key=lambda entry: entry.probability, default=None)
        return best is None or (best.label in AUTOWARE_LABELS and best.probability >= self._settings.min_score)

    def _autoware(self, it: Any) -> Report:
        motion = it.kinematics
        if self._type == "DetectedObjects":
            return Report(
                motion.pose_with_covariance.pose, motion.twist_with_covariance.twist if motion.has_twist else None
            )
        name = bytes(it.object_id.uuid)
        if self._type == "TrackedObjects":
            return Report(motion.pose_with_covariance.pose, motion.twist_with_covariance.twist, name)
        return Report(motion.initial_pose_with_covariance.pose, motion.initial_twist_with_covariance.twist, name)

    def _labelled(self, message: Any) -> Iterator[Any]:
        """The vision_msgs detections whose likeliest class is a pedestrian, or that have none."""
        for detection in message.detections:
            best = max((result.hypothesis for result in detection.results), key=lambda it: it.score, default=None)
            if best is None or (best.class_id.lower() in self._labels and best.score >= self._settings.min_score):
                yield detection

    def _on_ground(self, box: Any) -> tuple[float, float, float, float] | None:
        """Where the ray through a box's bottom centre meets the ground, from a level pinhole camera."""
        camera = self._sensors.camera
        focal = camera.image_width / 2 / math.tan(math.radians(camera.field_of_view) / 2)
        down = box.center.position.y + box.size_y / 2 - camera.image_height / 2
        if down <= 0:
            return None
        ahead = camera.z * focal / down
        return ahead, (camera.image_width / 2 - box.center.position.x) * ahead / focal, math.nan, math.nan


class _Vector(NamedTuple):
    x: float
    y: float
    z: float


def _rotated(v: Any, q: Any) -> _Vector:
    tx, ty, tz = 2 * (q.y * v.z - q.z * v.y), 2 * (q.z * v.x - q.x * v.z), 2 * (q.x * v.y - q.y * v.x)
    return _Vector(
        v.x + q.w * tx + q.y * tz - q.z * ty, v.y + q.w * ty + q.z * tx - q.x * tz, v.z + q.w * tz + q.x * ty - q.y * tx
    )
