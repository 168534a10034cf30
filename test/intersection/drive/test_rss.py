import pytest

from closecall.intersection.drive.rss import Approach, Duty, Parameters, following_gap, safe_at_conflict

P = Parameters()


def test_the_following_gap_has_its_known_value():
    assert following_gap(8, 4, P.ego_response, P) == pytest.approx(17.41, abs=0.005)
    assert following_gap(0, 20, P.ego_response, P) == 0


def ego(to_zone, speed, priority=False):
    return Approach(to_zone, to_zone + 9, speed, P.ego_response, 4.2, priority)


def car(to_zone, speed, priority=False):
    return Approach(to_zone, to_zone + 9, speed, P.other_response, 4.6, priority)


@pytest.mark.parametrize(
    ("own", "other", "duty"),
    [
        (ego(19, 8), car(10, 8, priority=True), Duty.BRAKE),  # the ego can stop in 18.4 m
        (ego(18, 8), car(10, 8, priority=True), None),
        (ego(5, 8, priority=True), car(67, 8), Duty.EXCUSED),  # the car can stop in 66.5 m
        (ego(5, 8, priority=True), car(60, 8), None),
        (ego(0, 8), car(67, 8, priority=True), Duty.EXCUSED),  # the ego leads by the following gap
        (ego(0, 8), car(40, 8, priority=True), None),
        (ego(-8, 8), car(40, 8, priority=True), Duty.BRAKE),  # it is through before the car can be there
        (ego(1, 0), car(-8, 0), None),  # the car stands in the zone, however deep
    ],
)
def test_when_a_conflict_is_safe_and_who_must_respond(own, other, duty):
    assert safe_at_conflict(own, other, P) is duty
