"""CARLA's sensors give what the campaign states, whatever CARLA's own defaults. The stand-in has those defaults."""

import numpy as np
from rosbags.highlevel import AnyReader
from support.paths import needs_data
from support.relays import environment, run_table

pytestmark = needs_data
LIDAR, RADAR = "/sensors/lidar/points", "/sensors/radar/points"


def rehearse(folder, *sets, status=0):
    # The pedestrian starts far to the side, where the radar of CARLA reaches beyond its range.
    points, env = [(9, -5.5, 60, 1.5, 4)], environment("carla")
    return run_table("carla", folder, points, "simulator.stand_in=true", *sets, env=env, status=status)


def clouds(folder, topic):
    """The x, y and z of each cloud in the run's bag."""
    with AnyReader([folder / "out/bags/run_000000"]) as bag:
        for connection, _, raw in bag.messages([it for it in bag.connections if it.topic == topic]):
            cloud = bag.deserialize(raw, connection.msgtype)
            yield cloud.data.view("<f4").reshape(-1, cloud.point_step // 4)[:, :3]


def test_the_lidar_drops_no_point_and_the_radar_sees_no_farther_than_its_range(tmp_path):
    lidar = "sensors.lidar={z: 2, channels: 2, lowest: -10, highest: -1.5, resolution: 1}"  # each ray meets the road
    rehearse(tmp_path, lidar, "sensors.radar.range=7.5", f"record={{name: all, topics: [{LIDAR}, {RADAR}]}}")
    assert {len(points) for points in clouds(tmp_path, LIDAR)} == {2 * 360}
    distances = np.linalg.norm(np.concatenate(list(clouds(tmp_path, RADAR))), axis=1)
    assert 7 < distances.max() <= 7.5


def test_a_radar_that_carla_cannot_scan_is_refused(tmp_path):
    done = rehearse(tmp_path, "sensors.radar.field_of_view=200", f"record={{name: all, topics: [{RADAR}]}}", status=3)
    assert "CARLA's radar sees less than 180°" in done.stdout
