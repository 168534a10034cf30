import numpy as np
import pytest

from closecall.scene.actors import CAR, ID, PEDESTRIAN, VX, VY, X, Y
from closecall.scene.base import Frame
from closecall.sensors.follower import Follower, pedestrians_at
from closecall.sensors.lidar import scan
from closecall.sensors.rig import Rig
from closecall.sensors.settings import Lidar, Sensors

EXACT = {"range_noise": 0, "range_noise_share": 0, "bearing_noise": 0, "dropout": 0, "latency": 0}


def world(x, y, *parked):
    cars = [[2 + n, CAR, *place, 0, 0, 0, 4.4, 1.8, 1.5] for n, place in enumerate(parked)]
    return np.array([[0, CAR, 0, 0, 0, 0, 0, 3.6, 2, 1.5], [1, PEDESTRIAN, x, y, 0, 0, 1, 0.4, 0.4, 1.8], *cars], float)


def camera_sees(actors, **settings):
    rig = Rig(Sensors(camera=EXACT | settings), seed=1)
    objects = rig.read(Frame(0, 0, actors), ["camera"]).camera.objects
    return objects[objects[:, 1] == PEDESTRIAN][:, [X, Y]]


def test_range_field_of_view_mount_and_occlusion():
    assert camera_sees(world(20, -3)) == pytest.approx(np.array([[19.5, -3]]))
    assert camera_sees(world(0.5, -8), yaw=-90) == pytest.approx(np.array([[8, 0]]))
    for unseen in world(70, 0), world(5, -5), world(20, -3, (16, -2.5)):
        assert not len(camera_sees(unseen))


def test_latency_rate_dropouts_and_noise():
    rig = Rig(Sensors(radar=EXACT | {"latency": 0.1, "rate": 10, "dropout": 0.25, "range_noise": 0.2}), seed=1)
    reports = [rig.read(Frame(tick, 0, world(20 + tick % 40, 0)), ["radar"]).radar for tick in range(2000)]
    assert reports[1::2] == [None] * 1000
    errors = [it.objects[0, X] + 1.8 - 20 - (2 * n - 2) % 40 for n, it in enumerate(reports[::2]) if len(it.objects)]
    assert 700 < len(errors) < 800 and abs(np.mean(errors)) < 0.03 and np.std(errors) == pytest.approx(0.2, abs=0.02)


def test_lidar_points_lie_on_the_ground_or_on_a_body_and_cars_cast_shadows():
    lidar = Lidar(range_noise=0, yaw=90)
    sweep = scan(world(10, -3), lidar, seed=1, tick=0)
    assert sweep.points[~sweep.on_actor, 2] == pytest.approx(-1.8, abs=1e-4)
    body = sweep.points[sweep.on_actor]
    assert len(body) > 20 and np.abs(body[:, :2] - [-3, -10]).max(axis=1) == pytest.approx(0.2, abs=1e-4)
    shaded = scan(world(10, -3, (6, -2.2)), lidar, seed=1, tick=0)
    assert (np.abs(shaded.points[shaded.on_actor, :2] - [-3, -10]).max(axis=1) < 0.21).sum() < len(body) / 2


def test_the_follower_tracks_velocity_and_ids_delays_and_keeps_nothing_alive():
    follower, seen = Follower(latency=0.2), []
    for tick in range(40):
        time = tick / 20
        walkers = [(20, -5 + 1.5 * time, np.nan, np.nan), (30 - time, 4, np.nan, np.nan)][:: 1 if tick % 2 else -1]
        follower.add(tick, time, pedestrians_at(walkers if tick < 30 else []))
        seen.append(follower.objects(tick, time))
    assert [len(objects) for objects in seen] == [0] * 4 + [2] * 30 + [0] * 6
    first, second = sorted(seen[33].tolist(), key=lambda row: row[X])
    assert [first[Y], first[VY], second[VX]] == pytest.approx([-5 + 1.5 * 33 / 20, 1.5, -1], abs=0.02)
    assert {row[ID] for objects in seen for row in objects if row[X] == 20} == {first[ID]} != {second[ID]}
