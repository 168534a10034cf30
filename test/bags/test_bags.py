"""Bags are written with mcap, and opened here with rosbags, which has a reader of its own."""

import csv
import io

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Writer
from support.command import closecall, rows, summary
from support.paths import CONFIG, DATA, needs_data
from support.scenes import table_of

from closecall.bags.score import print_scores
from closecall.campaign.bags import bagged_runs
from closecall.errors import BadInput
from closecall.ros.messages import built

ONE_SECOND, CRASH, HARDER_CRASH = [20, -12, 90, 1, 24], [20, -2, 90, 2, 24], [20, -2, 90, 2, 24.9]


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    sets = [*table_of(folder / "t.csv", [ONE_SECOND, CRASH]), "record={name: all, topics: [sensors/lidar/points]}"]
    closecall("run", CONFIG / "aeb.yaml", "--out", folder / "out", sets=[*sets, "sensors.lidar.layout=autoware"])
    return folder / "out"


def messages_in(bag):
    with AnyReader([bag]) as reader:
        found = {}
        for connection, time, raw in reader.messages():
            found.setdefault(connection.topic, []).append((time, reader.deserialize(raw, connection.msgtype)))
        return found, reader.duration


def scores(bag, status=0):
    return list(csv.DictReader(io.StringIO(closecall("score", bag, status=status).stdout)))


def test_a_bag_holds_every_step_from_the_first_in_simulated_time(recorded):
    topics, duration = messages_in(recorded / "bags/run_000000")
    start = topics["/ground_truth"][0][0]
    assert duration == pytest.approx(1e9, abs=1) and [it.tick for _, it in topics["/ground_truth"]] == list(range(21))
    for name in "clock", "ground_truth", "detections", "control", "sensors/radar/objects", "sensors/lidar/points":
        stamps = [it.clock if name == "clock" else it.header.stamp for _, it in topics[f"/{name}"]]
        expected = [start + tick * 50_000_000 for tick in range(21)]
        assert [time for time, _ in topics[f"/{name}"]] == [it.sec * 10**9 + it.nanosec for it in stamps] == expected
    cloud = topics["/sensors/lidar/points"][0][1]
    assert [(it.name, it.offset) for it in cloud.fields][3:] == [
        ("intensity", 12),
        ("return_type", 13),
        ("channel", 14),
    ]
    assert messages_in(recorded / "bags/run_000001")[0]["/ground_truth"][0][0] > start + duration


def test_score_gives_the_stored_objectives(recorded):
    for stored in rows(recorded):
        (scored,) = scores(recorded / f"bags/run_00000{stored['run']}")
        assert scored.pop("verdict") == stored["verdict"] and scored.pop("reason") == ""
        assert {name: float(value) for name, value in scored.items()} == {name: float(stored[name]) for name in scored}


def record_again(recorded, bag, lost):
    """Both runs in one bag, under other names and times, but for one message: (run, topic, ns into the run)."""
    with Writer(bag, version=9) as writer:
        connections = {}
        for run in 0, 1:
            with AnyReader([recorded / f"bags/run_00000{run}"]) as reader:
                for source, time, raw in reader.messages():
                    if source.topic not in connections:
                        connections[source.topic] = writer.add_connection(
                            f"/car{source.topic}", source.msgtype, typestore=reader.typestore
                        )
                    if (run, source.topic, time - reader.start_time) != lost:
                        writer.write(connections[source.topic], time // 7 + 10**18, raw)
    return bag


def test_a_run_without_its_scenario_is_not_passed_over(recorded, tmp_path, capsys):
    assert not print_scores(record_again(recorded, tmp_path / "bag", (1, "/scenario", 0)), None)
    assert "1 of the bag's runs" in capsys.readouterr().err


def test_a_damaged_bag_is_bad_input(recorded, tmp_path):
    content = next(recorded.glob("bags/run_000000/*.mcap")).read_bytes()
    (tmp_path / "a.mcap").write_bytes(content[:100] + bytes(2000) + content[2100:])
    with pytest.raises(BadInput, match="does not open"):
        print_scores(tmp_path / "a.mcap", None)


def test_score_reads_another_recorders_bag_and_refuses_to_judge_a_gap(recorded, tmp_path):
    whole, broken = scores(record_again(recorded, tmp_path / "bag", (1, "/ground_truth", 500_000_000)), status=3)
    assert float(whole["margin"]) == float(rows(recorded)[0]["margin"])
    assert broken["verdict"] == "error" and "tick 10" in broken["reason"]


@needs_data
def test_replay_records_a_local_run_with_tf_and_notices_a_difference(tmp_path):
    sets = [*table_of(tmp_path / "t.csv", [CRASH]), "engine.name=local"]
    closecall("run", CONFIG / "aeb.yaml", "--out", tmp_path / "out", sets=sets)
    (tmp_path / "t.csv").unlink()
    with_tf = built(DATA / "interfaces/tf2_msgs")
    done = closecall("replay", tmp_path / "out", 0, sets=["sensors.base_x=-1.3"], env=with_tf)
    assert "as stored: fail" in done.stdout
    topics, _ = messages_in(next(tmp_path.glob("out/replays/*/bag")))
    joints = {it.child_frame_id: it for it in topics["/tf"][0][1].transforms}
    assert (joints["base_link"].header.frame_id, joints["base_link"].transform.translation.x) == ("map", -1.3)
    assert joints["radar"].transform.translation.x == pytest.approx(3.1) and len(topics["/markers"][0][1].markers) == 2
    assert topics["/odometry"][0][1].twist.twist.linear.x == 24
    changed = closecall("replay", tmp_path / "out", 0, sets=["brakes.delay=0", "inputs.car_speed=5"], status=1)
    assert "DIFFERENTLY: fail stored, pass now" in changed.stdout


def test_under_the_cap_the_worst_distinct_failures_stay(tmp_path):
    points = [CRASH, ONE_SECOND, HARDER_CRASH, CRASH, [20, -4, 120, 4.5, 20]]
    sets = [*table_of(tmp_path / "t.csv", points), "record=all"]
    closecall("run", CONFIG / "aeb.yaml", "--out", tmp_path / "all", sets=sets)
    sizes = np.array(
        [sum(file.stat().st_size for file in bag.iterdir()) for bag in sorted(tmp_path.glob("all/bags/*"))]
    )
    cap = (sizes[2] + sizes[4] + sizes.min() / 2) / 1e6
    closecall("run", CONFIG / "aeb.yaml", "--out", tmp_path / "capped", sets=[*sets, f"record.max_megabytes={cap}"])
    assert bagged_runs(tmp_path / "capped") == [2, 4] and summary(tmp_path / "capped")["failures"] == 4
