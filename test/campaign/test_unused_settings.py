"""How a setting without effect is refused, and where it is let through."""

import json
import shutil
import subprocess
import sys

import pytest
from support.keys import ACCELERATION, POSES, external
from support.paths import CONFIG, ROOT
from support.results import AEB, conducted, rerun

from closecall.campaign.file import as_yaml, load_campaign
from closecall.campaign.results import read_results
from closecall.conduct import set_up
from closecall.errors import BadInput

LIDAR, CHANNELS = "sensors/lidar/points", "sensors.lidar.channels=64"


def stack(key="detector", type_name=POSES, **options):
    return f"{key}={json.dumps(external(type_name, 'oracle.py') | options)}"


def load(name, *overrides):
    return load_campaign(CONFIG / f"{name}.yaml", overrides)


def test_the_message_has_the_line_the_reason_the_remedy_and_the_other_keys(tmp_path):
    (tmp_path / "c.yaml").write_text("detector: reference\nSensors:\n  Lidar:\n    channels: 64\n    Z: 2")
    with pytest.raises(BadInput) as refused:
        load_campaign(tmp_path / "c.yaml", ["seed=2"])
    assert str(refused.value) == (
        f"{tmp_path}/c.yaml, line 5: sensors.lidar.z: has no effect, since no part of this campaign reads the "
        f"lidar. Remove it, or test a detector that does, or a stack that subscribes to {LIDAR}. "
        "These have no effect either: sensors.lidar.channels"
    )


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("aeb", [stack(), "detector.launch_arguments={a: 1}"]),
        ("aeb", [stack("brakes", ACCELERATION), "brakes.launch_arguments={a: 1}"]),
        ("aeb", [stack(type_name="autoware_perception_msgs/DetectedObjects"), "detector.labels=[cyclist]"]),
        ("aeb", [stack(type_name="derived_object_msgs/ObjectArray"), "detector.min_score=0.5"]),
        ("aeb", [stack(type_name="vision_msgs/Detection3DArray"), "detector.velocity=ground"]),
        ("aeb", [stack(), "sensors.camera.image_width=640"]),
        ("aeb", ["engine=local", f"record.topics=[{LIDAR}]", CHANNELS]),
        ("aeb", ["record.name=none", f"record.topics=[{LIDAR}]", CHANNELS]),
        ("aeb", ["method.crossover_probability=0", "method.crossover_eta=5"]),
        ("ncap/between", ["method.mutation_sigma={car_speed: 1, impact_location: 5}", "method.mutation_share=0.3"]),
        ("risk", ["method=random", "inputs.car_speed.distribution={name: uniform}"]),
        ("risk", ["inputs.car_speed.min=9", "inputs.car_speed.max=9", "inputs.car_speed.distribution={name: uniform}"]),
        ("carla", ["simulator.parked_car=vehicle.audi.tt"]),
        ("carla", ["detector=mock", "sensors.radar.dropout=0.5"]),
        ("prosivic", ["sensors.lidar.z=2"]),
        ("intersection", ["driver=carla_autopilot", "simulator.name=carla", "simulator.road.x=5"]),
        ("intersection", ["driver=carla_autopilot", "simulator.name=carla", "simulator.full_braking=5"]),
    ],
)
def test_the_last_override_has_no_effect(name, overrides):
    load(name, *overrides[:-1])
    with pytest.raises(BadInput, match=f": {overrides[-1].partition('=')[0]}: has no effect"):
        load(name, *overrides)


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("aeb", ["sensors.lidar.channels=16", "warning_time=1.7", "seed=2"]),  # the first two are defaults
        ("aeb", [f"record.topics=[{LIDAR}]", CHANNELS]),
        ("aeb", [f"record.topics=[/car/{LIDAR}]", "engine.namespace=car", CHANNELS]),
        ("aeb", ["record.topics=[/points]", f"engine.remap={{{LIDAR}: /points}}", CHANNELS]),
        ("aeb", [stack(), CHANNELS, "sensors.radar.z=1", "detector.velocity=track"]),
        ("aeb", [stack(type_name="vision_msgs/Detection2DArray", labels=["a"]), "sensors.camera.image_width=640"]),
        ("aeb", ["car={length: 4.5, width: 1.8, height: 1.4}"]),
        ("carla", [CHANNELS]),
        ("ncap/cpnco", ["simulator=carla", "simulator.parked_car=vehicle.audi.tt"]),
        ("../examples/own_scene/bus_stop", [CHANNELS, "warning_time=3"]),
    ],
)
def test_a_value_that_may_act_is_taken(name, overrides):
    assert load(name, *overrides).resolved() != load(name).resolved()


@pytest.mark.parametrize(
    ("name", "switch"),
    [
        ("aeb", ["method=table"]),
        ("risk", ["method=coverage"]),
        ("prosivic", ["simulator=builtin", "detector=mock"]),
        ("carla", ["simulator=builtin", "inputs={ped_y: [-6, -2]}", "engine=local"]),
    ],
)
def test_a_switch_of_parts_leaves_the_files_values_behind_and_the_nodes_can_read_the_result(tmp_path, name, switch):
    resolved = load(name, *switch).resolved()
    (tmp_path / "campaign.yaml").write_text(as_yaml(resolved))
    assert load_campaign(tmp_path / "campaign.yaml").resolved() == resolved
    (tmp_path / "campaign.yaml").write_text(as_yaml(resolved).replace("seed: 1", "seed: 2"))
    with pytest.raises(BadInput, match="has no effect"):  # a copy that a user has edited is theirs
        load_campaign(tmp_path / "campaign.yaml")


def test_results_of_release_0_1_may_hold_values_without_effect(tmp_path):
    folder = shutil.copytree(ROOT / "test/released/0.1/estimate", tmp_path / "old")
    file = folder / "campaign.yaml"
    file.write_text(file.read_text().replace("channels: 16", "channels: 64"))
    assert load_campaign(file).sensors.lidar.channels == 64
    again = rerun(read_results(folder), tmp_path / "again", "engine=local", passes=1)
    assert again.is_whole and again.campaign.sensors.lidar.channels == 64
    with pytest.raises(BadInput, match=r"sensors\.lidar\.channels: has no effect"):
        load_campaign(file, ["sensors.lidar.channels=32"])


def test_a_resume_may_repeat_the_values_that_its_results_began_with(tmp_path):
    sets, out = ["engine=local", "method=random", CHANNELS], tmp_path / "out"
    conducted(*set_up(load_campaign(AEB, sets, stored=True), out, "test", resume=False))  # unchecked, as 0.1 ran it
    more = load_campaign(AEB, [*sets, "budget.runs=101"], resumes=out)
    assert conducted(*set_up(more, out, "test", resume=True)).summary["runs"] == 101
    with pytest.raises(BadInput, match="has no effect"):
        load_campaign(AEB, sets, resumes=tmp_path / "new")


@pytest.mark.parametrize(
    ("subscribed", "unread"),
    [
        ({LIDAR, "/clock"}, ["radar.z", "radar.range"]),
        ({"sensors/radar/objects", "/tf"}, ["lidar.channels"]),
        ({"ground_truth"}, ["radar.z", "radar.range", "lidar.channels"]),
    ],
)
def test_sensor_keys_are_judged_again_by_what_a_running_stack_reads(subscribed, unread):
    loaded = load("aeb", stack(), "method=table", CHANNELS, "sensors.lidar.x=1", "sensors.radar={z: 1, range: 50}")
    messages = loaded.unread_settings(subscribed)
    assert [it.partition(": has no effect, since ")[0] for it in messages] == [f"sensors.{key}" for key in unread]


def test_a_size_that_is_left_out_stays_that_of_the_scenes_car():
    usual, longer = load("ncap/cpna").car, load("ncap/cpna", "car.length=5").car
    assert (longer.length, longer.width, longer.height) == (5, usual.width, usual.height)


def test_the_options_of_a_ladders_method_need_no_name():
    assert load("intersection", "method.repeats=2").method.repeats == 2


def test_a_refusal_waits_for_no_numerical_library():
    script = (
        "import sys, pathlib, closecall.campaign.file as file\n"
        "try: file.load_campaign(pathlib.Path(sys.argv[1]), sys.argv[2:])\n"
        "except Exception as error: print(error, 'numpy' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, AEB, CHANNELS], text=True)
    assert "has no effect" in printed and printed.endswith("False\n")
