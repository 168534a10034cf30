from pathlib import Path

import pytest

from closecall.campaign.file import load_campaign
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


ALIAS_BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(25))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("budget: {seconds: 8:00}", "budget.seconds: should be a valid number"),
        ("inputs:\n  ped_speed: 1,5", "line 2: inputs.ped_speed: should be a valid number"),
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
