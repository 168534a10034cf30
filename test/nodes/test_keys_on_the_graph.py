"""The keys that only the node graph uses. benchmarks/every_key.py changes each alone, with every kind of stack."""

from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from support.command import closecall
from support.keys import ACCELERATION, CHANGE_NO_VERDICT, CHANGES, POSES, TABLE, Sweep, external, with_changes

from closecall.bags.reader import read_trace
from closecall.nodes import standard
from closecall.ros import graph
from closecall.scene.actors import CAR, EGO, HEIGHT, PEDESTRIAN, VX
from closecall.scene.base import Frame
from closecall.scene.clock import TICK
from closecall.sensors import uses
from closecall.sensors.rig import Rig
from closecall.sensors.settings import Sensors

ONE_CASE = with_changes(TABLE, {"method.file": "other.csv"})
FAR = {
    "method": {"name": "table"},
    "inputs": {"ped_x": 40, "ped_y": 0, "ped_orient": 90, "ped_speed": 0, "car_speed": 12},
}
DETECTOR = external(POSES, "oracle.py", POSES)


def sweep_of(folder, **values):
    return Sweep(folder, ONE_CASE | values, lambda file, out: closecall("run", file, "--out", out))


def test_the_graph_gives_the_local_engines_results_however_it_is_managed(tmp_path):
    sweep = sweep_of(tmp_path, detector="reference", engine={"name": "local"})
    of_the_graph = {key: value for key, value in CHANGE_NO_VERDICT.items() if key.startswith("engine.")}
    assert sweep.results(sweep.managing() | of_the_graph | {"engine.namespace": "mine"}) == sweep.usual


def test_a_detectors_latency_acts_and_the_keys_that_only_manage_it_do_not(tmp_path):
    sweep = sweep_of(tmp_path, detector=DETECTOR)
    assert sweep.effect_of("detector.latency") == "acts"
    for key in "labels", "min_score", "velocity":
        assert f"detector.{key}: has no effect" in sweep.effect_of(f"detector.{key}")
    assert {"engine.remap", "detector.warm_up", "record.topics"} < sweep.managing().keys()
    assert sweep.results(sweep.managing()) == sweep.usual


def test_each_key_of_external_brakes_shows_in_the_cars_motion(tmp_path):
    """Each key leaves a mark of its own, so one run tells what a run for each would."""
    keys = {"latency": 0.15, "delay": 0.1, "jerk": 40, "max_deceleration": 6, "max_acceleration": 1, "standstill": 0.5}
    brakes = external(ACCELERATION, "stop_and_go.py") | {"topic": "command"} | keys
    sweep = sweep_of(tmp_path, brakes=brakes, record={"name": "all"}, car={"height": 2}, **FAR)
    assert {key for key, model in sweep.keys if model == "ExternalBrakes" and key in CHANGES} == {
        f"brakes.{key}" for key in keys
    }
    frames = read_trace(sweep.out / "bags/run_000000").frames
    speeds = np.array([frame.actors[EGO, VX] for frame in frames])
    accelerations = np.diff(speeds) / TICK
    first = np.flatnonzero(accelerations)[0]
    assert first * TICK == pytest.approx(keys["latency"] + keys["delay"])
    assert np.abs(np.diff(accelerations[:50])).max() / TICK == pytest.approx(keys["jerk"])
    assert (accelerations.min(), accelerations.max()) == pytest.approx((-6, 1))
    assert np.count_nonzero(speeds < 0.01) * TICK == pytest.approx(keys["standstill"], abs=2 * TICK)
    assert frames[0].actors[EGO, HEIGHT] == 2
    assert sweep.results(sweep.managing()) == sweep.usual


def published(sensors):
    """What the simulator's node makes of a second in which a pedestrian stands 20 m ahead, by topic."""
    actors = np.array([[0, CAR, 0, 0, 0, 10, 0, 3.6, 2, 1.5], [1, PEDESTRIAN, 20, -3, 0, 0, 0, 0.4, 0.4, 1.8]])
    rig, frames, stamp = Rig(sensors, 1), [Frame(tick, tick * TICK, actors) for tick in range(20)], Time()
    readings = [rig.read(frame, ("radar", "camera")) for frame in frames]
    clouds = [sweep and standard.point_cloud(sweep, stamp, sensors.lidar) for sweep in map(rig.sweep, frames[:2])]
    with patch.object(standard, "message_class", lambda _: SimpleNamespace):  # tf2_msgs has no wheel
        views = {
            topic: standard.VIEWS[topic](actors, stamp, sensors) for topic in (uses.TF, uses.ODOMETRY, uses.MARKERS)
        }
    return views | {
        uses.RADAR: (sensors.radar.frame, repr([it.radar for it in readings])),
        uses.CAMERA: (sensors.camera.frame, repr([it.camera for it in readings])),
        uses.LIDAR: clouds,
    }


def test_a_sensor_key_changes_exactly_the_topics_that_it_is_listed_for():
    assert {*graph.FOR_OUTSIDERS, graph.TRUTH, graph.DETECTIONS} - {graph.CLOCK} <= uses.BY_TOPIC.keys()
    usual = published(Sensors())
    for key in (key.removeprefix("sensors.") for key in CHANGES if key.startswith("sensors.")):
        now = published(Sensors(**with_changes({}, {key: CHANGES[f"sensors.{key}"]})))
        listed = {topic for topic in usual if key in uses.BY_TOPIC[topic]}
        assert {topic for topic in usual if now[topic] != usual[topic]} == listed, key
