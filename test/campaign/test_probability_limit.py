"""--max-probability, and what keeps the upper end certain in a campaign that is broken off or retried."""

import json
import shutil
from contextlib import nullcontext
from xml.etree import ElementTree

import numpy as np
import pytest
from support.command import closecall, rows, summary
from support.paths import CONFIG, ROOT

from closecall.campaign.file import load_campaign
from closecall.campaign.runs import Runs
from closecall.conduct import conduct, set_up
from closecall.engines.local import LocalEngine

RISK, LOCAL = CONFIG / "risk.yaml", "engine.name=local"
STORED = ROOT / "test/released/0.1/estimate"


def limit_case(folder):
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    (case,) = (case for case in cases if case.get("name") == "the failure probability is within its limit")
    return case


def test_a_limit_is_missed_and_then_met_by_the_runs_that_were_forecast(tmp_path):
    run = "run", RISK, "--out", tmp_path, "--max-probability", 0.08
    printed = closecall(*run, sets=[LOCAL, "budget.runs=70"], status=1).stdout
    early = rows(tmp_path)
    assert summary(tmp_path)["probability"] < 0.08 < summary(tmp_path)["interval"][1]
    assert limit_case(tmp_path).find("failure") is not None and summary(tmp_path)["within_max_probability"] is False
    more = int(printed.partition("About ")[2].partition(" more runs")[0])

    printed = closecall(*run, "--resume", sets=[LOCAL, f"budget.runs={70 + 3 * more}"]).stdout
    assert "The limit of 0.08 is met" in printed and limit_case(tmp_path).find("failure") is None
    assert rows(tmp_path)[:70] == early
    closecall("report", tmp_path, "--max-probability", 0.001, status=1)
    assert "The limit of 0.001 is NOT met" in (tmp_path / "report.html").read_text()
    assert "without its limit" in closecall(*run[:-2], "--resume", sets=[LOCAL], status=2).stderr
    closecall(*run[:-1], 0.5, "--resume", sets=[LOCAL, f"budget.runs={70 + 3 * more}"])


def test_a_study_that_stopped_at_its_precision_can_go_on_towards_its_limit(tmp_path):
    run, sets = ("run", RISK, "--out", tmp_path), [LOCAL, "budget.runs=3000", "method.design=monte_carlo"]
    printed = closecall(*run, "--max-probability", 0.035, sets=[*sets, "method.precision=0.9"], status=1).stdout
    assert "Resume with no precision" in printed and summary(tmp_path)["runs"] < 3000
    closecall(*run, "--max-probability", 0.035, "--resume", sets=sets)
    assert summary(tmp_path)["runs"] == 3000


def test_a_campaign_that_was_killed_meets_no_limit(tmp_path):
    set_up(load_campaign(RISK, [LOCAL, "method.max_probability=0.9"]), tmp_path, "risk", resume=False)
    closecall("report", tmp_path, status=3)
    assert "no estimate yet" in limit_case(tmp_path).find("failure").get("message")


def test_too_few_runs_are_not_green_though_none_failed(tmp_path):
    sets = [LOCAL, "budget.runs=20", "method.design=monte_carlo", "method.max_probability=0.01"]
    closecall("run", RISK, "--out", tmp_path, sets=sets, status=1)
    assert (summary(tmp_path)["failures"], summary(tmp_path)["verdict"]) == (0, "fail")


@pytest.mark.parametrize(
    ("campaign", "limit", "sets", "words"),
    [
        ("aeb.yaml", 0.1, [], "needs an estimate"),
        ("risk.yaml", 0.1, ["method.design=published"], "no interval"),
        ("risk.yaml", 5, [], "max_probability"),
        ("risk.yaml", "nan", [], "max_probability"),
    ],
)
def test_a_limit_that_cannot_be_judged_is_refused_before_any_run(tmp_path, campaign, limit, sets, words):
    run = "run", CONFIG / campaign, "--out", tmp_path / "out", "--max-probability", limit
    assert words in closecall(*run, sets=[LOCAL, *sets], status=2).stderr
    assert not (tmp_path / "out").exists()


def test_an_estimate_of_release_0_1_keeps_its_figures_and_meets_no_limit(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    printed = closecall("report", tmp_path, "--max-probability", 0.9, status=1).stdout
    assert summary(tmp_path)["interval"] == json.loads((STORED / "summary.json").read_text())["interval"]
    for text in printed, (tmp_path / "report.html").read_text():
        assert "assumes that every failure region has been found" in text and "Whatever the system" not in text
    closecall("report", tmp_path)


class Altered(LocalEngine):
    def __init__(self, scene, alter):
        super().__init__(scene)
        self._alter = alter

    def run(self, scenarios, stop, enough=lambda: False):
        yield from self._alter(scenarios, Runs.joined(list(super().run(scenarios, stop))))


def conducted(folder, design, alter=lambda plan, scenarios, runs: [runs], resume=False):
    campaign = load_campaign(RISK, [LOCAL, "budget.runs=130", f"method.design={design}"])
    plan, _ = set_up(campaign, folder, "risk", resume=resume)
    engine = Altered(plan.scene, lambda *given: alter(plan, *given))
    return conduct(plan, folder, nullcontext(engine), lambda totals: None, lambda: False).summary


@pytest.mark.parametrize("design", ["adaptive", "monte_carlo"])
def test_errors_that_a_resume_retries_or_drops_stay_in_the_upper_end(tmp_path, design):
    def outage(plan, scenarios, runs):
        broken = Runs.of(scenarios, plan.scene, reason="the simulator is gone")
        return [part for part in (runs[runs.run < 55], broken[broken.run >= 55]) if len(part)]

    unbroken = conducted(tmp_path / "unbroken", design)
    errors = conducted(tmp_path / "broken", design, outage)["errors"]
    mended = conducted(tmp_path / "broken", design, resume=True)
    assert errors >= 20 and mended["errors"] == 0 and mended["dropped_errors"]
    assert mended["probability"] == unbroken["probability"]
    assert mended["interval"][1] > unbroken["interval"][1] + 0.1 and "interval_if_complete" not in mended
    assert (
        f"{errors} runs needed a retry. Such runs count as failures in the upper end."
        in mended["estimate"]["assumptions"]
    )
    assert conducted(tmp_path / "broken", design, resume=True)["interval"] == mended["interval"]


@pytest.mark.parametrize("design", ["adaptive", "monte_carlo"])
def test_runs_that_overtook_an_unfinished_one_are_not_counted(tmp_path, design):
    def run_43_never_ends(plan, scenarios, runs):
        return [runs[row : row + 1] for row in np.flatnonzero(runs.run != 43)[::-1]]

    stopped = conducted(tmp_path, design, run_43_never_ends)
    assert stopped["runs"] > 43 == stopped["estimate"]["history"][-1]["runs"] == stopped["estimate"]["audit_runs"]
