"""CARLA's lidar, radar and camera, mounted as the campaign says and passed on under our topics and frames."""

import array
import math
from typing import TYPE_CHECKING

import numpy as np
from sensor_msgs.msg import Image, PointCloud2

from closecall.errors import Unavailable
from closecall.nodes import standard
from closecall.nodes.carla.bridge import Bridge
from closecall.nodes.carla.convert import EGO_NAME, pose
from closecall.ros import encode, graph
from closecall.scene.clock import TICK_RATE
from closecall.sensors.settings import Mounted
from closecall.simulators.base import CAMERA_INFO, IMAGE, RADAR_POINTS

if TYPE_CHECKING:
    from closecall.nodes.relay import RelayNode

RADAR_ELEVATION = 10  # degrees
RADAR_RAYS = 500  # in a tick


class CarlaSensors:
    """A sensor is spawned only once somebody reads it, since CARLA is slow to render."""

    def __init__(self, relay: "RelayNode", bridge: Bridge) -> None:
        self._relay, self._bridge, self._sensors = relay, bridge, relay.campaign.sensors
        relay.sensor_outboxes[graph.LIDAR] = relay.outboxes.get(graph.LIDAR) or relay.link.outbox(graph.LIDAR)
        self._lidar = bridge.inbox(PointCloud2, f"{EGO_NAME}/lidar")
        self._radar = bridge.inbox(PointCloud2, f"{EGO_NAME}/radar")
        self._camera = bridge.inbox(Image, f"{EGO_NAME}/camera/image")

    def spawn_missing(self, seed: int) -> bool:
        """Whether any was. None has `sensor_tick`, for the bridge waits only for those that report at every tick."""
        lidar, radar, camera = self._sensors.lidar, self._sensors.radar, self._sensors.camera
        lasers = {
            "range": lidar.range,
            "channels": lidar.channels,
            "points_per_second": round(lidar.field_of_view / lidar.resolution) * lidar.channels * TICK_RATE,
            "rotation_frequency": TICK_RATE,  # less would give part of a sweep
            "horizontal_fov": lidar.field_of_view,
            "lower_fov": lidar.lowest,
            "upper_fov": lidar.highest,
            "noise_stddev": lidar.range_noise,
            "dropoff_general_rate": 0,  # by default CARLA drops 45 % of the points,
            "dropoff_zero_intensity": 0,  # and more of those beyond 56 m
            "noise_seed": seed % 2**31,
        }
        rays = {
            "range": radar.range,
            "horizontal_fov": radar.field_of_view,
            "vertical_fov": RADAR_ELEVATION,
            "points_per_second": RADAR_RAYS * TICK_RATE,
            "noise_seed": seed % 2**31,
        }
        lens = {"image_size_x": camera.image_width, "image_size_y": camera.image_height, "fov": camera.field_of_view}
        lens |= {"lens_k": 0, "lens_kcube": 0}  # our CameraInfo states a pinhole, and CARLA's default lens distorts
        if radar.field_of_view >= 180 and self._relay.is_read(RADAR_POINTS):
            raise Unavailable(  # it aims its rays by the tangent of half the angle
                f"CARLA's radar sees less than 180°, but sensors.radar.field_of_view is {radar.field_of_view:g}"
            )
        return any([
            self._spawn("lidar", (graph.LIDAR,), "sensor.lidar.ray_cast", lidar, lasers),
            self._spawn("radar", (RADAR_POINTS,), "sensor.other.radar", radar, rays),
            self._spawn("camera", (IMAGE, CAMERA_INFO), "sensor.camera.rgb", camera, lens),
        ])  # fmt: skip

    def pass_on(self, tick: int) -> None:
        relay, bridge, sensors = self._relay, self._bridge, self._sensors
        if self._is_due("lidar", sensors.lidar, tick):
            relay.sensor_outboxes[graph.LIDAR].publish(self._repacked(bridge.at_this_tick(self._lidar)))
        if self._is_due("radar", sensors.radar, tick):
            cloud = _within(sensors.radar.range, bridge.at_this_tick(self._radar))
            cloud.header.stamp, cloud.header.frame_id = encode.stamp(relay.now()), sensors.radar.frame
            relay.sensor_outboxes[RADAR_POINTS].publish(cloud)
        if self._is_due("camera", sensors.camera, tick):
            image = bridge.at_this_tick(self._camera)
            relay.publish_image(np.frombuffer(image.data, np.uint8).reshape(image.height, -1, 4)[..., :3], "bgr8")

    def _spawn(self, name: str, topics: tuple[str, ...], blueprint: str, at: Mounted, attributes: dict) -> bool:
        if self._bridge.id_of(f"{EGO_NAME}/{name}") or not self._relay.is_read(*topics):
            return False
        self._bridge.spawn(blueprint, f"{EGO_NAME}/{name}", pose(at.x, at.y, at.z, math.radians(at.yaw)), **attributes)
        return True

    def _is_due(self, name: str, mount: Mounted, tick: int) -> bool:
        return tick % mount.period == 0 and bool(self._bridge.id_of(f"{EGO_NAME}/{name}"))

    def _repacked(self, cloud: PointCloud2) -> PointCloud2:
        """CARLA names no channel, so a point's elevation tells it."""
        lidar, points = self._sensors.lidar, np.frombuffer(cloud.data, "<f4").reshape(-1, 4)
        elevation = np.degrees(np.arctan2(points[:, 2], np.hypot(points[:, 0], points[:, 1])))
        channels = np.interp(elevation, (lidar.lowest, lidar.highest), (0, lidar.channels - 1)).round()
        packed = standard.lidar_points(points[:, :3], points[:, 3], channels, lidar)
        return standard.cloud_of(packed, encode.stamp(self._relay.now()), lidar.frame)


def _within(reach: float, cloud: PointCloud2) -> PointCloud2:
    """CARLA's radar measures its range along its axis, so at 45° it would see 41 % farther than the campaign says."""
    returns = np.frombuffer(cloud.data, "<f4").reshape(-1, cloud.point_step // 4)
    kept = returns[np.linalg.norm(returns[:, :3], axis=1) <= reach]
    cloud.data, cloud.width, cloud.row_step = array.array("B", kept.tobytes()), len(kept), kept.nbytes
    return cloud
