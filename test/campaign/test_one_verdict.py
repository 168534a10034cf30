"""A scene of one's own that misbehaves gets the same answer from the local engine, the graph and `score`."""

import csv
import io
from pathlib import Path

import pytest
from support.command import closecall, rows
from support.results import campaign

from closecall.errors import BadInput

SCENES = Path(__file__).with_name("scenes")
MARGIN, TIME = '{"margin": np.inf}', "Frame(tick, tick * TICK,"


def edited(folder, old, new, scene="Infinite"):
    source = (SCENES / "odd.py").read_text()
    assert old in source
    (folder / "odd.py").write_text(source.replace(old, new))
    (folder / "odd.yaml").write_text(f"scene: odd.py:{scene}\nmethod: random\nbudget: {{runs: 1}}")
    return folder / "odd.yaml"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (MARGIN, MARGIN, "margin is infinite"),
        (MARGIN, '{"margin": np.nan}', "margin is not a number"),
        (MARGIN, '{"Margin": 1.0}', "lack margin"),
        (MARGIN, '{"margin": "1.5"}', "margin as '1.5'"),
        (MARGIN, '{"margin": np.True_}', "margin as True"),
        (MARGIN, '{"margin": np.ones(2)}', "which is not a number"),
        (MARGIN, "None", "returned None"),
        (TIME, "Frame(tick, 0.0,", "time does not advance"),
        (TIME, "Frame(tick, 1 - 1 / (1 + tick),", "time does not advance"),
        (TIME, "Frame(tick, np.nan,", "time of tick 1 is not a number"),
        (TIME, "Frame(0, self.frame.time + TICK,", "ticks must count up"),
        ("frame.time >= 1", "False", "horizon of 1 s"),
    ],
)
def test_a_run_that_cannot_be_judged_is_an_error_with_its_cause(tmp_path, old, new, cause):
    results = campaign(tmp_path / "out", file=edited(tmp_path, old, new))
    (run,) = rows(results.folder)
    assert (run["verdict"], results.exit_status()) == ("error", 3) and cause in run["reason"]


@pytest.mark.parametrize("horizon", ["pass", "horizon = np.nan", "horizon = np.inf", "horizon = '8'", "horizon = 0"])
def test_a_scene_with_no_usable_horizon_is_refused_before_it_runs(tmp_path, horizon):
    with pytest.raises(BadInput, match="OneSecond needs a horizon"):
        campaign(tmp_path / "out", file=edited(tmp_path, "horizon = 1.0", horizon))
    assert not (tmp_path / "out").exists()


def scored(bag, file, status):
    (row,) = csv.DictReader(io.StringIO(closecall("score", bag, "--campaign", file, status=status).stdout))
    return row


def test_an_infinite_margin_is_an_error_on_the_graph_and_in_its_bag(tmp_path):
    out, file = tmp_path / "out", SCENES / "infinite.yaml"
    closecall("run", file, "--out", out, sets=["record=failures"], status=3)
    for row in rows(out)[0], scored(out / "bags/run_000000", file, 3):
        assert (row["verdict"], row["reason"]) == ("error", "margin is infinite: the run is undecided")
    assert "lack margin" in scored(out / "bags/run_000000", edited(tmp_path, MARGIN, "{}"), 3)["reason"]


def test_an_endless_run_is_an_error_at_the_horizon_on_the_graph_and_in_its_bag(tmp_path):
    file = SCENES / "endless.yaml"
    closecall("run", file, "--out", tmp_path, sets=["engine={name: ros, retries: 0}"], status=3)
    assert "horizon of 1 s" in rows(tmp_path)[0]["reason"]
    assert scored(tmp_path / "bags/run_000000", file, 3)["verdict"] == "error"
