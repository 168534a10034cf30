"""report.html in a real browser, with no network."""

import csv
import json
import re
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright
from support.command import closecall
from support.intersection import ladder
from support.paths import CONFIG
from support.results import AEB, campaign, plugged, random_campaign, rerun

from closecall.campaign.results import read_results
from closecall.gate.comparison import compare
from closecall.gate.listing import write_table
from closecall.intersection.case import save_case
from closecall.report.files import tabulate, write_reports
from closecall.report.films import Projector
from closecall.report.html import write_html
from closecall.report.regions import find_regions

TAG = "</script><script>window.pwned=1</script><img src=x onerror=window.pwned=1>"
A_HIT = "inputs={ped_x: 20, ped_y: -2, ped_orient: 90, ped_speed: 2, car_speed: 22}"
COUNTING = """
class Counting:
    def __init__(self):
        with open(__file__.replace(".py", ".log"), "a") as log:
            print("run", file=log)
    def detect(self, observation):
        return []
"""
ODD_SCENE = f"""
from closecall.pedestrian.bodies import Body
from closecall.pedestrian.settings import PedestrianSettings
from closecall.scene.inputs import InputSpec

class Odd(PedestrianSettings):
    def input_specs(self):
        return {{{TAG!r}: InputSpec(5, 25, "<b>m/s</b>"), "=1+1": InputSpec(-4, 4)}}

    def place(self, inputs):
        car = Body(length=4, width=2, height=1.5, speed=inputs[{TAG!r}])
        return [car, Body(length=0.4, width=0.4, height=1.8, x=15, y=inputs["=1+1"])]
"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser):
    """Opens a report. The test fails on any console error, and on any request but the file's own."""
    page, faults = browser.new_page(offline=True), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.endswith("/report.html") or faults.append(request.url))

    def opened(results):
        page.goto((results.folder / "report.html").as_uri())
        return page

    yield opened
    page.close()
    assert not faults


def test_the_controls_work(tmp_path, show):
    results = random_campaign(tmp_path, 1000)
    page = show(results)
    assert page.inner_text("h1") == f"{results.summary['failures']} failures found 0 errors"
    assert "held-out runs" in page.inner_text("#regions")

    expect(page.locator("#time")).not_to_have_value("0")
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Play")
    page.fill("#time", "0")
    start = page.evaluate("stage.toDataURL()")
    page.fill("#time", page.get_attribute("#time", "max"))
    assert page.evaluate("stage.toDataURL()") != start
    assert "detection, braking" in page.get_attribute("#time", "aria-valuetext")
    assert page.inner_text(".case:visible .command") == f"closecall replay {tmp_path} {results.worst.run[0]}"
    page.click("#cases .list button >> nth=1")
    assert page.inner_text(".case:visible .command") == f"closecall replay {tmp_path} {results.worst.run[1]}"

    choices = {
        "#outcome": ("impact_speed", "#by-input"),
        "#map-x": ("ped_speed", "#map"),
        "#front-y": ("min_ttc", "#front"),
    }
    for control, (name, plot) in choices.items():
        page.select_option(control, name)
        expect(page.locator(plot)).to_contain_text(name)
    failures = page.locator("#map .scatterlayer .trace >> nth=1").locator(".point")
    assert failures.count() == results.summary["failures"]
    failures.first.click(force=True)
    expect(page.locator("#picked")).to_contain_text(f"closecall replay {tmp_path} ")
    assert page.evaluate("cells.data[0].y.at(-1)") == results.summary["distinct_failures"]
    assert 0 < page.evaluate("hypervolume.data[0].y.at(-1)") <= 1


@pytest.mark.parametrize(("missed", "caught", "warned"), [(6, 2, True), (0, 0, True), (2, 6, False)])
def test_rules_that_miss_most_failures_say_so_whatever_their_accuracy(tmp_path, missed, caught, warned):
    results, surveyed = tabulate(random_campaign(tmp_path, 400).folder)
    write_html(results, surveyed, replace(find_regions(results, surveyed), held_out=[[90, 2], [missed, caught]]))
    assert (
        bool(re.search("<b>(These rules miss|No failure was held)", (tmp_path / "report.html").read_text())) == warned
    )


def test_a_search_shows_no_share_of_failures(tmp_path):
    text = campaign(tmp_path).folder.joinpath("report.html").read_text().partition("<body>")[2].partition("<script")[0]
    assert "their share is no probability" in text
    assert "How often it fails" not in text


def test_errors_and_missing_runs_never_leave_it_green(tmp_path, show):
    in_the_lane = "inputs={ped_x: 50, ped_y: 0, ped_speed: 0, car_speed: [8, 12]}"
    page = show(random_campaign(tmp_path / "clean", 10, in_the_lane))
    assert page.get_attribute("header", "class") == "pass"
    assert page.inner_text("#cases h2") == "The closest calls"
    far = "inputs.ped_y=-30", "inputs.ped_speed=1", "inputs.car_speed=[15,25]"
    page = show(random_campaign(tmp_path / "harmless", 10, *far))
    assert (page.get_attribute("header", "class"), page.inner_text("h1")) == ("untested", "Nothing was tested 0 errors")
    for name, above in ("some", 20), ("all", 0):
        detector = *plugged(tmp_path, "Brittle"), f"detector.options.above={above}"
        broken = random_campaign(tmp_path / name, 10, *far, *detector)
        assert show(broken).inner_text("h1") == f"No verdict {broken.summary['errors']} errors"
    assert show(campaign(tmp_path / "stopped", stop=lambda: True)).inner_text("h1") == "No verdict 0 errors unfinished"


def test_what_no_run_could_tell_is_shown_as_unknown(tmp_path, show):
    def tiles(results):
        return {
            it.inner_text().split("\n")[0]: it.locator("dd").inner_text()
            for it in show(results).locator(".tiles div").all()
        }

    no_brakes = campaign(tmp_path / "no brakes", "method=table", A_HIT, "detector=mock", "brakes=none")
    assert tiles(no_brakes)["avoidable"] == "unknown"
    assert 'name="avoidable" value="unknown"' in (no_brakes.folder / "junit.xml").read_text()
    only_hits = tiles(campaign(tmp_path / "only hits", "method=table", A_HIT))
    assert (only_hits["avoidable"], only_hits["false alarms"]) == ("0", "unknown")
    assert set(tiles(campaign(tmp_path / "stopped", stop=lambda: True)).values()) == {"0", "unknown"}


def test_names_stay_text(tmp_path, show):
    (tmp_path / "odd.py").write_text(ODD_SCENE)
    detector = *plugged(tmp_path, "Brittle"), f"detector.options.words={json.dumps(TAG + chr(7))}"
    sets = f"scene={tmp_path}/odd.py:Odd", f"label={json.dumps(TAG)}", *detector
    results = random_campaign(tmp_path / "<out>", 60, *sets)
    page = show(results)
    assert page.evaluate("window.pwned") is None
    for place in ".about", ".findings", ".case:visible", "#map":
        assert TAG in page.locator(place).text_content()
    assert "=1+1" in page.inner_text("#regions")

    suite = ElementTree.parse(results.folder / "junit.xml")
    assert TAG in suite.find(".//testcase").get("name")
    assert TAG in suite.find(".//error").get("message")
    again = rerun(results, tmp_path / "again", "engine.stop_after_errors=100", near_miss=0, passes=0)
    write_table(compare(results, again, 0.1), again.folder / "comparison.csv")
    for name in "runs", "front", "regions", "rerun", "comparison":
        cells = [cell for row in csv.reader((again.folder / f"{name}.csv").read_text().splitlines()) for cell in row]
        assert any(cell.startswith("'=1+1") for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)


def test_a_report_never_runs_the_users_detector(tmp_path):
    (tmp_path / "counting.py").write_text(COUNTING)
    detector = f"detector={{name: python, class: '{tmp_path}/counting.py:Counting'}}"
    results = campaign(tmp_path / "out", "method=table", A_HIT, detector)
    assert (tmp_path / "counting.log").read_text() == "run\n"
    assert "never runs your stack" in (results.folder / "report.html").read_text()


def test_a_run_that_does_not_repeat_is_not_animated(tmp_path, show):
    campaign(tmp_path, "method=table", A_HIT)
    settings = tmp_path / "campaign.yaml"
    settings.write_text(settings.read_text().replace("delay: 0.2", "delay: 0.1"))
    page = show(write_reports(tmp_path))
    assert "came out differently" in page.inner_text("#source")
    assert not page.is_visible("#player")


def test_a_bag_gives_the_same_animation_as_a_rerun(tmp_path):
    pytest.importorskip("rclpy")
    closecall("run", AEB, "--out", tmp_path, sets=["method=table", A_HIT])
    results = read_results(tmp_path)
    bagged = Projector(results).film(results.worst, 0)
    shutil.rmtree(tmp_path / "bags")
    again = Projector(results).film(results.worst, 0)
    assert ("bag" in bagged["source"], "bag" in again["source"]) == (True, False)
    assert bagged["frames"] == again["frames"]


def test_an_estimate_has_its_own_section(tmp_path, show):
    results = campaign(tmp_path, "budget.runs=100", file=CONFIG / "risk.yaml")
    page = show(results)
    assert f"{results.summary['probability']:.3g}" in page.inner_text("#estimate .figure")
    assert page.locator("#estimate .js-plotly-plot").count() == page.locator("#estimate h3").count() > 1


def test_an_ncap_grid_is_a_matrix(tmp_path, show):
    page = show(
        campaign(tmp_path, "brakes=none", "detector=mock", "inputs.car_speed.max=15", file=CONFIG / "ncap/cpna.yaml")
    )
    assert page.inner_text("#matrix tr >> nth=0").split()[:6] == ["10", "%", "extended", "25", "%", "standard"]
    assert page.inner_text("#matrix tr >> nth=3").count("hit at 30 km/h") == 5
    assert page.inner_text("#matrix tr >> nth=6").count("not run") == 5
    assert "no official score" in page.inner_text(".findings")


def test_a_ladder_has_its_steps(tmp_path, show):
    save_case(ladder("t_junction")[0], tmp_path / "1.json")
    (tmp_path / "drive.yaml").write_text(
        "scene: intersection\ncases: 1.json\ndriver: {name: witness, which: separating}"
    )
    page = show(campaign(tmp_path / "out", file=tmp_path / "drive.yaml"))
    assert page.locator("#ladder td:nth-child(2)").all_inner_texts() == ["pass", "fail"]
    assert page.inner_text("#cases .list b").startswith("Step 1.")
    assert page.is_visible("#ladder svg")
    assert page.is_visible("#stage")
