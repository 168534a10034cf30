import math

import pytest
from support.intersection import speeds, staged

from closecall.intersection.drive.briefing import briefing, waypoints


def test_a_planner_is_told_its_sign_its_distances_and_each_signal_by_id():
    told = briefing(staged("t_junction", "t_junction", "1:-1 left", car=("3:-1 straight", 25, speeds((2, 6)))))
    assert (told["stop_sign"], told["signals"]) == (True, ["left", "straight"])
    assert told["enter"] == pytest.approx(25 - told["length"] / 2, abs=0.01)
    assert told["arrive"] == pytest.approx(told["enter"] - 4, abs=0.01)


def test_the_route_has_a_pose_every_half_metre_and_turns_with_the_ego():
    first, second, *_, last = waypoints(staged("t_junction", "t_junction", "1:-1 left"))
    assert math.dist(first[:2], second[:2]) == pytest.approx(0.5)
    assert last[2] - first[2] == pytest.approx(math.pi / 2)
