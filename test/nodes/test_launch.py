"""The launch files, under the real `ros2 launch`."""

import signal
import subprocess

import psutil
import pytest
from support.command import closecall, is_gone, rows, summary, until
from support.paths import CONFIG, ROOT
from support.skips import needs_launch

pytestmark = needs_launch


def launch(file, *arguments):
    return ["timeout", "-s", "KILL", "200", "ros2", "launch", str(ROOT / "launch" / file), *arguments]


def test_launch_and_the_command_line_give_the_same_campaign(tmp_path):
    arguments = (
        f"campaign:={CONFIG}/aeb.yaml",
        f"out:={tmp_path}/launched",
        "set:=seed=4 method=random",
        "budget.runs:=6",
    )
    assert subprocess.run(launch("campaign.launch.py", *arguments)).returncode == 0
    closecall("run", CONFIG / "aeb.yaml", "--out", tmp_path / "run", sets=["seed=4", "method=random", "budget.runs=6"])
    assert rows(tmp_path / "launched") == rows(tmp_path / "run")


def test_a_dead_node_and_bad_input_reach_the_shell(tmp_path):
    (tmp_path / "t.csv").write_text("25,-3,90,2,20\n25,-3,90,2,21\n25,-3,90,2,22\n")
    dying = f"{ROOT}/test/stacks/plugins.py:AtSpeed"
    (tmp_path / "c.yaml").write_text(
        f"detector: {{name: python, class: '{dying}', options: {{speed: 21, does: die}}}}\n"
        "method: {name: table, file: t.csv}\nengine: {retries: 1}"
    )
    command = launch("campaign.launch.py", f"campaign:={tmp_path}/c.yaml", f"out:={tmp_path}/out")
    assert subprocess.run(command).returncode == 1
    assert [row["verdict"] == "error" for row in rows(tmp_path / "out")] == [False, True, False]
    refused = subprocess.run([*command, "buget.runs:=5"], capture_output=True, text=True)
    assert refused.returncode == 1 and "did you mean 'budget'" in refused.stdout
    refused = subprocess.run([*command, "fail-on-failure:=true"], capture_output=True, text=True)
    assert refused.returncode == 1 and "did you mean 'fail_on_failure'" in refused.stdout


def test_an_argument_may_supply_what_the_file_lacks(tmp_path):
    (tmp_path / "t.csv").write_text("20,50\n")
    (tmp_path / "c.yaml").write_text("method: {name: table, file: elsewhere.csv}\nengine: local")
    arguments = (
        f"campaign:={tmp_path}/c.yaml",
        f"out:={tmp_path}/out",
        "scene:=ncap_cpna",
        f"method.file:={tmp_path}/t.csv",
    )
    assert subprocess.run(launch("campaign.launch.py", *arguments)).returncode == 0
    assert [row["impact_location"] for row in rows(tmp_path / "out")] == ["50"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_stopping_the_launcher_leaves_no_node(tmp_path, number):
    command = launch("campaign.launch.py", f"out:={tmp_path}", "budget.runs:=9999", "record:=all")
    with psutil.Popen(command, stdin=subprocess.DEVNULL) as guard:
        until(lambda: len(list(tmp_path.glob("bags/*"))) >= 3)
        processes = guard.children(recursive=True)
        processes[0].send_signal(number)
        until(lambda: all(map(is_gone, processes)))
        assert guard.wait() != 0
    totals = summary(tmp_path)
    assert not totals["finished"] and totals["errors"] == 0 and totals["runs"] >= 3


def test_serve_runs_a_goal_and_stays_up(tmp_path, monkeypatch):
    from support.action import Client

    from closecall.ros.link import ros_node

    monkeypatch.setenv("ROS_DOMAIN_ID", "16")
    with psutil.Popen(launch("serve.launch.py", f"out:={tmp_path}"), stdin=subprocess.DEVNULL) as guard:
        try:
            with ros_node("client", []) as node:
                client = Client(node, tmp_path)
                assert [client.run(f"budget.runs={runs}").result.runs for runs in (2, 3)] == [2, 3]
        finally:
            guard.children()[0].send_signal(signal.SIGINT)
            guard.wait(60)


def test_a_limit_on_the_probability_reaches_the_shell(tmp_path):
    arguments = f"campaign:={ROOT}/config/risk.yaml", "engine.name:=local", "budget.runs:=24", "max_probability:=0.01"
    done = subprocess.run(launch("campaign.launch.py", *arguments, f"out:={tmp_path}"), capture_output=True, text=True)
    assert done.returncode == 1 and "The limit of 0.01 is NOT met" in done.stdout
