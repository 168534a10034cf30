import os
import re
import shutil
import signal

import pytest
import recovery
from night.campaign import SCENE, Campaign, belongings, has_namespaces, in_namespaces, left_behind
from support.command import closecall

from closecall.campaign.store import NAME, Store
from closecall.errors import BadInput

FAULTS = ("lost", "repeated", "other results", "left behind", "missing bags")


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file() and file.name != NAME}


@pytest.mark.parametrize(
    ("method", "engine", "kills", "runs"),
    [("nsga2", "ros", 2, 14), ("estimate", "local", 1, 40), ("table", "local", 1, 20)],
)
def test_kills_lose_nothing_and_repeat_nothing(tmp_path, method, engine, kills, runs):
    counts = recovery.killed_again_and_again(tmp_path, method, engine, kills, runs, seed=2)
    assert {fault: counts[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)
    assert counts["launchers killed"] + counts["nodes killed"] == kills


def test_a_frozen_node_does_not_outlive_a_killed_launcher_nor_does_a_rival_write_the_folder(tmp_path):
    campaign = Campaign(tmp_path / "night", engine="ros", pause=0.5).start()
    campaign.await_starts(1)
    rival = closecall("run", campaign.file, "--out", campaign.out, "--resume", status=2)
    assert "another campaign is writing" in rival.stderr
    family = campaign.family()
    files = belongings(family)
    assert files
    campaign.workers()[0].send_signal(signal.SIGSTOP)
    campaign.process.kill()
    campaign.finish(None)
    assert left_behind(family, files) == []


def test_two_campaigns_at_once_do_not_hear_each_other(tmp_path):
    assert recovery.pair(tmp_path, 12) == [True, True]


def test_memory_does_not_grow_on_one_graph(tmp_path):
    first, last = recovery.endurance(tmp_path, 60, parts=2)
    assert last["MB"] < 1.03 * first["MB"]


def test_a_resume_follows_moved_files_but_not_changed_ones(tmp_path):
    (tmp_path / "old").mkdir()
    shutil.copy(SCENE, tmp_path / "old/neighbour.py")
    (tmp_path / "old/mine.py").write_text("from neighbour import Watched\n")
    campaign = Campaign(tmp_path / "old/night", scene="../mine.py:Watched", engine="local", budget={"runs": 3}).run()
    new = (tmp_path / "old").rename(tmp_path / "new")
    resume = "run", new / "night" / campaign.file.name, "--out", new / "night/out", "--resume"
    assert "Finished: 5 runs" in closecall(*resume, sets=["budget.runs=5"]).stdout
    assert "seed was 1, not 2" in closecall(*resume, sets=["budget.runs=6", "seed=2"], status=2).stderr
    (new / "neighbour.py").write_text(SCENE.read_text() + "# mended\n")
    assert "neighbour.py has changed" in closecall(*resume, sets=["budget.runs=6"], status=2).stderr


def test_an_estimate_takes_a_larger_budget_and_refusing_a_smaller_one_changes_nothing(tmp_path):
    settings = recovery.settings_for("estimate", 60, tmp_path) | {"pause": 0}
    campaign = Campaign(tmp_path / "night", engine="local", **settings).run()
    before = files_in(campaign.out)
    campaign.run("--resume", "--set", "budget.runs=50", status=2)
    assert files_in(campaign.out) == before
    grown = campaign.run("--resume", "--set", "budget.runs=100")
    whole = Campaign(tmp_path / "whole", engine="local", **settings | {"budget": {"runs": 100}}).run()
    assert grown.results == whole.results and grown.summary["interval"] == whole.summary["interval"]


def test_endless_errors_end_a_campaign_and_stay_stored_until_they_are_mended(tmp_path):
    (tmp_path / "flaky.py").write_text(
        "import os\nclass Flaky:\n  def detect(self, _):\n    return [] if 'MENDED' in os.environ else 1 / 0\n"
    )
    detector = {"name": "python", "class": f"{tmp_path}/flaky.py:Flaky"}
    campaign = Campaign(tmp_path / "night", engine="local", detector=detector, method="nsga2", budget={"runs": 30})
    assert "20 runs in a row were errors, the last: ZeroDivisionError" in campaign.run(status=3).printed
    assert campaign.run("--resume", "--set", "budget.seconds=1e-9", status=3).summary["errors"] == 20
    summary = campaign.run("--resume", env={"MENDED": "1"}).summary
    assert (summary["runs"], summary["errors"]) == (30, 0)


@pytest.mark.skipif(not has_namespaces(), reason="no leave to make namespaces")
def test_a_full_disk_is_named_and_what_was_stored_opens(tmp_path):
    settings = {"scene": "pedestrian_crossing", "engine": "local", "budget": {"runs": 30_000}}
    campaign = Campaign(tmp_path / "night", **settings)
    campaign.out.mkdir()
    # Looks into the store while the disk is still full, then copies the folder to one with room.
    count = "import sys, pathlib, closecall.campaign.store as s; print('holds', len(s.Store(pathlib.Path('.')).runs()))"
    script = f'"$@"; status=$?; cd {campaign.out}; "$1" -c "{count}"; cp -r . {tmp_path}/saved; exit $status'
    small_disk = in_namespaces(f"mount -t tmpfs -o size=1500k tmpfs {campaign.out}")
    campaign.run(before=[*small_disk, "sh", "-c", script, "sh"], status=3)
    assert re.search("disk is full|No space left", campaign.printed)
    assert "are kept" in campaign.printed and "Traceback" not in campaign.printed
    (tmp_path / "saved").replace(campaign.out)
    assert 0 < len(campaign.stored) < 30_000
    assert f"holds {len(campaign.stored)}\n" in campaign.printed
    assert campaign.run("--resume").results == Campaign(tmp_path / "whole", **settings).run().results


def test_a_store_that_is_cut_off_anywhere_is_refused(tmp_path):
    campaign = Campaign(tmp_path / "night", scene="pedestrian_crossing", engine="local", budget={"runs": 500}).run()
    size = (campaign.out / NAME).stat().st_size
    for length in size - 1, size - 100, size - 4096, size // 2, 4096, 50, 0:
        os.truncate(campaign.out / NAME, length)
        with pytest.raises(BadInput, match="is damaged"):
            Store(campaign.out)
    assert "is damaged" in campaign.run("--resume", status=2).printed
