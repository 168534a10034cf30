import shutil

import pytest
from support.command import closecall, rows, summary
from support.docs import blocks
from support.paths import ROOT
from support.results import campaign

from closecall.campaign.file import load_campaign
from closecall.errors import BadInput
from closecall.export.jobs import export
from closecall.report.files import write_reports

HEAD = "from closecall.pedestrian.settings import *\n"


@pytest.fixture
def file(tmp_path):
    return shutil.copytree(ROOT / "examples/own_scene", tmp_path / "scene") / "bus_stop.yaml"


@pytest.mark.parametrize("method", ["nsga2", "random", "coverage", "estimate"])
def test_it_works_with_every_method(file, tmp_path, method):
    names = ("car_speed", "ped_speed", "gap", "sets_off") * (method == "estimate")
    distributions = [f"inputs.{name}.distribution.name=uniform" for name in names]
    results = campaign(tmp_path / "out", f"method.name={method}", "budget.runs=40", *distributions, file=file)
    assert (results.summary["errors"], results.exit_status()) == (0, 0)
    assert results.summary["failures"]
    assert list(results.summary["tested"]["files"]) == [str(file.with_suffix(".py"))]


def test_the_graph_gives_the_same_runs(file, tmp_path):
    pytest.importorskip("rclpy")
    campaign(tmp_path / "local", "budget.runs=4", file=file)
    closecall("run", file, "--out", tmp_path / "ros", sets=["budget.runs=4"])
    local, graph = ([float(row["margin"]) for row in rows(tmp_path / name)] for name in ("local", "ros"))
    assert graph == pytest.approx(local, abs=1e-6)


def test_reading_results_runs_the_file_only_on_request(file, tmp_path):
    source, mark = file.with_suffix(".py"), tmp_path / "loaded"
    source.write_text(f"{source.read_text()}\nopen({str(mark)!r}, 'w').close()")
    out = campaign(tmp_path / "out", "budget.runs=20", file=file).folder
    mark.unlink()
    closecall("report", out)
    assert not mark.exists()
    assert "only with --load-scene" in (out / "report.html").read_text()
    closecall("report", out, "--load-scene")
    assert "Run again from its seed" in (out / "report.html").read_text()


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("raise SystemExit")])
def test_results_outlive_the_file(file, tmp_path, damage):
    out = campaign(tmp_path / "out", file=file).folder
    before, table = summary(out), rows(out)
    damage(file.with_suffix(".py"))
    after = write_reports(out).summary
    assert "changed or gone" in after["caveats"].pop()
    assert (after, rows(out)) == (before, table)
    with pytest.raises(BadInput, match="changed or gone"):
        export(out, [], None, map=None, witness=False)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "cannot find"),
        ("class Other: pass", "no attribute 'Mine'"),
        ("class Mine: pass", "is no scene"),
        ("class Mine(:", "SyntaxError"),
        (HEAD + "class Mine(PedestrianSettings): pass", "lacks input_specs and place"),
        (HEAD + "class Mine(CrossingSettings):\n def input_specs(self): return {'a': (1, 2)}", "an InputSpec for each"),
        (
            HEAD + "class Mine(CrossingSettings):\n def input_specs(self): return {'seed': InputSpec(1, 2)}",
            "called seed",
        ),
        (
            HEAD + "class Mine(CrossingSettings):\n def input_specs(self): return {'braked': InputSpec(1, 2)}",
            "both an input",
        ),
    ],
)
def test_a_bad_scene_is_refused_with_its_cause(tmp_path, source, message):
    if source:
        (tmp_path / "mine.py").write_text(source)
    (tmp_path / "campaign.yaml").write_text("scene: mine.py:Mine")
    with pytest.raises(BadInput, match=message):
        load_campaign(tmp_path / "campaign.yaml").build()


def following(folder, edit=lambda source: source):
    """The results of the scene that the manual shows."""
    (folder / "following.py").write_text(edit(blocks(ROOT / "docs/scenes.md", "python")[-1]))
    (folder / "following.yaml").write_text("scene: following.py:Following\nmethod: random")
    return campaign(folder / "out", file=folder / "following.yaml")


def test_a_world_that_turns_to_nan_makes_errors_and_no_pass(tmp_path):
    totals = following(tmp_path, lambda source: source.replace("return -6.0", "return np.nan")).summary
    assert totals["errors"] == totals["runs"] > 0


def test_the_scene_in_the_manual_runs(tmp_path):
    results = following(tmp_path)
    assert 0 < results.summary["failures"] < 100
    assert results.summary["errors"] == 0
    assert "Run again from its seed" in (results.folder / "report.html").read_text()
    assert export(results.folder, [0], None, map=None, witness=False)
    assert f"{results.summary['failures']} failures" in closecall("report", results.folder).stdout  # without its file
