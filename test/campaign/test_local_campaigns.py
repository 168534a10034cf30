"""Whole campaigns on the local engine, from the command line."""

import shutil

import numpy as np
from support.command import closecall, rows, summary
from support.paths import CONFIG, ROOT
from support.scenes import table_of


def run(out, *sets, config="pedestrian", options=(), status=0):
    return closecall(
        "run", CONFIG / f"{config}.yaml", "--out", out, *options, sets=["engine.name=local", *sets], status=status
    )


def counting(file):
    return "detector.name=python", f"detector.class={file.parent}/plugins.py:Counting", f"detector.options.file={file}"


def test_a_resumed_search_equals_an_unbroken_one_and_simulates_nothing_twice(tmp_path):
    shutil.copy(ROOT / "test/stacks/plugins.py", tmp_path)
    sets = *counting(tmp_path / "calls"), "brakes.name=none", "inputs.car_speed.min=15"
    run(tmp_path / "whole", *sets)
    assert len(rows(tmp_path / "whole")) == (tmp_path / "calls").read_text().count("run") == 100
    run(tmp_path / "parts", *sets, "budget.runs=43")
    run(tmp_path / "parts", *sets, options=["--resume"])
    assert (tmp_path / "calls").read_text().count("run") == 200
    for name in "runs.csv", "front.csv":
        assert rows(tmp_path / "parts", name) == rows(tmp_path / "whole", name)

    assert "label was" in run(tmp_path / "parts", *sets, "label=v2", options=["--resume"], status=2).stderr
    assert "never overwritten" in run(tmp_path / "parts", *sets, status=2).stderr
    with (tmp_path / "plugins.py").open("a") as source:
        source.write("# edited\n")
    assert "plugins.py has changed" in run(tmp_path / "parts", *sets, options=["--resume"], status=2).stderr
    assert rows(tmp_path / "parts") == rows(tmp_path / "whole")


def test_the_front_the_summary_and_the_gate(tmp_path):
    done = run(tmp_path, "inputs.ped_speed=2", "label=build 7", config="aeb", options=["--fail-on-failure"], status=1)
    runs, totals = rows(tmp_path), summary(tmp_path)
    objectives = np.array([[float(row[name]) for name in ("min_dist", "min_ttc", "min_dist_awa")] for row in runs])
    beaten = [((objectives <= it).all(axis=1) & (objectives < it).any(axis=1)).any() for it in objectives]
    assert rows(tmp_path, "front.csv") == [row for row, lost in zip(runs, beaten, strict=True) if not lost]
    assert [int(row["run"]) for row in runs] == list(range(100)) and {row["ped_speed"] for row in runs} == {"2"}
    assert (
        totals["failures"]
        == sum(row["verdict"] == "fail" for row in runs)
        == totals["avoidable"] + totals["unavoidable"]
    )
    assert totals["tested"]["label"] == "build 7" and f"{totals['failures']} failures" in done.stdout


def test_a_search_for_avoidable_failures_finds_more_of_them(tmp_path):
    for target in "failures", "avoidable":
        run(tmp_path / target, f"search_for={target}", "budget.runs=2000", "method.population_size=40", config="aeb")
    assert summary(tmp_path / "avoidable")["avoidable"] > summary(tmp_path / "failures")["avoidable"]


def test_a_budget_in_seconds_ends_a_campaign_and_each_gets_a_new_folder(tmp_path):
    for _ in range(2):
        sets = ["engine.name=local", "budget={seconds: 0.2}"]
        closecall("run", CONFIG / "pedestrian.yaml", sets=sets, cwd=tmp_path)
    assert [summary(folder)["finished"] for folder in (tmp_path / "results").iterdir()] == [True, True]


def test_a_table_runs_whole_with_new_seeds_for_repeats(tmp_path):
    run(tmp_path / "out", *table_of(tmp_path / "t.csv", [[40, -5, 90, 2, 10]] * 60), "method.repeats=2")
    assert len({row["seed"] for row in rows(tmp_path / "out")}) == 120
