import json
from xml.etree import ElementTree

import pytest
from support.command import closecall
from support.intersection import EXAMPLES, TOWNS, needs_towns
from typer.testing import CliRunner

from closecall.cli.intersection import app
from closecall.errors import BadInput, CannotFinish
from closecall.intersection.roads.network import find_map


def run(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def texts(svg):
    return {each.text for each in ElementTree.parse(svg).findall(".//{*}text")}


def test_new_extend_check_and_replay(tmp_path):
    run("new", EXAMPLES / "t_junction/1.yaml", "--out", tmp_path / "1.json")
    told = run("extend", tmp_path / "1.json", EXAMPLES / "t_junction/2.yaml", "--out", tmp_path / "2.json")
    assert "step 2, 4 cars, accepted" in told
    assert run("check", tmp_path).count("accepted") == 2
    played = run("replay", tmp_path / "2.json")
    assert "enter(car4)" in played
    assert "LEFT: separating cuts off car4" in played
    assert "passing cuts off" not in played
    assert {"car1", "car4", "■ passing witness", "■ separating witness"} <= texts(tmp_path / "2.svg")


def test_a_ladder_with_one_edited_step_fails_the_check(tmp_path):
    run("ladder", "y_junction", "--junction", 100, "--steps", 3, "--out", tmp_path)
    run("check", tmp_path)
    case = json.loads((tmp_path / "step03.json").read_text())
    (tmp_path / "step03.json").write_text(json.dumps(case | {"passing": case["separating"]}))
    told = run("check", tmp_path, status=1)
    assert (told.count("accepted"), told.count("REJECTED")) == (2, 1)
    with pytest.raises(BadInput, match="other work"):
        run("ladder", "y_junction", "--out", tmp_path)


def test_the_report_draws_the_ladder_that_was_driven_whatever_joins_its_folder(tmp_path):
    run("ladder", "t_junction", "--steps", 1, "--out", tmp_path / "ladder")
    closecall("intersection", "drive", tmp_path / "ladder", "--out", tmp_path / "out", sets=["engine=local"])
    (tmp_path / "ladder/notes.json").write_text("{}")
    (tmp_path / "out/report.html").unlink()
    closecall("report", tmp_path / "out")
    assert "Junction 100, step 1" in (tmp_path / "out/report.html").read_text()


def test_a_ladder_keeps_the_steps_that_it_found(tmp_path):
    with pytest.raises(CannotFinish, match="none found for step"):
        run("ladder", "t_junction", "--steps", 12, "--horizon", 12, "--ego", "1:-1 left", "--out", tmp_path)
    run("check", tmp_path)


def test_roads_lists_routes_and_draws_their_lanes_as_text(tmp_path):
    (tmp_path / "map.xodr").write_text(find_map("t_junction").read_text().replace('"3"', '"&lt;script>"'))
    listed = run("roads", tmp_path / "map.xodr", "--picture", tmp_path / "junction.svg")
    assert ["2:-1", "to", "1:1", "left", "90"] in [line.split() for line in listed.splitlines()]
    assert {"2:-1", "1:1", "<script>:-1"} <= texts(tmp_path / "junction.svg")


@needs_towns
def test_roads_lists_and_draws_a_towns_junctions(tmp_path):
    listed = run("roads", TOWNS / "Town05.xodr", "--picture", tmp_path / "town.svg")
    assert ["245", "-189.2", "90.0", "4", "16", "all_way_stop"] in [line.split() for line in listed.splitlines()]
    assert len(texts(tmp_path / "town.svg")) == 21
