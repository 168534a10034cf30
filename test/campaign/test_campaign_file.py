import pytest
from support.command import closecall
from support.paths import CONFIG
from support.scenes import campaign_of

from closecall.campaign.file import as_yaml, load_campaign
from closecall.errors import BadInput


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 1\nbuget: {runs: 5}", "line 2: buget: unknown key; did you mean 'budget'"),
        ("method:\n  name: nsga2\n  population: 5", "line 3: method.population: unknown key"),
        ("inputs:\n  car_speed: {min: 20, max: 5}", "line 2: inputs.car_speed: the range is reversed"),
        ("inputs:\n  car_speed: {min: 30}", "line 2: inputs.car_speed: the range is reversed"),
        ("inputs:\n  ped_x: .nan", "line 2: inputs.ped_x: should be a finite number"),
        ("inputs:\n  speed: 3", "line 2: inputs.speed: unknown input"),
        ("detector: {name: refrence}", "did you mean 'reference'"),
        ("seed: 1\nseed: 2", "line 2: seed is given twice"),
        ("detector: {name: external, topic: a, type: geometry_msgs/PoseArray}", "detector.latency: is required"),
        ("budget: {runs: 5\n", "not valid YAML"),
    ],
)
def test_a_fault_is_refused_with_its_file_place_and_cause(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(BadInput, match=f"c.yaml.*{message}"):
        load_campaign(tmp_path / "c.yaml")


def test_a_broken_row_is_refused_before_anything_starts(tmp_path):
    (tmp_path / "t.csv").write_text("40,-5,90,2,10\n40,-5,90,nan,10\n")
    sets = ["method.name=table", "method.file=t.csv"]
    done = closecall("run", CONFIG / "pedestrian.yaml", "--out", "out", sets=sets, status=2, cwd=tmp_path)
    assert "t.csv, line 2: ped_speed is 'nan'" in done.stderr and not (tmp_path / "out").exists()


def test_a_new_name_drops_the_old_options_in_any_order():
    for overrides in ["method.name=random"], ["method.repeats=2", "method.name=table"]:
        assert load_campaign(CONFIG / "pedestrian.yaml", overrides).method.name == overrides[-1].partition("=")[2]


def test_any_detector_but_the_mock_gets_brakes():
    assert campaign_of().brakes.name == "none"
    assert load_campaign(CONFIG / "pedestrian.yaml", ["detector.name=reference"]).brakes.name == "reference"
    assert campaign_of("detector.name=reference", "brakes.name=none").rule == "late_detection"


@pytest.mark.parametrize("name", ["pedestrian", "aeb"])
def test_the_resolved_campaign_reads_back_as_itself(tmp_path, name):
    text = as_yaml(load_campaign(CONFIG / f"{name}.yaml").resolved())
    (tmp_path / "c.yaml").write_text(text)
    assert as_yaml(load_campaign(tmp_path / "c.yaml").resolved()) == text
