import random

import numpy as np
import pytest
from support.intersection import SHIPPED, ladder, random_speeds, speeds, staged

from closecall.intersection.check.events import Survey, clearance, gaps
from closecall.intersection.check.verdict import collision, judge
from closecall.intersection.motion import Body, Motion, Trip, car_trips


def broken(case, motion):
    ego = Trip(Body(case.frame.ego), Motion(motion))
    return {finding.rule for finding in judge(Survey(case.frame), ego, car_trips(case))}


def halting(leave):
    """Stops 21 m on, at the line, and drives on at `leave`."""
    return speeds((2, 6), (3.5, 6), (5.5, 0), (leave, 0), (leave + 2, 6))


def rolling(start, speed=6):
    return speeds((start + 0.001, 0), (start + 2, speed))


@pytest.mark.parametrize(
    ("motion", "rules"),
    [
        (halting(6), set()),
        (rolling(0), {"STOP"}),
        (speeds((2, 6), (3.5, 6), (5.25, 0.45), (7.25, 6)), set()),
        (speeds((2, 6), (3.5, 6), (5.25, 0.55), (7.25, 6)), {"STOP"}),
        (speeds((2, 4), (4, 0), (6, 0), (8, 6)), {"STOP"}),  # it stopped, but too far back
        (speeds((35, 0)), {"GOAL"}),
        (halting(32), {"GOAL"}),
        (speeds((2, 6), (3.5, 6), (5.5, 0), (6, 0), (9, 8.1)), {"LIMITS"}),
        (speeds((2, 6), (3.5, 6), (5.5, 0), (6, 0), (7, 4.1)), {"LIMITS"}),
        ([1, *halting(6)[1:]], {"LIMITS"}),
    ],
)
def test_the_ego_alone_at_a_stop_sign(motion, rules):
    assert broken(staged("all_way_stop", "all_way_stop", "1:-1 left"), motion) == rules


@pytest.mark.parametrize(
    ("map", "rules", "ego", "car", "ego_speeds", "car_speeds", "rule"),
    [
        ("all_way_stop", "open_four_way", "1:-1 straight", "4:-1 straight", rolling(5), rolling(0, 3), "INSIDE"),
        ("all_way_stop", "open_four_way", "1:-1 straight", "2:-1 straight", rolling(0), rolling(0), "RIGHT"),
        ("all_way_stop", "open_four_way", "2:-1 straight", "1:-1 straight", rolling(0), rolling(0), None),
        ("all_way_stop", "open_four_way", "1:-1 left", "3:-1 straight", rolling(1), rolling(0, 4), "LEFT"),
        ("all_way_stop", "open_four_way", "3:-1 straight", "1:-1 left", rolling(7), rolling(0, 3), None),
        ("t_junction", "t_junction", "3:-1 straight", "2:-1 left", rolling(7), rolling(0, 3), "TURNER"),
        ("t_junction", "t_junction", "1:-1 left", "3:-1 straight", halting(6), rolling(0, 4), "MINOR"),
        ("t_junction", "t_junction", "3:-1 straight", "1:-1 left", rolling(6), rolling(0, 3), "COMMITTED"),
        ("y_junction", "y_junction", "2:-1 left", "1:-1 left", rolling(5), rolling(0, 3), "INSIDE"),
        ("y_junction", "y_junction", "2:-1 left", "1:-1 left", rolling(15), rolling(0, 3), None),
        ("y_junction", "y_junction", "2:-1 right", "1:-1 right", rolling(5), rolling(0, 3), None),  # no conflict
    ],
)
def test_each_rule_of_way(map, rules, ego, car, ego_speeds, car_speeds, rule):
    case = staged(map, rules, ego, car=(car, 25, car_speeds))
    assert broken(case, ego_speeds) - {"CONTACT"} == {rule} - {None}


def test_priority_at_an_all_way_stop_goes_by_entering_not_arriving():
    case = staged("all_way_stop", "all_way_stop", "1:-1 left", early=("4:-1 straight", 25, halting(20)))
    assert broken(case, [0] * 20 + halting(6)[:-20]) == set()


def test_the_ego_may_wait_inside_the_junction_short_of_the_conflict():
    case = staged("t_junction", "t_junction", "2:-1 left", oncoming=("3:-1 straight", 25, rolling(0, 3)))
    waiting = speeds((2, 6), (4, 6), (6, 0), (16, 0), (18, 6))
    assert Survey(case.frame).time(Trip(Body(case.frame.ego), Motion(waiting)), "enter").high < 6
    assert broken(case, waiting) == set()


def test_a_collision_fails_although_no_rule_covers_one_road():
    case = staged("y_junction", "y_junction", "2:-1 left", ahead=("2:-1 left", 15, rolling(10)))
    assert broken(case, rolling(0)) == {"CONTACT"}


def test_a_contact_between_two_samples_is_found():
    ticks, found = np.arange(0, 12, 0.05), []
    for spawn in np.arange(34.403, 34.8, 0.03):
        case = staged("all_way_stop", "open_four_way", "1:-1 straight", car=("2:-1 straight", spawn, rolling(0, 8)))
        ego, [car] = Trip(Body(case.frame.ego), Motion(rolling(0, 8))), car_trips(case)
        touches = gaps(ego, car, np.arange(3, 7, 0.0005)).min() == 0
        assert touches == bool(collision(ego, car))
        found.append(touches and gaps(ego, car, ticks).min() > 0)
    assert any(found)


def test_the_clearance_of_a_near_miss_is_not_that_of_the_nearest_tick():
    case = staged("all_way_stop", "open_four_way", "1:-1 straight", car=("2:-1 straight", 34.8, rolling(0, 8)))
    ego, [car] = Trip(Body(case.frame.ego), Motion(rolling(0, 8))), car_trips(case)
    least = gaps(ego, car, np.arange(3, 7, 0.0002)).min()
    assert 0 < least < gaps(ego, car, np.arange(3, 7, 0.05)).min() - 0.02
    assert clearance(ego, car) == pytest.approx(least, abs=0.005)


@pytest.mark.parametrize("map", SHIPPED)
def test_random_behaviours_that_fail_a_step_fail_the_next_for_the_same_reasons(map):
    cases = [ladder(map)[0].emptied(), *ladder(map)]
    survey, ego, chance = Survey(cases[0].frame), Body(cases[0].frame.ego), random.Random(1)
    passes = np.zeros(len(cases))
    for _ in range(60):
        trip = Trip(ego, Motion(random_speeds(chance, 8, 35)))
        findings = [set(judge(survey, trip, car_trips(case))) for case in cases]
        assert all(findings[step] <= findings[step + 1] for step in range(len(cases) - 1))
        passes += [not each for each in findings]
    assert passes[0] > passes[-1] > 0
