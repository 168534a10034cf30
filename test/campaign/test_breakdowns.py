"""Whatever a user's code, terminal or disk does, a command ends with its reports or with one true message."""

import os
import pty
import shutil
import signal
import subprocess

import pytest
from support.command import closecall, command_line, rows, summary, until
from support.paths import ROOT

from closecall.campaign.file import load_campaign
from closecall.ros import graph
from closecall.ros.network import claimed_network

DETECTOR = """
import ctypes, os, sys, time
{at_import}

class Mine:
    runs = 0

    def __init__(self):
        Mine.runs += 1

    def detect(self, seen):
        if Mine.runs == int(os.environ.get("IN_RUN", 2)) + 1:
            {in_run}
        return []
"""
SCENE = """
import os, sys
from closecall.pedestrian.settings import CrossingSettings
{at_import}

class Mine(CrossingSettings):
    def place(self, inputs):
        {in_run}
        return super().place(inputs)
"""


def campaign(folder, in_run="pass", at_import="", source=DETECTOR, timeout=60):
    (folder / "mine.py").write_text(source.format(in_run=in_run, at_import=at_import))
    part = "scene: mine.py:Mine" if source == SCENE else "detector: {name: python, class: 'mine.py:Mine'}"
    engine = f"engine: {{name: local, timeout: {timeout}}}"
    (folder / "campaign.yaml").write_text(f"{part}\n{engine}\nmethod: random\nbudget: {{runs: 4}}")
    return folder / "campaign.yaml"


def has_reports(folder):
    return all((folder / name).stat().st_size for name in ("summary.json", "report.html", "junit.xml", "runs.csv"))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("os._exit(0)", "ended the process with status 0 in run 2"),
        ("ctypes.string_at(0)", "signal 11 (Segmentation fault) in run 2"),
        ("time.sleep(1000)", "detect() (mine.py, line 13) did not return within 2 s in run 2"),
        ("ctypes.PyDLL(None).sleep(1000)", "no sign of life for 6 s in run 2"),
    ],
)
def test_a_detector_that_ends_the_process_or_hangs(tmp_path, code, cause):
    file, out = campaign(tmp_path, code, timeout=2 if "sleep" in code else 60), tmp_path / "out"
    done = closecall("run", file, "--out", out, status=3)
    assert (done.stdout + done.stderr).count(cause) == 1 and "Traceback" not in done.stderr
    assert has_reports(out) and cause in summary(out)["stopped"] and summary(out)["runs"] == 2


def test_the_coordinator_of_a_launch_file_outlives_a_detector_that_ends_the_process(tmp_path):
    closecall("run", campaign(tmp_path, "os._exit(0)"), "--out", tmp_path / "out", status=3)
    (tmp_path / "out/summary.json").unlink()
    command = ["timeout", "-s", "KILL", "200", *graph.command("coordinator", tmp_path / "out")]
    with claimed_network(load_campaign(tmp_path / "out/campaign.yaml")) as network:
        assert subprocess.run(command, env=os.environ | network | {"IN_RUN": "1"}).returncode == 3
    assert "ended the process with status 0" in summary(tmp_path / "out")["stopped"]


def test_a_run_that_took_the_process_down_stays_in_an_estimates_upper_end(tmp_path):
    campaign(tmp_path, "os._exit(0)")
    sets = [
        "engine=local",
        "method.design=monte_carlo",
        "budget.runs=6",
        f"detector={{name: python, class: '{tmp_path}/mine.py:Mine'}}",
    ]
    run, calm = ("run", ROOT / "config/risk.yaml", "--out"), {"IN_RUN": "99"}
    closecall(*run, tmp_path / "broken", sets=sets, status=3)
    assert "1 runs needed a retry" in closecall(*run, tmp_path / "broken", "--resume", sets=sets, env=calm).stdout
    closecall(*run, tmp_path / "unbroken", sets=sets, env=calm)
    assert summary(tmp_path / "broken")["interval"][1] > summary(tmp_path / "unbroken")["interval"][1]


def test_a_detector_may_use_a_pool_of_spawned_processes(tmp_path):
    pool = "import multiprocessing; assert multiprocessing.get_context('spawn').Pool(1).apply(twice, [2]) == 4"
    file = campaign(tmp_path, f"Mine.runs += 1; {pool}", "def twice(x): return 2 * x")
    closecall("run", file, "--out", tmp_path / "out")


def test_an_error_that_is_not_utf_8_does_not_end_a_node(tmp_path):
    file = campaign(tmp_path, "raise ValueError(os.fsdecode(b'caf\\xe9'))")
    closecall("run", file, "--out", tmp_path / "out", sets=["engine={name: ros, retries: 0}"], status=3)
    assert [row["reason"].count(r"ValueError: caf\udce9") for row in rows(tmp_path / "out")] == [0, 0, 1, 0]


def test_doctor_regress_and_a_resume_after_an_exit_in_c(tmp_path):
    file, out = campaign(tmp_path, "ctypes.CDLL(None).exit(0)"), tmp_path / "out"
    assert "status 0 in run 0" in closecall("doctor", file, status=3, env={"IN_RUN": "0"}).stderr
    closecall("run", file, "--out", out, status=3)
    assert "Finished: 4 runs" in closecall("run", file, "--out", out, "--resume").stdout
    assert "status 0 in run 2" in closecall("regress", out, "--out", tmp_path / "again", status=3).stdout
    assert has_reports(tmp_path / "again")


@pytest.mark.parametrize(
    ("source", "code", "cause"),
    [
        (DETECTOR, "os._exit(0)", "status 0 after loading"),
        (DETECTOR, "while True: pass", "the import (mine.py, line 3) did not return within 3 s"),
        (SCENE, "sys.exit(0)", "ended the program: SystemExit: 0"),
    ],
    ids=["exit", "hang", "scene"],
)
def test_an_import_that_never_comes_back(tmp_path, source, code, cause):
    file = campaign(tmp_path, at_import=code, source=source, timeout=1 if "while" in code else 60)
    (line,) = closecall("run", file, cwd=tmp_path, status=3).stderr.splitlines()
    assert cause in line


def test_a_scene_that_exits_outside_any_run_leaves_reports(tmp_path):
    closecall("run", campaign(tmp_path, "sys.exit(0)", source=SCENE), "--out", tmp_path / "out", status=3)
    assert "SystemExit: 0 (mine.py" in summary(tmp_path / "out")["stopped"]


def test_a_debugger_may_take_its_time(tmp_path):
    file = campaign(tmp_path, "Mine.runs += 1; breakpoint()", timeout=1)
    words = command_line("run", file, "--out", tmp_path / "out")
    done = subprocess.run(words, input=b"!time.sleep(2.5)\nc\n", capture_output=True, timeout=200)
    assert done.returncode == 0 and b"(Pdb)" in done.stdout


def test_an_unruly_detector_changes_neither_the_reports_nor_the_status(tmp_path):
    unruly = "import atexit; atexit.register(os._exit, 0); os.chdir('/'); sys.stdout.close(); os.close(1)"
    campaign(tmp_path, "raise KeyboardInterrupt(os.fsdecode(b'caf\\xe9\\0'))", unruly)
    (tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text("beside the detector")
    done = closecall("run", "campaign.yaml", "--out", "out", cwd=tmp_path, status=3)
    assert has_reports(tmp_path / "out") and "4 runs" in done.stdout
    assert rows(tmp_path / "out")[2]["reason"].startswith(r"KeyboardInterrupt: caf\udce9\x00")
    closecall("regress", "out", cwd=tmp_path, status=3, env={"IN_RUN": "9"})
    assert has_reports(*(tmp_path / "results").iterdir())


@pytest.mark.parametrize("where", ["label", "out", "file"])
def test_a_byte_that_is_not_utf_8_is_refused_before_any_run(tmp_path, where):
    odd = {"label": "a", "out": "b", "file": "c"} | {where: os.fsdecode(b"caf\xe9")}
    (tmp_path / odd["file"]).mkdir()
    file, out = campaign(tmp_path / odd["file"]), tmp_path / odd["out"]
    (line,) = closecall("run", file, "--out", out, sets=[f"label={odd['label']}"], status=2).stderr.splitlines()
    assert "not UTF-8" in line and not out.exists()


def test_a_scene_that_changes_folder(tmp_path):
    campaign(tmp_path, "os.chdir('/usr')", "os.chdir('/')", SCENE)
    closecall("run", "campaign.yaml", cwd=tmp_path)
    assert has_reports(*(tmp_path / "results").iterdir())


def test_a_closed_terminal_gives_reports(tmp_path):
    file = campaign(tmp_path, "open(os.environ['MARK'], 'w'); time.sleep(0.02); print('still here')")
    terminal, its_other_end = pty.openpty()
    words = command_line("run", file, "--out", tmp_path / "out", sets=["budget.runs=1000000"])
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), its_other_end)
    process = subprocess.Popen(["setsid", "--ctty", *words], env=os.environ | {"MARK": f"{tmp_path}/mark"}, **streams)
    try:
        os.close(its_other_end)
        os.set_blocking(terminal, False)
        until(lambda: drained(terminal) and (tmp_path / "mark").exists())
        os.close(terminal)
        assert process.wait(200) == 3
    finally:
        process.send_signal(signal.SIGKILL)
    assert has_reports(tmp_path / "out")
    assert (summary(tmp_path / "out")["stopped"], summary(tmp_path / "out")["errors"]) == ("it was interrupted", 0)


def drained(terminal):
    try:
        return not os.read(terminal, 1 << 16)
    except BlockingIOError:
        return True


@pytest.mark.parametrize("name", ["search", "early_search"])
def test_a_folder_of_an_older_release_is_not_resumed_and_stays_as_it_is(tmp_path, name):
    frozen = ROOT / "test/released/0.1" / name
    out = shutil.copytree(frozen, tmp_path / "out")
    done = closecall("run", out / "campaign.yaml", "--out", out, "--resume", sets=["engine=local"], status=2)
    (line,) = done.stderr.splitlines()
    assert "closecall 0.1.0 made it" in line
    assert (out / "store.sqlite").read_bytes() == (frozen / "store.sqlite").read_bytes()
