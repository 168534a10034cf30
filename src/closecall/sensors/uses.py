"""Which keys under `sensors` shape each topic, and which matter to a detector of ours."""

from collections.abc import Iterator, Set

from closecall.scene.unused import Unused, unused
from closecall.sensors.settings import Camera, Lidar, ObjectSensor, Radar, Sensors

TRUTH, DETECTIONS = "ground_truth", "detections"
RADAR, CAMERA, LIDAR = "sensors/radar/objects", "sensors/camera/objects", "sensors/lidar/points"
TF, TF_STATIC, ODOMETRY, MARKERS = "/tf", "/tf_static", "odometry", "markers"
SENSOR_TOPICS = {"radar": RADAR, "camera": CAMERA, "lidar": LIDAR}


def keys_of(sensor: str, *names: str) -> frozenset[str]:
    return frozenset(f"{sensor}.{name}" for name in names)


_MODELS: dict[str, type[Radar | Camera | Lidar]] = {"radar": Radar, "camera": Camera, "lidar": Lidar}
_BASE = frozenset(("map_frame", "base_frame", "base_x"))
_KEYS = [
    *(f"{sensor}.{name}" for sensor, model in _MODELS.items() for name in model.model_fields),
    *(name for name in Sensors.model_fields if name not in _MODELS),
]

# What each sensor measures depends on these. The models of the radar and the camera work in the plane.
MEASURING = {
    "radar": keys_of("radar", *ObjectSensor.model_fields.keys() - {"frame", "z"}),
    "camera": keys_of("camera", *ObjectSensor.model_fields.keys() - {"frame", "z"}),
    "lidar": keys_of("lidar", *Lidar.model_fields.keys() - {"frame", "layout"}),
}
# These place an object that a stack reports in one of our frames.
FRAMES = _BASE.union(*(keys_of(sensor, "frame", "x", "y", "yaw") for sensor in _MODELS))
# These relate a pixel to the ground.
PINHOLE = keys_of("camera", "z", "field_of_view", "image_width", "image_height")
_MOUNTS = FRAMES - {"map_frame"} | {f"{sensor}.z" for sensor in _MODELS}
BY_TOPIC = {
    **dict.fromkeys((TRUTH, DETECTIONS, MARKERS), frozenset(("map_frame",))),
    RADAR: MEASURING["radar"] | {"radar.frame"},
    CAMERA: MEASURING["camera"] | {"camera.frame"},
    LIDAR: MEASURING["lidar"] | {"lidar.frame", "lidar.layout"},
    TF: _MOUNTS | {"map_frame"},
    TF_STATIC: _MOUNTS,
    ODOMETRY: _BASE,
}


def sensors_at_work(used: Set[str]) -> set[str]:
    """The sensors whose models measure, given the keys that are used."""
    return {sensor for sensor, keys in MEASURING.items() if keys <= used}


def unused_sensor_keys(used: Set[str]) -> Iterator[Unused]:
    """All but the `used` ones, each with what would make it act."""
    for key in _KEYS:
        if key in used:
            continue
        sensor = key.partition(".")[0]
        topics = " or ".join(topic for topic, keys in BY_TOPIC.items() if key in keys)
        if key in MEASURING.get(sensor, ()):
            reason = f"no part of this campaign reads the {sensor}"
            remedy = f"test a detector that does, or a stack that subscribes to {SENSOR_TOPICS[sensor]}"
        elif topics:
            reason = f"it shows only on {topics}, which no stack of yours reads here"
            remedy = "record that topic with record.topics and engine: ros"
        else:
            reason, remedy = "nothing here renders an image or reports 2D boxes", "use a simulator that renders"
        yield from unused([key], reason, remedy)
