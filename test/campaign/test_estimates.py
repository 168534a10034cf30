import numpy as np
import pytest
from scene_problems import Scene
from support.command import closecall, rows, summary
from support.paths import CONFIG

from closecall import estimate
from closecall.campaign.file import load_campaign
from closecall.campaign.results import read_results
from closecall.conduct import conduct, set_up
from closecall.engines.choice import open_engine
from closecall.report.estimate import figures

RISK = CONFIG / "risk.yaml"
LOCAL = "engine.name=local"


def conducted(folder, *sets, stop_at=np.inf, resume=False):
    plan, _ = set_up(load_campaign(RISK, [LOCAL, *sets]), folder, "risk", resume=resume)
    done = [0]

    def stop():
        return done[-1] >= stop_at

    engine = open_engine(plan.campaign, plan.scene, folder, stop)
    return conduct(plan, folder, engine, lambda totals: done.append(totals.counts["runs"]), stop)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("risk") / "whole"
    return folder, closecall("run", RISK, "--out", folder, sets=[LOCAL]).stdout


def test_the_shipped_campaign_states_its_figure_and_what_it_assumes(whole):
    folder, printed = whole
    found = summary(folder)
    assert found["runs"] == found["estimate"]["audit_runs"] == 300 and "maps" not in found
    assert f"Failure probability: {found['probability']:.3g}" in printed
    for words in "per encounter", "independent", "cut off", "Whatever the system", "every failure region":
        assert words in printed and words in (folder / "report.html").read_text()


def test_estimates_agree_with_monte_carlo_and_are_sharper():
    scene = Scene("risk.yaml")
    truth = estimate(scene, scene.inputs, runs=40_000, design="monte_carlo").probability
    risks = [estimate(scene.seeded(seed), scene.inputs, seed=seed, guide=scene.guide) for seed in range(8)]
    assert np.mean([risk.probability for risk in risks]) == pytest.approx(truth, rel=0.25)
    assert sum(risk.interval[0] <= truth <= risk.interval[1] for risk in risks) == 8
    assert np.median([np.ptp(risk.interval_if_complete or risk.interval) for risk in risks]) / 2 < 0.8 * truth


def test_a_stopped_estimate_has_an_interval_and_resumes_to_the_same_answer(whole, tmp_path):
    stopped = conducted(tmp_path, stop_at=100).summary
    assert not stopped["finished"] and stopped["interval"][0] < 0.021 < stopped["interval"][1] < 0.3
    resumed, unbroken = conducted(tmp_path, resume=True).summary, summary(whole[0])
    assert rows(tmp_path) == rows(whole[0])
    assert (resumed["probability"], resumed["interval"]) == (unbroken["probability"], unbroken["interval"])


def test_the_plots_of_a_campaign(whole):
    progress, surrogate, *acquisitions = figures(read_results(whole[0])).values()
    assert progress["data"][-1]["y"][-1] == summary(whole[0])["probability"]
    assert sum(len(trace["x"]) for trace in surrogate["data"][1:]) == 300
    assert [np.max(figure["data"][0]["z"]) for figure in acquisitions] == [1, 1, 1]


def test_the_guide_marks_the_collision_course():
    scene = Scene("risk.yaml", "brakes=none", "fail_on=contact")
    risk = estimate(scene, scene.inputs, runs=3000, design="monte_carlo")
    assert np.mean((np.abs(scene.guide(risk.points)[:, 0]) <= 1) == risk.outcomes.failed) > 0.98
