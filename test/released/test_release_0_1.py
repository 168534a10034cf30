"""What release 0.1 stored opens whole. Never write `0.1/` again: add a folder for each later release.

`runs/` holds the runs.csv of each shipped campaign; those of CARLA and Pro-SiVIC are from the stand-ins.
"""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from support.command import closecall, rows, summary
from support.paths import ROOT

from closecall.campaign.store import Store

FROZEN = Path(__file__).with_name("0.1")


@pytest.mark.parametrize("name", ["search", "early_search", "estimate", "drive"])
def test_a_results_folder_opens_with_every_value(tmp_path, name):
    shutil.copytree(FROZEN / name, tmp_path, dirs_exist_ok=True)
    (tmp_path / "runs.csv").unlink()
    closecall("report", tmp_path)
    stored = rows(FROZEN / name)
    assert [{key: row[key] for key in stored[0]} for row in rows(tmp_path)] == stored
    assert summary(tmp_path)["failures"] == sum(row["verdict"] == "fail" for row in stored) > 0
    if (FROZEN / name / "summary.json").exists():
        before = json.loads((FROZEN / name / "summary.json").read_text())
        figures = before.keys() - {"caveats", "format"}
        assert {key: summary(tmp_path)[key] for key in figures} == {key: before[key] for key in figures}


def test_a_bag_scores_as_it_did():
    (now,) = csv.DictReader(io.StringIO(closecall("score", FROZEN / "search/bags/run_000010").stdout))
    (stored,) = rows(FROZEN, "bag_score.csv")
    assert {key: now[key] for key in stored} == stored


def test_scoring_by_another_campaign_names_the_differences_and_refuses_another_scene():
    bag = next((FROZEN / "search/bags").iterdir())
    named = closecall("score", bag, "--campaign", ROOT / "config/pedestrian.yaml").stderr
    assert "judged with detector.name 'mock', though the campaign ran with 'reference'" in named
    assert "another scene" in closecall("score", bag, "--campaign", ROOT / "config/ncap/cpna.yaml", status=2).stderr


def test_a_euro_ncap_run_of_release_0_1_is_not_exported_as_the_mended_scene(tmp_path):
    closecall("run", ROOT / "config/ncap/cpla.yaml", "--out", tmp_path, sets=["engine=local"])
    with Store(tmp_path, writable=True) as store:
        store.note(tested=store.fact("tested") | {"closecall": "0.1.0"})
    assert "closecall regress" in closecall("export", tmp_path, 20, status=2).stderr


def test_a_ladder_is_still_proved_and_drives_as_it_did(tmp_path):
    closecall("intersection", "check", FROZEN / "ladder")
    closecall("intersection", "drive", FROZEN / "ladder", "--out", tmp_path, sets=["engine=local"])
    assert [row["verdict"] for row in rows(tmp_path)] == [row["verdict"] for row in rows(FROZEN / "drive")]


@pytest.mark.parametrize(
    "campaign",
    [
        "config/aeb",
        "config/pedestrian",
        "config/risk",
        "config/intersection",
        "examples/own_scene/bus_stop",
        "examples/python_detector/campaign",
    ],
)
def test_the_runs_of_a_shipped_campaign_get_the_same_verdicts_from_their_seeds(tmp_path, campaign):
    table = FROZEN / "runs" / f"{campaign.replace('/', '-')}.csv"
    sets = ["engine=local", "method=table", f"method.file={table}"]
    closecall("run", ROOT / f"{campaign}.yaml", "--out", tmp_path, sets=sets)
    stored, now = rows(table.parent, table.name), rows(tmp_path)
    assert [row["verdict"] for row in now] == [row["verdict"] for row in stored]
    assert [float(row["margin"]) for row in now] == pytest.approx([float(row["margin"]) for row in stored], abs=1e-9)


@pytest.mark.parametrize("name", ["cpna", "cpfa", "cpnco", "cpla", "cpla_fast", "between"])
def test_the_euro_ncap_runs_keep_their_verdicts_though_their_scenes_have_changed(tmp_path, name):
    table = FROZEN / f"runs/config-ncap-{name}.csv"
    sets = ["engine=local", "method=table", f"method.file={table}"]
    closecall("run", ROOT / f"config/ncap/{name}.yaml", "--out", tmp_path, sets=sets)
    assert [row["verdict"] for row in rows(tmp_path)] == [row["verdict"] for row in rows(table.parent, table.name)]
