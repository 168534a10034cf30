"""The coordinator as an action server, from a real client."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from action_msgs.msg import GoalStatus
from support.action import Client
from support.command import rows
from support.paths import ROOT
from support.scenes import campaign_of

from closecall.campaign.file import as_yaml
from closecall.ros import graph
from closecall.ros.link import ros_node
from closecall.ros.supervisor import running_workers

# A file that the detector itself rewrites must not look like an edit to the next goal.
KEEPS_A_FILE = """
class KeepsAFile(Camera):
    def __init__(self):
        import pathlib, time

        super().__init__()
        pathlib.Path(__file__).with_name("state.txt").write_text(str(time.time_ns()))
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    results = tmp_path_factory.mktemp("served")
    (plugins := results / "plugins.py").write_text((ROOT / "test/stacks/plugins.py").read_text() + KEEPS_A_FILE)
    (results / "state.txt").write_text("0")
    campaign = campaign_of("engine.name=ros", "detector.name=python", f"detector.class={plugins}:KeepsAFile")
    (folder := results / ".graph").mkdir()
    (folder / "campaign.yaml").write_text(as_yaml(campaign.resolved()))
    command = ["timeout", "-s", "KILL", "280", *graph.command("coordinator", folder), "--serve"]
    with running_workers(campaign, folder), subprocess.Popen(command) as coordinator, ros_node("client", []) as node:
        try:
            yield Client(node, results)
        finally:
            coordinator.terminate()
            assert coordinator.wait(60) == 0


def test_progress_a_second_goal_cancel_and_resume(client):
    handle = client.send("budget.runs=5000", "seed=3", name="long")
    client.await_runs(5)
    progress = client.feedback[-1]
    assert progress.planned_runs == 5000 and {it.name for it in progress.front[0].values} >= {"min_dist", "margin"}
    assert not client.send().accepted
    client.answer(handle.cancel_goal_async())
    cancelled = client.answer(handle.get_result_async())
    kept = rows(client.results / "long")
    assert cancelled.status == GoalStatus.STATUS_CANCELED and cancelled.result.runs == len(kept) >= 5

    resumed = client.run(f"budget.runs={len(kept) + 3}", "seed=3", name="long", resume=True)
    assert resumed.status == GoalStatus.STATUS_SUCCEEDED and json.loads(resumed.result.summary)["finished"]
    assert rows(client.results / "long")[:-3] == kept


def test_a_goal_may_run_a_table_in_the_results_folder(client):
    (client.results / "t.csv").write_text("40,-5,90,2,10\n")
    assert client.run("method.name=table", "method.file=t.csv").result.runs == 1


def test_an_unforeseen_error_aborts_that_goal_alone(client):
    client.run("budget.runs=1", name="odd")
    with closing(sqlite3.connect(client.results / "odd/store.sqlite")) as store, store:
        store.execute("UPDATE facts SET json = '7' WHERE name = 'tested'")
    aborted = client.run("budget.runs=2", name="odd", resume=True)
    assert aborted.status == GoalStatus.STATUS_ABORTED and aborted.result.message
    assert client.run("budget.runs=1").status == GoalStatus.STATUS_SUCCEEDED


def test_a_goal_is_refused_once_the_running_detector_is_not_the_one_on_disk(client):
    file = client.results / "plugins.py"
    file.write_text((loaded := file.read_text()) + "# edited\n")
    refused = client.run("budget.runs=1")
    file.write_text(loaded)
    assert refused.result.exit_status == 2 and "plugins.py has changed" in refused.result.message


@pytest.mark.parametrize(
    ("overrides", "name", "cause"),
    [
        (["detector.name=python"], "", "may set only"),
        (["method={name: table, file: ../t.csv}"], "", "must lie inside"),
        ([], "../elsewhere", "plain folder name"),
        (["budget.runs=-1"], "", "budget.runs"),
        (["budget.runs=1.000"], "", "ambiguous"),
        (["method={name: table, file: ~missing/cases.csv}"], "", "home folder"),
        (['method={name: table, file: "a\\0b"}'], "", "no path can have"),
        ([f"method={{name: table, file: {'x' * 300}}}"], "", "too long"),
        (['inputs={"\\0": 1}'], "", "unknown input"),
    ],
)
def test_a_goal_can_neither_run_code_nor_leave_the_results_folder(client, overrides, name, cause):
    refused = client.run(*overrides, name=name)
    assert refused.status == GoalStatus.STATUS_ABORTED and refused.result.exit_status == 2
    assert cause in refused.result.message
