from pathlib import Path

import pytest

from closecall.campaign.file import as_yaml, load_campaign
from closecall.errors import BadInput

CLEAN = "inputs:\n  car_speed: {min: 2, max: 20}\nfail_on: contact\nengine: {name: ray, each: local}\nseed: 10\n"


def loaded(folder, text, encoding="utf-8"):
    (folder / "campaign.yaml").write_bytes(text.encode(encoding))
    return load_campaign(folder / "campaign.yaml")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.replace("\n", "\r\n\r\n"), "utf-8"),
        (CLEAN.upper(), "utf-8"),
        (f"---\n# A title\n{CLEAN}...\n", "utf-8"),
        (CLEAN.replace("10", "010"), "utf-8"),
        (CLEAN.replace("20", "2e1").replace("10", "'10'"), "utf-8"),
    ],
)
def test_ways_to_type_one_campaign(tmp_path, text, encoding):
    assert loaded(tmp_path, text, encoding).resolved() == loaded(tmp_path, CLEAN).resolved()


@pytest.mark.parametrize("label", ["1.10", "0123456", "2026-01-02", "no", "1e5", "12:30"])
def test_a_label_stays_as_it_is_written(tmp_path, label):
    assert loaded(tmp_path, f"label: {label}").label == label
    assert load_campaign(tmp_path / "campaign.yaml", [f"label={label}"]).label == label


@pytest.mark.parametrize("text", ["1000", "1_000", "1e3", "1E+3", "1.0e+3", "1000.0", "'1000'"])
def test_ways_to_type_a_thousand(tmp_path, text):
    assert loaded(tmp_path, f"budget: {{runs: {text}}}").budget.runs == 1000
    assert load_campaign(tmp_path / "campaign.yaml", [f"seed={text}"]).seed == 1000


def test_three_decimals_are_ambiguous_only_where_a_whole_number_is_due(tmp_path):
    campaign = loaded(tmp_path, "inputs: {ped_speed: 1.500, car_speed: {min: 1.000,max: 9}}")
    assert (campaign.ranges()["ped_speed"], campaign.ranges()["car_speed"]) == ((1.5, 1.5), (1, 9))
    assert "ped_speed: 1.5\n" in as_yaml(campaign.resolved())
    with pytest.raises(BadInput, match=r"override budget.runs=1.000: .* ambiguous"):
        load_campaign(tmp_path / "campaign.yaml", ["budget.runs=1.000"])


ALIAS_BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(25))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("budget: {seconds: 8:00}", "budget.seconds: should be a valid number"),
        ("inputs:\n  ped_speed: 1,5", "line 2: inputs.ped_speed: should be a valid number"),
        ("budget: {runs: 1.000}", "line 1: budget.runs: 1.000 is ambiguous: 1 or 1000"),
        ("budget:\n  runs: 10,000", "line 2: budget.runs: 10,000 is ambiguous: 10 or 10000"),
        ("seed: '2.000'", "seed: 2.000 is ambiguous"),
        ("engine: {name: ray, workers: 1.000}", "engine.workers: 1.000 is ambiguous"),
        ("engine: {name: ray, workers: yes}", "not yes or no"),
        ("budget: {runs: 1,000}", "runs: the comma in 1,000 would split"),
        ("inputs:\n  ped_speed: {min: 1,5, max: 2,5}", "line 2: min: the comma in 1,5 would split"),
        ("detector: {name: python, class: 'a:B', options: {gain: 0,5}}", "gain: the comma in 0,5"),
        ("method: {name: table, file: ~missing/x}", "method.file: '~missing/x' begins with the home folder"),
        ('method: {name: table, file: "a\\0b"}', "method.file: .* holds a character that no path can have"),
        (f"method: {{name: table, file: {'x' * 300}}}", "method.file: .* too long"),
        ("budget:\n\truns: 5", "Indent with spaces"),
        ("#" * 1_000_001, "larger than the limit"),
        ("a: " + "[" * 40 + "]" * 40, "nested deeper than the limit"),
        (ALIAS_BOMB, "aliases included"),
        ("a: &a [*a]", "aliases included"),
        ("budget: {runs: 100000001}", "less than or equal to 100000000"),
        ("seed: " + "9" * 5000, "seed: "),
        ("engine: {name: ray, workers: 1001}", "less than or equal to 1000"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_ambiguous_or_past_a_limit_is_refused(tmp_path, text, message):
    with pytest.raises(BadInput, match=message):
        loaded(tmp_path, text)


def test_a_file_without_an_end_is_refused():
    with pytest.raises(BadInput, match="larger than the limit"):
        load_campaign(Path("/dev/zero"))
