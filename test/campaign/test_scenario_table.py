import numpy as np
import pytest
from support.paths import DATA, needs_data

from closecall.campaign.scenario_table import read_scenarios
from closecall.errors import BadInput
from closecall.pedestrian.settings import CrossingSettings

HEADER = "ped_x,ped_y,ped_orient,ped_speed,car_speed"
CLEAN = [[20, -4, 90, 1.5, 10], [50, -10, 45, 2, 20]]
WORLD = ["262.7,305.75,-90,1.5,36", "232.7,311.75,-135,2,72"]


def read(path, frame="ros", given=None):
    columns, _ = read_scenarios(path, frame, CrossingSettings().input_specs(), given or {})
    return np.column_stack(list(columns.values()))


def written(folder, *lines):
    (folder / "table.csv").write_text("\n".join(lines))
    return folder / "table.csv"


@pytest.mark.parametrize(
    ("frame", "lines"),
    [
        ("ros", ["20,-4,90,1.5,10,7", "50,-10,45,2,20,8"]),
        ("prescan", ["20,46,90,1.5,10", "50,40,45,2,20"]),
        ("prosivic", WORLD),
        ("prosivic", [f"{HEADER},of1,", *(f"{row},0.5 " for row in WORLD)]),
        ("prosivic", ["x0P,y0P,Th0P,v0P,v0C", *WORLD]),
        ("prosivic", [f"{HEADER} (km/h)", *WORLD]),
        ("prosivic", [f"{HEADER} (m/s)", "262.7,305.75,-90,1.5,10", "232.7,311.75,-135,2,20"]),
        ("ros", [HEADER, "cm,m,rad,km/h,km/h", "2000,-4,1.5707963268,5.4,36", "5000,-10,0.7853981634,7.2,72"]),
        ("ros", ["Car speed;Ped speed;Ped orient (°);Ped y;Ped x", "10;1,5;90;−4;20", "20;2;45;−10;50"]),
    ],
)
def test_each_frame_and_unit_gives_the_same_scenarios(tmp_path, frame, lines):
    assert read(written(tmp_path, *lines), frame) == pytest.approx(np.array(CLEAN))


def test_the_studys_search_log_gives_each_scenario_once(tmp_path):
    first, second = (f"{row},1,0,0.500000,4.000000" for row in WORLD)
    lines = [
        *("#" * 27, "### Initial chromosomes ###", "#" * 27),
        f"{HEADER},detection,collision,of1,of2,of3,rank,crowding_dist,",
        f"{first} 0.100000,1,Inf",
        *("", "Total execution time: 12.5 s", "Number of Pro-SiVIC simulations: 10", "", "### GENERATION 1 ###"),
        *(f"{first},0.100000,1,Inf", f"{second},0.200000,2,0.500000"),
        *("", "Time budget exceeded. Total execution time 30.0 s", "### Final result ###"),
        f"{second},0.200000,1,Inf",
    ]
    assert read(written(tmp_path, *lines), "prosivic") == pytest.approx(np.array(CLEAN))


@needs_data
def test_the_studys_tables_agree_in_both_frames():
    both = DATA / "prosivic/all_results_comma.csv"
    scenarios = read(both, "prescan")
    assert scenarios.shape == (800, 5)
    assert read(both, "prosivic") == pytest.approx(scenarios, abs=1e-3)
    assert read(DATA / "prosivic/runs.csv", "prosivic")[::2] == pytest.approx(scenarios, abs=1e-3)
    assert read(DATA / "prosivic/diversity_comma.csv", "prescan") == pytest.approx(scenarios, abs=1e-3)
    halves = [read(DATA / f"prosivic/{name}_comma.csv", "prescan") for name in ("prescan_2_sivic", "sivic_2_prescan")]
    assert np.vstack(halves) == pytest.approx(scenarios, abs=1e-3)
    with pytest.raises(BadInput, match="give the frame prescan or prosivic"):
        read(both)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([HEADER, "20,-4,90,1.5,10", "20,-4,90,1.5,50"], r"line 3: car_speed is 50, outside .* in km/h\?"),
        ([HEADER, *WORLD], "line 2: ped_x is 262.7, .* give the frame prosivic"),
        ([HEADER, "20,46,90,1.5,10"], "ped_y is 46, .* give the frame prescan"),
        ([HEADER, "20,-4,1.57,1.5,10"], "looks like radians"),
        ([HEADER, *(f"20,-4,90,5,{speed}" for speed in (10, 15, 20))], "look like km/h"),
        ([HEADER, *(f"20,-4,90,1,{speed}" for speed in (7.2, 18, 25.2))], "look like km/h"),
        ([HEADER, *(f"{x},-4,-90,1.5,10" for x in range(20, 25))], "every pedestrian walks away"),
        (["20,5,4,2,1,5,10"], "7 whole numbers for 5 inputs. With decimal commas"),
        ([f"{HEADER},PED X", "20,-4,90,1.5,10,30"], "columns 1 and 6 both give ped_x"),
        ([f"{HEADER},seed", "20,-4,90,1.5,10,1.5"], "seed is 1.5"),
        ([f"{HEADER},seed", "20,-4,90,1.5,10,999", "20,-4,90,1.5,10,1.000"], "line 3: seed is '1.000': 1 or 1000"),
        ([f"{HEADER},note", "20,-4,90,1,5,10,"], "line 2: the note is a bare 10"),
        ([f"{HEADER},note", '80,-4,90,1.4,8,"far away', "21,-2.4,40,2.5,25,near"], "line 2: a quote mark is never"),
    ],
)
def test_a_likely_misreading_is_refused_with_its_cause(tmp_path, lines, message):
    with pytest.raises(BadInput, match=message):
        read(written(tmp_path, *lines))


def test_a_unit_in_the_header_or_a_range_in_the_campaign_settles_a_doubt(tmp_path):
    rows = [f"20,-4,90,5,{speed}" for speed in (10, 15, 20)]
    assert read(written(tmp_path, f"{HEADER} (m/s)", *rows))[:, 4].tolist() == [10, 15, 20]
    given = {"car_speed": (1, 60), "ped_orient": (0, 10)}
    assert read(written(tmp_path, HEADER, "20,-4,1.5,1,50"), given=given).tolist() == [[20, -4, 1.5, 1, 50]]
