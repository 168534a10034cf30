"""`regress` on a Python detector whose noise no seed fixes, against a baseline with one run of each case."""

import pytest
from support.command import closecall, rows
from support.results import campaign, crossings, plugged, random_campaign, rerun

from closecall.campaign.store import Store
from closecall.gate.changes import Change
from closecall.gate.comparison import compare
from closecall.gate.listing import as_words

ONE_CASE_BLIND = "detector.options.blind_below=8.1"


def baseline(folder, *sets, count=12):
    return campaign(folder / "earlier", crossings(folder, count), *plugged(folder, "Noisy"), *sets)


def regress(earlier, folder, *sets, **options):
    return compare(earlier, rerun(earlier, folder, *sets, **options), 0.1)


def repeats(comparison):
    return len(comparison.after.runs) - len(comparison.after.planned.runs)


@pytest.fixture(scope="module")
def steady(tmp_path_factory):
    return baseline(tmp_path_factory.mktemp("steady"))


def test_noise_is_no_regression(tmp_path):
    earlier = baseline(tmp_path, "detector.options.blind=0.3")
    found = [regress(earlier, tmp_path / str(n), f"detector.options.stream={n}") for n in range(1, 6)]
    assert all(repeats(it) and not it.regressions for it in found)
    assert any(as_words(it).startswith("No regression beyond noise") for it in found)


def test_one_broken_case_is_confirmed_in_a_few_runs(steady, tmp_path):
    done = closecall("regress", steady.folder, "--out", tmp_path / "out", sets=[ONE_CASE_BLIND], status=1)
    assert "REGRESSION: 1 broke" in done.stdout and "in 7 more runs. Each gave the same result" in done.stdout
    assert len(rows(tmp_path / "out")) == 12 + 7


def test_a_rerun_with_its_repeats_is_the_next_baseline_and_shows_a_fix(steady, tmp_path):
    broken = rerun(steady, tmp_path / "broken", ONE_CASE_BLIND)
    same = regress(broken, tmp_path / "same")
    assert (same.exit_status, same.counts, len(same.after.runs)) == (0, {Change.SAME: 12}, 12)
    assert regress(broken, tmp_path / "mended", "detector.options.blind_below=0").counts[Change.FIXED] == 1


def test_a_stack_that_has_become_mostly_blind_does_not_pass(steady, tmp_path):
    for n in range(1, 4):
        assert regress(
            steady, tmp_path / str(n), "detector.options.blind=0.8", f"detector.options.stream={n}"
        ).exit_status


def test_many_new_failures_are_not_cleared_by_repeats_that_pass(tmp_path):
    earlier = baseline(tmp_path, count=30)
    for n in range(1, 4):
        found = regress(earlier, tmp_path / str(n), "detector.options.blind=0.35", f"detector.options.stream={n}")
        failures = found.after.planned.runs.failed.sum()
        assert failures >= 3 + found.before.runs.failed.sum() and found.exit_status != 0
        assert f"of 30 before, {failures} of 30 now" in as_words(found)


def test_a_rerun_refuses_another_seed(steady, tmp_path):
    assert "their seeds" in closecall("regress", steady.folder, "--out", tmp_path, sets=["seed=7"], status=2).stderr


def test_compare_cannot_tell_from_one_run_a_side(steady, tmp_path):
    baseline(tmp_path, ONE_CASE_BLIND)
    done = closecall("compare", steady.folder, tmp_path / "earlier", status=3)
    assert done.stdout.startswith("NO VERDICT: 1 unconfirmed") and "`closecall regress` repeats them" in done.stdout


def test_repeats_that_were_interrupted_are_resumed(steady, tmp_path):
    def after_two_repeats():
        with Store(tmp_path) as store:
            return store.last_run() >= 12 + 1

    assert regress(steady, tmp_path, ONE_CASE_BLIND, stop=after_two_repeats).exit_status == 3
    resumed = regress(steady, tmp_path, ONE_CASE_BLIND, resume=True)
    assert (resumed.exit_status, repeats(resumed)) == (1, 7)


def test_built_in_parts_are_never_repeated(tmp_path):
    found = regress(random_campaign(tmp_path / "earlier", 60), tmp_path / "later", "brakes.delay=0.6")
    assert (found.exit_status, found.after.counts.max()) == (1, 1)


def test_a_rerun_that_tested_nothing_or_saw_nobody_has_no_verdict(tmp_path):
    away = random_campaign(tmp_path / "away", 10, "inputs.ped_y=[2, 15]")
    blind = baseline(tmp_path, "detector.options.blind=1")
    for earlier, words in (away, "Nothing was tested"), (blind, "never saw"):
        found = regress(earlier, tmp_path / words)
        assert found.exit_status == 3 and words in as_words(found)
