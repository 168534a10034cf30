"""What the bridge publishes about the server's actors. Here y and yaw change sign, as they do there."""

import array
import math
from typing import Any

import numpy as np
from carla_msgs.msg import CarlaEgoVehicleControl, CarlaEgoVehicleStatus
from derived_object_msgs.msg import Object
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from std_msgs.msg import Header

from closecall.scene.actors import COLUMNS, HEIGHT, LENGTH, YAW, X
from closecall.sensors.lidar import scan
from closecall.sensors.settings import Lidar
from closecall.standins.carla.server import Actor, Server
from closecall.standins.physics import picture

LIDAR_FIELDS = {"x": 0, "y": 4, "z": 8, "intensity": 12}
RADAR_FIELDS = {"x": 0, "y": 4, "z": 8, "Range": 12, "Velocity": 16, "AzimuthAngle": 20, "ElevationAngle": 28}


def new_entry(body: Actor) -> Object:
    entry = Object(id=body.id, object_classified=True, classification_certainty=255)
    entry.classification = Object.CLASSIFICATION_PEDESTRIAN if body.is_walker else Object.CLASSIFICATION_CAR
    entry.header.frame_id, entry.shape.type, entry.shape.dimensions = "map", entry.shape.BOX, list(body.size)
    return entry


def refresh(entry: Object, body: Actor) -> Object:
    """CARLA's vectors have single precision. An entry's own stamp is not to be trusted, so it has none."""
    place, turn, velocity = entry.pose.position, entry.pose.orientation, entry.twist.linear
    (cos, sin), half = body.forward, math.radians(-body.yaw) / 2
    values = array.array("f", (body.x, -body.y, body.z, body.speed * cos, -body.speed * sin, body.climb))
    place.x, place.y, place.z, velocity.x, velocity.y, velocity.z = values
    turn.z, turn.w = math.sin(half), math.cos(half)
    return entry


def vehicle_status(car: Actor, header: Header) -> CarlaEgoVehicleStatus:
    control = CarlaEgoVehicleControl(throttle=car.throttle, brake=car.brake, steer=car.steer)
    return CarlaEgoVehicleStatus(header=header, velocity=abs(car.speed), control=control)


def lidar(server: Server, sensor: Actor, header: Header) -> PointCloud2:
    given = {name: float(value) for name, value in sensor.attributes.items() if name != "role_name"}
    channels, view = int(given.get("channels", 32)), given.get("horizontal_fov", 360)
    share = min(given.get("rotation_frequency", 10) * server.step, 1.0)  # of a sweep, in one tick
    model = Lidar(
        z=sensor.z,
        range=given.get("range", 10),
        field_of_view=view * share,
        channels=channels,
        lowest=given.get("lower_fov", -30),
        highest=given.get("upper_fov", 10),
        resolution=view * share * channels / (given.get("points_per_second", 56000) * server.step),
        range_noise=given.get("noise_stddev", 0),
    )
    around = _around(server, sensor)
    actors = np.zeros((1 + len(around), COLUMNS))
    for row, (body, ahead, right, yaw) in enumerate(around, start=1):
        actors[row, X : YAW + 1], actors[row, LENGTH : HEIGHT + 1] = (ahead, -right, math.radians(-yaw)), body.size
    points = scan(actors, model, int(given.get("noise_seed", 0)), sensor.parent.age if sensor.parent else 0).points
    intensity = np.exp(-0.004 * np.linalg.norm(points, axis=1))
    faintness = np.maximum(1 - intensity / given.get("dropoff_intensity_limit", 0.8), 0)
    chance = (1 - given.get("dropoff_general_rate", 0.45)) * (1 - given.get("dropoff_zero_intensity", 0.4) * faintness)
    is_kept = np.random.default_rng(server.frame).random(len(points)) < chance
    return _cloud(header, LIDAR_FIELDS, np.column_stack([points, intensity])[is_kept])


def radar(server: Server, sensor: Actor, header: Header) -> PointCloud2:
    """One return from each body. The azimuth is positive to the right, although y is to the left.

    As in CARLA, the range counts along the radar's axis.
    """
    rows, own_speed = [], sensor.parent.speed if sensor.parent else 0.0
    for body, ahead, right, yaw in _around(server, sensor):
        depth, azimuth = math.hypot(ahead, right), math.atan2(right, ahead)
        in_view = math.degrees(abs(azimuth)) <= float(sensor.attributes.get("horizontal_fov", 30)) / 2
        if in_view and ahead <= float(sensor.attributes.get("range", 100)):
            away = body.speed * math.cos(math.radians(yaw) - azimuth)
            away -= own_speed * math.cos(azimuth + math.radians(sensor.yaw))
            rows.append((ahead, -right, 0, depth, away, azimuth, 0, 0))
    return _cloud(header, RADAR_FIELDS, np.reshape(rows, (-1, 8)))


def camera_info(sensor: Actor, header: Header) -> CameraInfo:
    width, height, view = _lens(sensor)
    focal = width / 2 / math.tan(math.radians(view / 2))
    matrix = [focal, 0.0, width / 2, 0.0, focal, height / 2, 0.0, 0.0, 1.0]
    return CameraInfo(header=header, width=width, height=height, distortion_model="plumb_bob", k=matrix)


def camera(server: Server, sensor: Actor, header: Header) -> Image:
    width, height, view = _lens(sensor)
    bodies = [(ahead, right, *body.size[1:]) for body, ahead, right, _ in _around(server, sensor)]
    pixels = np.full((height, width, 4), 255, np.uint8)
    pixels[..., 2::-1] = picture(width, height, view, sensor.z, bodies)
    if server.weather.get("sun_altitude_angle", 0) < 0:
        pixels[..., :3] //= 4  # night
    image = Image(header=header, width=width, height=height, encoding="bgra8", step=4 * width)
    image.data = array.array("B", pixels.tobytes())
    return image


def _lens(sensor: Actor) -> tuple[int, int, float]:
    given = sensor.attributes
    return int(given.get("image_size_x", 800)), int(given.get("image_size_y", 600)), float(given.get("fov", 90))


def _around(server: Server, sensor: Actor) -> list[tuple[Actor, float, float, float]]:
    """Each other body, how far it is ahead of the sensor and to its right, and its yaw from the sensor's."""
    car = sensor.parent or Actor(0, "", {}, None, 0, 0, 0, 0)
    eye = Actor(0, "", {}, None, car.x, car.y, 0, car.yaw)
    eye.move(sensor.x, sensor.y)
    eye.yaw += sensor.yaw
    return [(body, *eye.sees_at(body), body.yaw - eye.yaw) for body in server.bodies() if body is not car]


def _cloud(header: Header, offsets: dict[str, int], rows: Any) -> PointCloud2:
    fields = [PointField(name=name, offset=at, datatype=PointField.FLOAT32, count=1) for name, at in offsets.items()]
    cloud = PointCloud2(header=header, height=1, width=len(rows), fields=fields, point_step=4 * rows.shape[1])
    cloud.row_step, cloud.data = cloud.point_step * len(rows), array.array("B", rows.astype("<f4").tobytes())
    return cloud
