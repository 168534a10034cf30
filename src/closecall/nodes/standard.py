"""The world in ROS's standard messages, for users' stacks and for RViz."""

import array
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Point, Pose, Quaternion, Transform, TransformStamped, Vector3
from nav_msgs.msg import Odometry
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from closecall.arrays import Floats
from closecall.ros import graph
from closecall.ros.link import message_class
from closecall.scene.actors import EGO, PEDESTRIAN, VX, VY, YAW, Actors, mounted
from closecall.sensors.lidar import Scan
from closecall.sensors.settings import Lidar, Sensors

_XYZ = [("x", "<f4"), ("y", "<f4"), ("z", "<f4")]
CLOUD_LAYOUTS = {
    "plain": np.dtype([*_XYZ, ("intensity", "<f4")]),  # intensity from 0 to 1
    "autoware": np.dtype([*_XYZ, ("intensity", "u1"), ("return_type", "u1"), ("channel", "<u2")]),  # 0 to 255
}
_FIELD_TYPES = {"<f4": PointField.FLOAT32, "|u1": PointField.UINT8, "<u2": PointField.UINT16}
GROUND_INTENSITY, ACTOR_INTENSITY = 0.1, 0.5
STRONGEST_RETURN = 1  # in Autoware's numbering
TO_OPTICAL = Quaternion(x=-0.5, y=0.5, z=-0.5, w=0.5)  # z forward, x right, y down


def turned(yaw: float) -> Quaternion:
    return Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))


def odometry(actors: Actors, stamp: Time, sensors: Sensors) -> Odometry:
    ego = actors[EGO]
    x, y, yaw = map(float, mounted(ego, sensors.base_x, 0.0, 0.0))
    message = Odometry(header=Header(stamp=stamp, frame_id=sensors.map_frame), child_frame_id=sensors.base_frame)
    message.pose.pose = Pose(position=Point(x=x, y=y), orientation=turned(yaw))
    message.twist.twist.linear.x = float(ego[VX] * math.cos(ego[YAW]) + ego[VY] * math.sin(ego[YAW]))
    return message


def transforms(actors: Actors, stamp: Time, sensors: Sensors) -> Any:
    """The mounts go out at every tick too, so that any part of a bag has the whole tree."""
    x, y, yaw = mounted(actors[EGO], sensors.base_x, 0.0, 0.0)
    tree = mounts(stamp, sensors)
    tree.transforms.insert(0, _joint(stamp, sensors.map_frame, sensors.base_frame, (x, y, 0), turned(yaw)))
    return tree


def mounts(stamp: Time, sensors: Sensors) -> Any:
    """The transforms from the car to its sensors."""
    joints = [
        _joint(stamp, sensors.base_frame, it.frame, (it.x - sensors.base_x, it.y, it.z), turned(math.radians(it.yaw)))
        for it in (sensors.radar, sensors.camera, sensors.lidar)
    ]
    joints.append(_joint(stamp, sensors.camera.frame, sensors.camera.optical_frame, (0, 0, 0), TO_OPTICAL))
    return message_class(graph.TYPES[graph.TF])(transforms=joints)


def _joint(stamp: Time, parent: str, child: str, place: Sequence[float], rotation: Quaternion) -> TransformStamped:
    x, y, z = map(float, place)
    shift = Transform(translation=Vector3(x=x, y=y, z=z), rotation=rotation)
    return TransformStamped(header=Header(stamp=stamp, frame_id=parent), child_frame_id=child, transform=shift)


def markers(actors: Actors, stamp: Time, sensors: Sensors) -> MarkerArray:
    header, boxes = Header(stamp=stamp, frame_id=sensors.map_frame), []
    for row, (_, kind, x, y, yaw, _, _, length, width, height) in enumerate(actors.tolist()):
        red, green, blue = (0.1, 0.4, 0.9) if row == EGO else (0.9, 0.4, 0.1) if kind == PEDESTRIAN else (0.6, 0.6, 0.6)
        box = Marker(
            header=header,
            ns="actors",
            id=row,
            type=Marker.CUBE,
            pose=Pose(position=Point(x=x, y=y, z=height / 2), orientation=turned(yaw)),
            scale=Vector3(x=length, y=width, z=height),
            color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
            lifetime=Duration(sec=1),
        )
        boxes.append(box)
    return MarkerArray(markers=boxes)


# Messages that follow from the ground truth alone, in the order in which they are published.
VIEWS: dict[str, Callable[[Actors, Time, Sensors], Any]] = {
    graph.TF: transforms,
    graph.ODOMETRY: odometry,
    graph.MARKERS: markers,
}


def point_cloud(sweep: Scan, stamp: Time, lidar: Lidar) -> PointCloud2:
    intensity = np.where(sweep.on_actor, ACTOR_INTENSITY, GROUND_INTENSITY)
    return cloud_of(lidar_points(sweep.points, intensity, sweep.channels, lidar), stamp, lidar.frame)


def lidar_points(places: Any, intensity: Any, channels: Any, lidar: Lidar) -> Any:
    """In the campaign's layout, from places (n, 3) and intensities from 0 to 1."""
    points = np.empty(len(places), CLOUD_LAYOUTS[lidar.layout])
    points["x"], points["y"], points["z"] = places.T
    if lidar.layout == "autoware":
        points["intensity"], points["return_type"], points["channel"] = 255 * intensity, STRONGEST_RETURN, channels
    else:
        points["intensity"] = intensity
    return points


def cloud_of(points: Any, stamp: Time, frame: str) -> PointCloud2:
    """From an array with named fields."""
    layout = points.dtype
    fields = [
        PointField(name=name, offset=field[1], datatype=_FIELD_TYPES[field[0].str], count=1)
        for name, field in (layout.fields or {}).items()
    ]
    cloud = PointCloud2(header=Header(stamp=stamp, frame_id=frame), height=1, width=len(points), fields=fields)
    cloud.point_step, cloud.row_step, cloud.is_dense = layout.itemsize, points.nbytes, True
    cloud.data = array.array("B", points.tobytes())
    return cloud


def points_of(cloud: PointCloud2) -> Floats:
    """(n, 3), from any cloud whose x, y and z are float32."""
    offsets = {field.name: field.offset for field in cloud.fields}
    count = cloud.width * cloud.height
    if not count:
        return np.empty((0, 3))
    return np.column_stack([np.ndarray(count, "<f4", cloud.data, offsets[a], cloud.point_step) for a in "xyz"]).astype(
        float
    )
