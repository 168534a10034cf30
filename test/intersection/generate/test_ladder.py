from itertools import pairwise

import pytest
from support.intersection import SHIPPED, TOWNS, junction, ladder, needs_towns

from closecall.errors import BadInput
from closecall.intersection.check.proof import Checker
from closecall.intersection.generate.ladder import build_ladder
from closecall.intersection.motion import Body, Motion


def build(site, rules, steps, **options):
    found = build_ladder(site, rules, steps, **{"horizon": 35, "seed": 1, "time_limit": 200} | options)
    return [each.case for each in found]


@pytest.mark.parametrize("map", SHIPPED)
def test_eight_steps_narrow_the_window_from_both_ends(map):
    cases = ladder(map, 8)
    assert [len(case.cars) for case in cases] == list(range(1, 9))
    for parent, case in pairwise(cases):
        assert Checker(junction(map)).prove(case, parent).accepted
    assert (cases[2].separating, cases[4].separating) == (cases[1].passing, cases[3].passing)
    half_way = Body(cases[0].frame.ego).end / 2
    quickest = [Motion(case.separating).time(half_way) for case in cases[0::2]]
    latest = [Motion(case.separating).time(half_way) for case in cases[1::2]]
    assert quickest[0] < quickest[-1] < latest[-1] < latest[0]
    assert latest[0] > 30


def test_the_seed_fixes_the_ladder():
    site = junction("all_way_stop")
    first, again, other = (build(site, "open_four_way", 2, seed=seed) for seed in (5, 5, 6))
    assert first == again != other


def test_the_ego_can_be_given_its_route():
    [case] = build(junction("t_junction"), "t_junction", 1, ego_route="3:-1 straight")
    assert case.frame.ego.route == "3:-1 to 2:1"


def test_a_horizon_that_runs_out_ends_the_ladder_early():
    assert 0 < len(build(junction("t_junction"), "t_junction", 12, horizon=12, ego_route="1:-1 left")) < 12


@needs_towns
@pytest.mark.parametrize(("id", "rules"), [("725", "all_way_stop"), ("314", "t_junction"), ("335", "y_junction")])
def test_awkward_junctions_of_a_town(id, rules):
    assert len(build(junction(TOWNS / "Town07.xodr", id), rules, 3)) == 3


@needs_towns
def test_a_junction_where_no_routes_meet_is_refused():
    with pytest.raises(BadInput, match="nobody has to give way"):
        build(junction(TOWNS / "Town07.xodr", "453"), "y_junction", 1)
