"""Pro-SiVIC's radar and camera samples, in the forms that CARLA's relay gives them too."""

from typing import Any

import numpy as np
from sensor_msgs.msg import PointCloud2

from closecall.errors import RunError
from closecall.nodes import standard
from closecall.ros import encode
from closecall.simulators.prosivic.fields import field
from closecall.simulators.prosivic.settings import CameraSource, RadarSource

CHANNELS = {"mono8": 1, "rgb8": 3, "bgr8": 3, "rgba8": 4, "bgra8": 4}
RADAR_LAYOUT = np.dtype([(name, "<f4") for name in ("x", "y", "z", "Range", "Velocity")])


def radar_cloud(sample: Any, source: RadarSource, now: int, frame: str) -> PointCloud2:
    paths = source.distance, source.angle, source.speed
    targets = np.reshape([[field(it, path) for path in paths] for it in field(sample, source.targets)], (-1, 3))
    distance, angle, speed = targets[targets[:, 0] > 0].T  # an array of fixed size has empty places
    points = np.zeros(len(distance), RADAR_LAYOUT)
    points["x"], points["y"] = distance * np.cos(np.radians(angle)), distance * np.sin(np.radians(angle))
    points["Range"], points["Velocity"] = distance, speed
    return standard.cloud_of(points, encode.stamp(now), frame)


def pixels(sample: Any, source: CameraSource) -> Any:
    """(height, width, channels) of bytes."""
    shape = field(sample, source.height), field(sample, source.width), CHANNELS[source.encoding]
    data = np.frombuffer(bytes(field(sample, source.pixels)), np.uint8)
    if len(data) != np.prod(shape):
        raise RunError(
            f"Pro-SiVIC's image of {shape[1]} by {shape[0]} has {len(data)} bytes: it is not {source.encoding}"
        )
    return data.reshape(shape)
