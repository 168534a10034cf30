"""An edit to the stack is never merged with earlier runs, and nothing else stands in the way of a resume."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from support.command import closecall, summary
from support.results import conducted

from closecall.campaign import provenance, references, stack_files
from closecall.campaign.file import load_campaign
from closecall.campaign.store import Store
from closecall.conduct import set_up
from closecall.engines.ray.parcel import Parcel
from closecall.errors import BadInput

COMMON = "method: random\nbudget: {runs: 5}\n"
EXTERNAL = "detector: {name: external, topic: /seen, type: geometry_msgs/msg/PoseArray, latency: 0.1, %s}\n"
INDEX = "share/ament_index/resource_index/packages"
WORKSPACE = {
    "work/start.sh": 'cd "$(dirname "$0")"; . ../shared/env.sh\nfor n in $1; do python ${n}_node.py & done\n'
    "python $HERE/../nodes/${1}.py --ros-args --params-file $CONFIG/../tuning/aeb.yaml",
    "work/lidar_node.py": "def main():\n    import on_the_path.deep",
    "work/params.yaml": "detector: {ros__parameters: {gain: 1}}",
    "work/data/table.csv": "1,2",
    "shared/env.sh": "ros2 run braking brake",
    "nodes/tracker.py": "",
    "tuning/aeb.yaml": "gain: 1",
    "path/on_the_path/__init__.py": "",
    "path/on_the_path/deep/er.py": "",
    f"install/{INDEX}/braking": "",
    "install/lib/braking/brake": "\0binary",
    "install/share/braking/config/brake.yaml": "gain: 1",
    "bringup/launch/all.launch.py": "Node(package='braking')",
    "bringup/config/all.yaml": "gain: 1",
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def prepared(file, *sets, resume=False):
    return set_up(load_campaign(file, sets), file.parent / "out", "test", resume=resume)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    write(tmp_path / "all", WORKSPACE)
    monkeypatch.syspath_prepend(tmp_path / "all/path")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "all/install"))
    return tmp_path / "all"


def started_by(root, start):
    (root / "work/campaign.yaml").write_text(COMMON + EXTERNAL % start.replace("ROOT", str(root)))
    prepared(root / "work/campaign.yaml")
    return root / "work/campaign.yaml"


@pytest.mark.parametrize(
    ("start", "edited"),
    [
        ("command: ./start.sh lidar", [name for name in WORKSPACE if "bringup" not in name and INDEX not in name]),
        ("command: python -m on_the_path.deep.er, folder: ../tuning", ["path/on_the_path/deep/er.py"]),
        ("command: ros2 run braking brake, folder: ../tuning", ["install/lib/braking/brake"]),
        ("command: sh -c 'cd ../nodes; python tracker.py', folder: ../tuning", ["nodes/tracker.py"]),
        (
            "launch: ../bringup/launch/all.launch.py, folder: ../nodes, launch_arguments: {p: ROOT/tuning/aeb.yaml}",
            ["bringup/config/all.yaml", "install/share/braking/config/brake.yaml", "tuning/aeb.yaml"],
        ),
    ],
)
def test_whatever_a_command_may_load_is_guarded(workspace, start, edited):
    file = started_by(workspace, start)
    for name in edited:
        (workspace / name).write_text(WORKSPACE[name] + " ")
        with pytest.raises(BadInput, match=f"{name} has changed"):
            prepared(file, resume=True)
        (workspace / name).write_text(WORKSPACE[name])
    prepared(file, resume=True)


@pytest.mark.parametrize("from_an_index", [False, True])
def test_an_installed_package_counts_unless_it_is_from_an_index(workspace, monkeypatch, from_an_index):
    record = {"RECORD": "on_the_path/__init__.py,,"} | ({} if from_an_index else {"direct_url.json": "{}"})
    write(workspace / "path/mine-1.dist-info", record)
    monkeypatch.setattr(references, "_LIBRARY_FOLDERS", [workspace / "path"])
    monkeypatch.setattr(references, "_SYSTEM_PREFIXES", (*references._SYSTEM_PREFIXES, f"{workspace}/path/"))
    monkeypatch.setattr(references, "_installed_from_source", references._installed_from_source.__wrapped__)
    found = stack_files.StackFiles(load_campaign(started_by(workspace, "command: ./start.sh lidar"))).files
    assert (workspace / "path/on_the_path/deep/er.py" in found) != from_an_index


def test_a_link_that_points_at_another_of_the_stacks_files_is_an_edit(workspace):
    (link := workspace / "work/latest.yaml").symlink_to("params.yaml")
    file = started_by(workspace, "command: ./start.sh lidar")
    prepared(file, resume=True)
    link.unlink()
    link.symlink_to("../tuning/aeb.yaml")
    with pytest.raises(BadInput, match=r"latest\.yaml has changed"):
        prepared(file, resume=True)


def test_a_folder_called_logs_counts_when_it_is_named(tmp_path):
    write(tmp_path, {"logs/best.yaml": "gain: 1"})
    prepared(file := busy(tmp_path, "{edits: logs}"))
    write(tmp_path, {"logs/best.yaml": "gain: 2"})
    with pytest.raises(BadInput, match=r"best\.yaml has changed"):
        prepared(file, resume=True)


def test_files_that_come_or_go_are_named(workspace):
    file = started_by(workspace, "command: ./start.sh lidar")
    (workspace / "work/params.yaml").rename(workspace / "kept")
    with pytest.raises(BadInput, match=r"params\.yaml is gone"):
        prepared(file, resume=True)
    write(workspace, {"work/params.yaml": WORKSPACE["work/params.yaml"], "work/override.yaml": "gain: 2"})
    with pytest.raises(BadInput, match=r"override\.yaml is new"):
        prepared(file, resume=True)


def test_logs_results_budgets_and_moves_are_no_edits(workspace):
    others = "run.log", "logs/a.txt", "__pycache__/a.pyc", "README.md", ".git/HEAD", "old/store.sqlite", "old/a.yaml"
    write(workspace / "work", dict.fromkeys(others, "1"))
    file = started_by(workspace, "command: ./start.sh lidar --params=ROOT/tuning/aeb.yaml")
    write(workspace / "work", dict.fromkeys([*others, "comparison.csv"], "2") | {"other.yaml": COMMON})
    moved = shutil.copytree(workspace, workspace.with_name("moved")) / "work/campaign.yaml"
    moved.write_text(file.read_text().replace("runs: 5", "runs: 50").replace(str(workspace), str(moved.parents[1])))
    assert prepared(moved, resume=True)[0].runs == 50
    (moved.parent / "lidar_node.py").write_text("")
    with pytest.raises(BadInput, match=r"moved/work/lidar_node\.py has changed"):
        prepared(moved, resume=True)


def test_beyond_the_limits_data_goes_by_its_date_and_never_crowds_out_code(workspace, monkeypatch):
    monkeypatch.setattr(stack_files, "MOST_ENTRIES", 40)
    monkeypatch.setattr(provenance, "MOST_BYTES", 10)
    write(workspace, {f"work/images/{number:03}.png": "x" * 20 for number in range(100)})
    file = started_by(workspace, "command: ./start.sh lidar")
    with Store(file.parent / "out") as store:
        tested = store.fact("tested")
    assert tested["files_are_incomplete"] and str(workspace / "path/on_the_path/deep/er.py") in tested["files"]
    prepared(file, resume=True)
    write(workspace, {"work/images/000.png": "y" * 20})
    with pytest.raises(BadInput, match=r"000\.png has changed"):
        prepared(file, resume=True)


def test_a_parcel_brings_the_nodes_that_a_script_starts(workspace, tmp_path):
    campaign = load_campaign(started_by(workspace, "command: ./start.sh lidar"))
    parcel = Parcel.of(campaign)
    shutil.rmtree(workspace)
    folder = Path(parcel.opened(campaign.resolved(), tmp_path / "elsewhere")["detector"]["folder"])
    assert (folder / "lidar_node.py").is_file() and (folder / "../shared/env.sh").is_file()


PACKAGE = {
    "lib/own_stack/__init__.py": "",
    "lib/own_stack/parts/__init__.py": "",
    "lib/own_stack/parts/detector.py": "import importlib\nfrom .. import near\n"
    "class Detector:\n def __init__(self, **_): importlib.import_module('own_stack.' + 'lazy')\n"
    " def detect(self, seen): return []",
    "lib/own_stack/near.py": "",
    "lib/own_stack/lazy.py": "",
    "models/weights.bin": "1",
    "models/set/one.txt": "1",
}


@pytest.mark.parametrize("named", ["own_stack.parts.detector", "../lib/own_stack/parts/detector.py"])
def test_a_detectors_package_and_options_are_guarded(tmp_path, monkeypatch, named):
    options = json.dumps({"nets": [{"file": f"{tmp_path}/models/weights.bin"}], "more": "models/set"})
    detector = f"detector: {{name: python, class: '{named}:Detector', options: {options}}}"
    write(tmp_path, PACKAGE | {"work/campaign.yaml": f"{COMMON}engine: local\n{detector}"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, *([] if "/" in named else [str(tmp_path / "lib")])])
    file = tmp_path / "work/campaign.yaml"
    try:
        assert conducted(*prepared(file)).exit_status() == 0
        for name, text in PACKAGE.items():
            write(tmp_path, {name: text + "\n"})
            with pytest.raises(BadInput, match=f"{name} has changed"):
                prepared(file, resume=True)
            write(tmp_path, {name: text})
        assert conducted(*prepared(file, "budget.runs=6", resume=True)).summary["runs"] == 6
        write(tmp_path, {"models/set/two.txt": "2"})
        with pytest.raises(BadInput, match=r"two\.txt is new"):
            prepared(file, "budget.runs=7", resume=True)
    finally:
        for module in [name for name in sys.modules if name.partition(".")[0] == "own_stack"]:
            del sys.modules[module]


BUSY = """
import time
from pathlib import Path

class Busy:
    runs = 0

    def __init__(self, edits=None):
        here, Busy.runs = Path(__file__).parent, Busy.runs + 1
        for name in "state.json", "statistics.yaml", f"dump_{time.time_ns()}.yaml":
            (here / name).write_text(str(time.time_ns()))
        if Busy.runs == 4:
            with (here / "events.csv").open("a") as events:
                events.write("late\\n")
            if edits:
                (here / edits).write_text("edited = 1")

    def detect(self, seen):
        return []
"""


def busy(folder, options="{}"):
    detector = f"detector: {{name: python, class: 'busy.py:Busy', options: {options}}}"
    write(folder, {"busy.py": BUSY, "campaign.yaml": f"{COMMON}engine: local\nbrakes: none\n{detector}"})
    return folder / "campaign.yaml"


@pytest.mark.parametrize("has_run_before", [False, True])
def test_what_a_stack_writes_beside_it_is_no_edit(tmp_path, has_run_before):
    write(tmp_path, dict.fromkeys(["state.json", "statistics.yaml", "events.csv"] * has_run_before, "0"))
    file = busy(tmp_path)
    assert list(conducted(*prepared(file)).summary["tested"]["files"]) == [str(tmp_path / "busy.py")]
    assert conducted(*prepared(file, "budget.runs=8", resume=True)).exit_status() == 0


@pytest.mark.parametrize("edited", ["helper.py", "params.yaml", "gain.txt"])
def test_an_edit_while_the_campaign_runs_stops_it_until_it_is_undone(tmp_path, edited):
    write(tmp_path, {edited: "edited = 0"})
    file = busy(tmp_path, f"{{edits: {edited}}}")
    results = conducted(*prepared(file))
    assert results.exit_status() == 3 and f"{edited} changed while the campaign ran" in results.summary["stopped"]
    with pytest.raises(BadInput, match=f"{edited} has changed"):
        prepared(file, resume=True)
    write(tmp_path, {edited: "edited = 0"})
    assert conducted(*prepared(file, resume=True)).exit_status() == 0


def test_regress_names_the_edit(tmp_path):
    write(tmp_path, {"gain.txt": "1"})
    closecall("run", busy(tmp_path), "--out", tmp_path / "old")
    write(tmp_path, {"gain.txt": "2"})
    printed = closecall("regress", tmp_path / "old", "--out", tmp_path / "new", status=None).stdout
    assert "the file gain.txt" in printed and "state.json" not in printed and "campaign.yaml" not in printed
    assert summary(tmp_path / "new")["finished"]


def test_regress_does_not_take_the_earlier_table_for_an_edit(tmp_path):
    write(tmp_path, {"cases.csv": "25,-3,90,2,20\n"})
    closecall(
        "run", busy(tmp_path), "--out", tmp_path / "old", sets=[f"method={{name: table, file: {tmp_path}/cases.csv}}"]
    )
    assert "cases.csv" not in closecall("regress", tmp_path / "old", "--out", tmp_path / "new", status=None).stdout
