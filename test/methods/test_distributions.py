import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support.paths import CONFIG
from support.results import campaign as run_campaign

from closecall import BadInput, Input
from closecall.campaign.file import as_yaml, load_campaign
from closecall.campaign.plan import Plan
from closecall.methods.distributions import Mixture
from closecall.methods.estimate.space import Marginal
from closecall.methods.histograms import read_histogram

BINS = "low,high,count\n5,10,1\n10,15,2\n20,25,1\n"


def histogram(tmp_path, text, span=(0, 40)):
    (tmp_path / "speeds.csv").write_text(text, newline="")
    return read_histogram(tmp_path / "speeds.csv", "m/s", span)


def speeds(distribution):
    campaign = load_campaign(CONFIG / "risk.yaml", [f"inputs.car_speed.distribution={distribution}"])
    return Plan(campaign).inputs["car_speed"].distribution


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.floats(-30, 30), st.floats(0.01, 10), st.floats(0.01, 100), st.floats(1e-15, 0.999))
def test_a_mixture_inverts_both_tails(mean, deviation, weight, share):
    mixture = Mixture([stats.norm(0, 1), stats.norm(mean, deviation)], [1, weight])
    assert mixture.cdf(mixture.ppf(share)) == pytest.approx(share, rel=1e-6, abs=0)
    assert mixture.sf(mixture.isf(share)) == pytest.approx(share, rel=1e-6, abs=0)


@pytest.mark.parametrize(("low", "high"), [(-1, 2), (5, 6), (-6, -5), (None, 0)])
def test_a_range_truncates(low, high):
    u = np.linspace(-5, 5, 11)
    expected = stats.truncnorm(-np.inf if low is None else low, high).ppf(stats.norm.cdf(u))
    assert Marginal("x", Input(low, high, stats.norm())).values(u) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "text",
    [
        BINS,
        "5,10,1\n10,15,2\n20,25,1\n",
        "\ufeffSpeeds, spring\r\n\r\nShare;To;From\r\n0,25;25;20\r\n0,25;10;5\r\n0,5;15;10\r\n",
        "low (km/h),high (km/h),count\n18,36,1\n36,54,2\n72,90,1\n",
    ],
)
def test_a_histogram_as_people_save_it(tmp_path, text):
    assert histogram(tmp_path, text).cdf([5, 7.5, 15, 20, 25]) == pytest.approx([0, 0.125, 0.75, 0.75, 1])


def test_one_column_is_measurements(tmp_path):
    measured = np.random.default_rng(0).normal(12, 2, 2000)
    read = histogram(tmp_path, "speed\n" + "\n".join(f"{value:.2f}" for value in measured))
    assert (read.mean(), read.std()) == pytest.approx((measured.mean(), measured.std()), rel=0.02)
    noted = histogram(tmp_path, "speed,remarks\n" + "\n".join(f"{value:.2f},dry" for value in measured))
    assert noted.mean() == read.mean()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("speed,count\n5,1\n10,2\n", "low, high and count"),
        (BINS + "12,18,1\n", "line 5: bins overlap"),
        (BINS + "30,28,1\n", "line 5: low is not below high"),
        (BINS + "30,35,-1\n", "negative"),
        ("low,high,count\n5,10,0\n", "every count is zero"),
        ("low (km/h),high,count\n18,36,1\n", "same unit"),
        ("speed\n3\n4\n", "measurements"),
        ("speed\n" + "1,5\n1,25\n" * 10, "line 2: is the comma a decimal mark"),
        (BINS + "25,9999,1\n", "line 5: the bin is far wider"),
        ("low,high,count\n-9999,5,1\n5,10,6\n10,9999,1\n", "line 2: the bin is far wider"),
        ("speed\n" + "12\n13\n14\n0\n" * 30 + "0.1\n", "line 5: 30 measurements are exactly 0"),
        ("low,high,count\n2.5,5,950\n5,7.5,1.200\n", "line 3: count is '1.200': 1.2 or 1200"),
        ("speed\n" + "12\n13\n14\n0\n" * 9, "line 5: 9 measurements are exactly 0"),
        ("speed\n" + "50\n60\n" * 10, "0 of the 20 measurements are in 0 to 40.* is it in m/s"),
    ],
)
def test_a_faulty_histogram_is_refused(tmp_path, text, words):
    with pytest.raises(BadInput, match=words):
        histogram(tmp_path, text)


WALKING = np.random.default_rng(0).normal(1.4, 0.2, 200).round(2).tolist()


@pytest.mark.parametrize("strays", [[70], [-999], [9999, 9999], [0], [3.4e38], [4.9], [5], [0.5, 4, 70, -1]])
def test_a_stray_measurement_weighs_no_more_than_any_other(tmp_path, strays):
    def truncated(values):
        read = histogram(tmp_path, "\n".join(map(str, ["speed", *values])), (0.5, 5))
        return read.cdf(np.linspace(0.5, 5, 91)) - read.cdf(0.5)

    inside = sum(0.5 <= value <= 5 for value in strays)
    clean, spoilt = truncated(WALKING), truncated(WALKING + strays)
    assert spoilt[-1] == pytest.approx((200 + inside) / (200 + len(strays)))
    assert spoilt / spoilt[-1] == pytest.approx(clean, abs=inside / 200 + 1e-9)


def test_a_tracking_error_leaves_the_probability_as_it_is(tmp_path):
    sets = "detector=none", "brakes=none", "method={name: estimate, design: monte_carlo}", "budget.runs=500"
    fixed = "ped_x: 40, ped_y: -4, ped_orient: 90, car_speed: 13"
    found = []
    for name, values in ("clean", WALKING), ("spoilt", [*WALKING, 70]):
        (file := tmp_path / f"{name}.csv").write_text("\n".join(map(str, values)))
        inputs = f"inputs={{{fixed}, ped_speed: {{min: 0.5, max: 5, distribution: {{name: histogram, file: {file}}}}}}}"
        found.append(run_campaign(tmp_path / name, *sets, inputs).summary["failures"])
    assert found[0] == found[1] > 450


def test_the_kinds_of_a_campaign_file():
    lognormal = speeds("{name: lognormal, mean: 12, sd: 4}")
    assert (lognormal.mean(), lognormal.std()) == pytest.approx((12, 4))
    assert speeds("uniform").support() == (1, 25)
    parts = "[{name: uniform, max: 5, weight: 3}, {name: normal, mean: 20, sd: 1}]"
    assert speeds(f"{{name: mixture, parts: {parts}}}").cdf(10) == pytest.approx(0.75)


def test_a_histogram_is_recorded_and_the_campaign_reads_back(tmp_path):
    (tmp_path / "speeds.csv").write_text(BINS)
    given = f"inputs.car_speed.distribution={{name: histogram, file: {tmp_path / 'speeds.csv'}}}"
    campaign = load_campaign(CONFIG / "risk.yaml", [given])
    assert list(campaign.files()) == [tmp_path / "speeds.csv"]
    (tmp_path / "again.yaml").write_text(as_yaml(campaign.resolved()))
    assert load_campaign(tmp_path / "again.yaml").resolved() == campaign.resolved()


def test_no_distribution_is_assumed_and_another_unit_is_noticed():
    with pytest.raises(BadInput, match="'ped_x' has no distribution"):
        Plan(load_campaign(CONFIG / "aeb.yaml", ["method.name=estimate"]))
    with pytest.raises(BadInput, match="is it in m/s"):
        speeds("{name: normal, mean: 50, sd: 10}")
