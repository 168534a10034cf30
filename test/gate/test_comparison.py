import itertools
import shutil
from dataclasses import replace

import pytest
from support.command import closecall, rows
from support.intersection import ladder
from support.paths import CONFIG, ROOT
from support.results import campaign, plugged, random_campaign, rerun

from closecall.campaign.file import load_campaign
from closecall.errors import BadInput
from closecall.gate.changes import Change
from closecall.gate.comparison import compare
from closecall.gate.likeness import changed_settings, refuse_unlike
from closecall.gate.listing import as_words
from closecall.intersection.case import save_case

FEW = {"near_miss": 0.2, "passes": 12}


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    return random_campaign(tmp_path_factory.mktemp("earlier"), 400, "label=monday")


def compared(before, after):
    return compare(before, after, 0.1)


def test_one_command_finds_a_slower_brake(earlier, tmp_path):
    done = closecall("regress", earlier.folder, "--out", tmp_path, sets=["brakes.delay=0.4"], status=1)
    assert "label 'monday' to ''" in done.stdout
    assert "brakes.delay 0.2 to 0.4" in done.stdout
    table = rows(tmp_path, "comparison.csv")
    broke = [row for row in table if row["change"] == "broke"]
    assert broke
    assert any(row["change"] == "harder impact" for row in table)
    before, after = rows(earlier.folder), rows(tmp_path)
    for row in broke:
        old, new = before[int(row["before_run"])], after[int(row["after_run"])]
        assert (old["verdict"], new["verdict"], old["seed"], old["ped_x"]) == (
            "pass",
            "fail",
            new["seed"],
            new["ped_x"],
        )
    assert f"REGRESSION: {len(broke)} broke" in closecall("compare", earlier.folder, tmp_path, status=1).stdout


def test_the_same_stack_shows_no_change(earlier, tmp_path):
    comparison = compared(earlier, rerun(earlier, tmp_path))
    critical = {
        row["ped_x"]
        for row in rows(earlier.folder)
        if float(row["margin"]) <= 2 or (row["braked"], row["false_alarm"]) == ("1", "0")
    }
    assert critical < {row["ped_x"] for row in rows(tmp_path)}
    assert comparison.counts == {Change.SAME: len(critical) + 50, Change.NOT_RERUN: 400 - len(critical) - 50}
    assert comparison.exit_status == 0


def test_a_stack_that_always_brakes_is_a_regression(earlier, tmp_path):
    comparison = compared(earlier, rerun(earlier, tmp_path / "out", *plugged(tmp_path, "Phantom"), **FEW))
    assert comparison.counts[Change.FALSE_ALARM] >= 8
    assert comparison.counts[Change.FIXED]
    assert "Too many false alarms" in as_words(comparison)
    assert comparison.exit_status == 1


def test_a_harder_impact_alone_is_a_regression(tmp_path):
    one = "method=table", "inputs={ped_x: 20, ped_y: -2, ped_orient: 90, ped_speed: 2, car_speed: 22}"
    before, after = campaign(tmp_path / "a", *one), campaign(tmp_path / "b", *one, "brakes.delay=0.3")
    assert compared(before, after).counts == {Change.HARDER_IMPACT: 1}
    assert compare(before, after, 5).exit_status == 0
    assert compared(after, before).counts == {Change.MOVED: 1}


def test_a_failing_step_that_breaks_one_more_rule_is_a_regression(tmp_path):
    for name, map in ("stop", "all_way_stop"), ("t", "t_junction"):
        save_case(ladder(map)[0], tmp_path / name / "1.json")
    (tmp_path / "drive.yaml").write_text("scene: intersection\ncases: stop")
    before = campaign(tmp_path / "a", "driver={name: witness, which: separating}", file=tmp_path / "drive.yaml")
    after = rerun(before, tmp_path / "b", "driver={name: autopilot, stop_signs: false}")
    assert compared(before, after).counts == {Change.BROKE: 1, Change.BREACH: 1}
    with pytest.raises(BadInput, match="different ladders"):
        compared(before, campaign(tmp_path / "c", f"cases={tmp_path}/t", file=tmp_path / "drive.yaml"))


def test_errors_on_either_side_never_exit_0(tmp_path):
    sets = "inputs.ped_y=-15", "inputs.ped_speed=1", "inputs.car_speed=[15,25]", *plugged(tmp_path, "Brittle")
    broken = random_campaign(tmp_path / "a", 8, *sets)
    sound = random_campaign(tmp_path / "b", 8, *sets, "detector.options.above=99")
    for comparison in compared(sound, broken), compared(broken, sound):
        assert (comparison.exit_status, comparison.counts[Change.ERROR]) == (3, broken.summary["errors"])
        assert "too fast" in as_words(comparison)


def test_missing_cases_never_exit_0(earlier, tmp_path):
    shorter = random_campaign(tmp_path / "shorter", 399)
    assert (compared(earlier, shorter).counts[Change.MISSING], compared(earlier, shorter).exit_status) == (1, 3)
    assert compared(shorter, earlier).exit_status == 0
    of_another = rerun(random_campaign(tmp_path / "other", 50, "seed=2"), tmp_path / "rerun")
    assert compared(earlier, of_another).exit_status == 3
    nothing = campaign(tmp_path / "nothing", stop=lambda: True)
    for pair in (earlier, nothing), (nothing, earlier), (nothing, campaign(tmp_path / "none", stop=lambda: True)):
        assert as_words(compared(*pair)).startswith("NO VERDICT")
    assert f"only in the later campaign: {earlier.summary['failures']} cases" in as_words(compared(nothing, earlier))


def test_an_interrupted_rerun_has_no_verdict_until_it_is_resumed(earlier, tmp_path):
    assert compared(earlier, rerun(earlier, tmp_path, stop=lambda: True)).exit_status == 3
    with pytest.raises(BadInput, match="never overwritten"):
        rerun(earlier, tmp_path)
    with pytest.raises(BadInput, match="other than this rerun"):
        rerun(earlier, tmp_path, passes=3, resume=True)
    assert compared(earlier, rerun(earlier, tmp_path, resume=True)).exit_status == 0


def test_noise_is_no_regression_and_hides_none(earlier, tmp_path):
    """Each campaign seed draws other sensor noise, as a simulator that cannot repeat a run would."""
    rerun(earlier, tmp_path / "picked")
    (tmp_path / "cases.csv").write_text((tmp_path / "picked/rerun.csv").read_text().replace("seed", "unused"))
    table = f"method={{name: table, file: '{tmp_path}/cases.csv', repeats: 5}}"
    same = [campaign(tmp_path / str(seed), table, f"seed={seed}") for seed in (1, 2, 3)]
    comparisons = [compared(before, after) for before, after in itertools.permutations(same, 2)]
    assert [comparison.exit_status for comparison in comparisons] == [0] * 6
    assert all(comparison.counts[Change.NOISE] for comparison in comparisons)
    assert "% of 5 runs" in as_words(comparisons[0])
    slower = campaign(tmp_path / "slower", table, "seed=4", "brakes.delay=0.4")
    assert compared(same[0], slower).counts[Change.BROKE] > 5


def test_repeats_top_up_a_campaign_that_had_none(earlier, tmp_path):
    repeated = rerun(earlier, tmp_path / "a", repeats=5)
    comparison = compared(earlier, repeated)
    assert set(comparison.after.counts) == {0, 5}
    assert len({row["seed"] for row in rows(repeated.folder)}) == repeated.summary["runs"]
    assert comparison.exit_status == 0
    assert compared(earlier, rerun(earlier, tmp_path / "b", "brakes.delay=0.4", repeats=5)).exit_status == 1


def test_two_simulators_are_compared_on_the_same_scenarios(earlier, tmp_path):
    words = as_words(compared(earlier, rerun(earlier, tmp_path, "simulator.profile=prosivic")))
    before = {row["ped_x"]: float(row["min_dist"]) for row in rows(earlier.folder)}
    gaps = [abs(float(row["min_dist"]) - before[row["ped_x"]]) for row in rows(tmp_path)]
    assert "simulator.profile 'ideal' to 'prosivic'" in words
    assert f"min_dist: mean {sum(gaps) / len(gaps):.3g}," in words


def test_unlike_campaigns_are_refused_before_any_run(earlier, tmp_path):
    with pytest.raises(BadInput, match="judged differently: fail_on is contact and undetected"):
        rerun(earlier, tmp_path / "out", "fail_on=undetected")
    with pytest.raises(BadInput, match="takes its scenarios and their seeds from"):
        rerun(earlier, tmp_path / "out", "inputs.car_speed=3")
    assert not (tmp_path / "out").exists()
    with pytest.raises(BadInput, match="ncap_cpfa"):
        compared(earlier, campaign(tmp_path / "ncap", file=CONFIG / "ncap/cpfa.yaml"))


def test_a_folder_is_not_compared_with_itself(earlier, tmp_path):
    (tmp_path / "latest").symlink_to(earlier.folder)
    assert "with itself" in closecall("compare", earlier.folder, tmp_path / "latest", status=2).stderr


def test_an_easier_scene_is_no_better_stack(tmp_path):
    parked = random_campaign(tmp_path / "parked", 5, "parked_cars=[{x: 37, y: -2.2}]")
    for key, easier in ("parked_cars", "parked_cars=[]"), ("pedestrian", "pedestrian.width=0.1"):
        with pytest.raises(BadInput, match=f"staged differently: {key}"):
            rerun(parked, tmp_path / "out", easier)
    assert "car.width 2.0 to 1.8" in as_words(compared(parked, rerun(parked, tmp_path / "out", "car.width=1.8")))


def test_the_keys_of_an_own_scene_count_though_its_file_is_not_loaded(tmp_path):
    file = shutil.copytree(ROOT / "examples/own_scene", tmp_path / "scene") / "bus_stop.yaml"
    for length in 12, 2:
        random_campaign(tmp_path / str(length), 3, f"bus_length={length}", file=file)
    assert "bus_length is 12.0 and 2.0" in closecall("compare", tmp_path / "12", tmp_path / "2", status=2).stderr


def test_weather_that_only_one_campaign_has_is_refused_or_named(earlier):
    def on_carla(*sets):
        settings = load_campaign(CONFIG / "carla.yaml", ["inputs={}", *sets])
        return replace(earlier, campaign=settings, settings=settings.resolved())

    foggy, clear = on_carla("inputs.fog_density=80"), on_carla()
    with pytest.raises(BadInput, match="fog_density is an input of only one"):
        refuse_unlike(foggy, clear.campaign, clear.settings)
    refuse_unlike(foggy, earlier.campaign, earlier.settings)
    assert "the input fog_density, which only one has" in changed_settings(foggy, earlier)


def test_a_new_simulator_version_and_a_file_that_shares_its_name_are_named(earlier):
    def tested(simulator, digest):
        files = {"/a/__init__.py": digest, "/b/__init__.py": "0"}
        facts = earlier.summary["tested"] | {"simulator": simulator, "files": files}
        return replace(earlier, summary=earlier.summary | {"tested": facts})

    changed = changed_settings(tested("0.9.15", "1"), tested("0.9.16", "2"))
    assert changed == ["the simulator's version '0.9.15' to '0.9.16'", "the file __init__.py"]
