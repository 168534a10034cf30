from xml.etree import ElementTree

from support.command import rows
from support.results import campaign, plugged, random_campaign

from closecall.report import survey


def suite_of(results):
    return ElementTree.parse(results.folder / "junit.xml").find("testsuite")


def test_failures_are_kept_apart_from_errors(tmp_path):
    results = random_campaign(tmp_path / "out", 30, *plugged(tmp_path, "Brittle"), "inputs.ped_y=-2", "inputs.ped_x=20")
    suite, verdicts = suite_of(results), [row["verdict"] for row in rows(results.folder)]
    listed = [
        {"failure": "fail", "error": "error"}[case[0].tag] if len(case) else "pass" for case in suite.iter("testcase")
    ]
    assert listed == [*verdicts, "fail"]  # the last stands for a detector that never saw anybody
    assert set(verdicts) == {"pass", "fail", "error"}
    assert [int(suite.get(name)) for name in ("tests", "failures", "errors")] == [
        31,
        *map(listed.count, ["fail", "error"]),
    ]
    assert "too fast" in suite.find("testcase/error").get("message")
    assert f"closecall replay {results.folder} {verdicts.index('fail')}" in suite.find("testcase/failure").text


def test_an_unfinished_campaign_is_an_error(tmp_path):
    suite = suite_of(campaign(tmp_path, stop=lambda: True))
    assert suite.get("errors") == "1"
    assert "interrupted" in suite.find("testcase/error").get("message")


def test_runs_beyond_the_limit_are_still_accounted_for(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "KEPT", 10)
    results = random_campaign(tmp_path, 1000)
    suite = suite_of(results)
    assert (suite.get("tests"), suite.get("failures")) == ("22", "11")
    assert suite.findall("testcase/failure")[-1].get("message").startswith(f"{results.summary['failures'] - 10} more")
