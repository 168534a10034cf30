import pytest
from support.intersection import SHIPPED, drive, ladder, speeds, staged

TEMPERAMENTS = ["cautious", "normal", "aggressive"]


@pytest.mark.parametrize("rss", [False, True])
@pytest.mark.parametrize("temperament", TEMPERAMENTS)
@pytest.mark.parametrize("map", SHIPPED)
def test_the_autopilot_passes_an_empty_junction(map, temperament, rss):
    assert drive(ladder(map, 8)[0].emptied(), temperament=temperament, rss=rss) == set()


@pytest.mark.parametrize("map", SHIPPED)
def test_the_passing_witness_always_passes_and_the_separating_one_never(map):
    for case in ladder(map, 8):
        assert drive(case, name="witness") == set()
        assert drive(case, name="witness", which="separating") - {"CONTACT", "GOAL", "STOP", "LIMITS"}


def test_the_autopilot_runs_a_stop_sign_when_told_to():
    assert drive(ladder("all_way_stop", 8)[0].emptied(), stop_signs=False) == {"STOP"}


@pytest.mark.parametrize("rss", [False, True])
@pytest.mark.parametrize("temperament", TEMPERAMENTS)
def test_it_waits_behind_a_car_in_its_lane(temperament, rss):
    case = staged("y_junction", "y_junction", "2:-1 left", ahead=("2:-1 left", 5, speeds((10, 0), (12, 5))))
    assert drive(case, temperament=temperament, rss=rss) == set()


def test_it_overlooks_crossing_traffic_and_rss_does_not():
    case = staged("all_way_stop", "open_four_way", "1:-1 straight", car=("2:-1 straight", 30, speeds((2.5, 7.5))))
    assert "CONTACT" in drive(case)
    assert drive(case, rss=True) == set()
