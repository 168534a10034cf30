"""What a campaign as a whole is said to have shown: by its exit status, its summary, its JUnit file and its page."""

from xml.etree import ElementTree

import pytest
from support.command import closecall, rows, summary
from support.paths import CONFIG
from support.results import AEB, campaign, plugged, random_campaign, resumed

from closecall.gate.comparison import compare
from closecall.gate.listing import as_words
from closecall.report.text import closing_summary

FAR = "inputs.ped_y=-15", "inputs.ped_speed=1", "inputs.car_speed=[15,25]"  # nobody comes near the car
FLAKY = """
import os
class Flaky:
    def detect(self, observation):
        if observation.speed > 20 and os.environ["BREAKS"]:
            raise RuntimeError(os.environ["BREAKS"])
        return []
"""


def junit(folder):
    return ElementTree.parse(folder / "junit.xml").find("testsuite")


def flaky(folder):
    (folder / "flaky.py").write_text(FLAKY)
    return f"detector={{name: python, class: '{folder}/flaky.py:Flaky'}}"


def test_a_stack_that_always_brakes_fails_the_gate_though_it_hits_nobody(tmp_path):
    out = tmp_path / "out"
    sets = ["engine=local", "method=random", "budget.runs=10", *FAR, *plugged(tmp_path, "Phantom")]
    done = closecall("run", AEB, "--out", out, "--fail-on-failure", sets=sets, status=1)
    assert "0 failures, 0 errors, 10 false alarms (too many)" in done.stdout
    assert "braked in 10 of the 10 runs" in junit(out).find("testcase/failure").get("message")
    assert '<header class="fail">' in (out / "report.html").read_text()
    assert summary(out)["too_many_false_alarms"]


def test_some_false_alarms_fail_only_a_stricter_limit(tmp_path):
    for limit, is_too_many in ((), False), (["false_alarm_limit=0"], True):
        results = random_campaign(tmp_path / str(is_too_many), 500, *limit)
        runs = rows(results.folder)
        unbraked = sum((run["verdict"], run["braked"]) == ("pass", "0") for run in runs)
        assert results.summary["needed_no_braking"] - unbraked == results.summary["false_alarms"] > 0
        assert results.brakes_too_readily == is_too_many


@pytest.mark.parametrize(("runs", "too_many"), [(2, False), (3, True)])
def test_too_few_chances_for_a_false_alarm_are_named(tmp_path, runs, too_many):
    results = random_campaign(tmp_path / "out", runs, *FAR, *plugged(tmp_path, "Phantom"))
    assert results.brakes_too_readily == too_many
    assert ("False alarms were hardly tested" in closing_summary(results)) != too_many


@pytest.mark.parametrize("scene", ["cpna", "cpla"])
def test_the_reference_stack_passes_a_grid_and_one_that_always_brakes_does_not(tmp_path, scene):
    grid = CONFIG / f"ncap/{scene}.yaml"
    assert campaign(tmp_path / "honest", file=grid).exit_status(fail_on_failure=True) == 0
    always = campaign(tmp_path / "always", "inputs.car_speed.min=5", *plugged(tmp_path, "Phantom"), file=grid)
    assert (always.summary["failures"], always.exit_status(fail_on_failure=True)) == (0, 1)
    assert "no contact, false alarm" in (always.folder / "report.html").read_text()


def test_a_campaign_without_a_run_has_no_verdict(tmp_path):
    results = campaign(tmp_path / "out", "budget={seconds: 1e-9}", *plugged(tmp_path, "Phantom"))
    assert (results.summary["runs"], results.exit_status(), junit(results.folder).get("errors")) == (0, 3, "1")
    assert closing_summary(results).startswith("UNFINISHED")


def test_an_error_that_a_resume_mends_shows_as_a_retry(tmp_path, monkeypatch):
    out, sets = tmp_path / "out", ["method=random", "budget.runs=8", *FAR, flaky(tmp_path)]
    monkeypatch.setenv("BREAKS", "first cause")
    campaign(out, *sets)
    broken = [int(row["run"]) for row in rows(out) if row["verdict"] == "error"]
    monkeypatch.setenv("BREAKS", "second cause")
    assert resumed(out, *sets).summary["errors"] == len(broken) > 0
    monkeypatch.setenv("BREAKS", "")
    results = resumed(out, *sets)
    [(cause, runs)] = results.summary["retry_causes"].items()
    assert ("first cause" in cause, runs, results.exit_status()) == (True, broken, 0)
    assert f"{len(broken)} retried" in closing_summary(results)
    assert len(junit(out).findall("testcase/flakyError")) == len(broken)
    assert "ended only at a retry" in (out / "report.html").read_text()
    assert "ended only at a retry" in as_words(compare(campaign(tmp_path / "sound", *sets), results, 0.1))


def test_errors_that_a_resumed_search_drops_are_counted(tmp_path, monkeypatch):
    out, sets = tmp_path / "out", ["budget.runs=20", *FAR, "inputs.car_speed=[21,25]", flaky(tmp_path)]
    monkeypatch.setenv("BREAKS", "no licence")
    assert campaign(out, *sets).summary["errors"] == 20
    monkeypatch.setenv("BREAKS", "")
    results = resumed(out, *sets)
    assert (results.completed_by_retry, *results.summary["dropped_errors"].values()) == (10, 10)
    assert "Dropped, for a resume to run anew: 10 errors" in closing_summary(results)


def test_the_bag_of_an_error_outlives_the_resume_that_mends_it(tmp_path):
    pytest.importorskip("rclpy")
    out = tmp_path / "out"
    sets = ["method=random", "budget.runs=1", *FAR, "inputs.car_speed=24", flaky(tmp_path), "engine.retries=0"]
    closecall("run", AEB, "--out", out, sets=sets, env={"BREAKS": "first cause"}, status=3)
    bag = out / "bags/run_000000"
    first = {file.name: file.read_bytes() for file in bag.iterdir()}
    for breaks, status in ("second cause", 3), ("", 0):
        closecall("run", AEB, "--out", out, "--resume", sets=sets, env={"BREAKS": breaks}, status=status)
        assert {file.name: file.read_bytes() for file in (bag / "first_try").iterdir()} == first
    assert "metadata.yaml" in first
    assert [file.name for file in bag.iterdir()] == ["first_try"]
    assert "this run has no bag" in (out / "report.html").read_text()
