import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.intersection import ladder, random_speeds

from closecall.intersection.motion import Body, Motion, sample_case


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6))
def test_time_is_when_a_distance_is_first_reached(seed):
    motion = Motion(random_speeds(random.Random(seed), 8, 35))
    distances = np.linspace(0, motion.distances[-1], 50)[1:]
    times = motion.time(distances)
    assert motion.distance(times) == pytest.approx(distances)
    assert (motion.distance(times - 0.01) < distances).all()
    assert motion.time(motion.distances[-1] + 1e-6) == np.inf


def test_no_corner_moves_further_than_travel_says():
    body = Body(ladder("y_junction")[0].frame.ego)
    s = np.linspace(0, body.end, 700)
    moved = np.linalg.norm(np.diff(body.corners(s), axis=0), axis=2).max(axis=1)
    assert (moved <= np.diff(body.travel(s)) + 1e-9).all()
    assert (moved > 1.05 * np.diff(s)).any()


def test_samples_agree_with_themselves_and_end_when_a_car_leaves():
    case = ladder("t_junction")[-1]
    tracks = sample_case(case)
    assert [track.vehicle.name for track in tracks.cars] == ["car1", "car2", "car3"]
    assert tracks.cars[0].present[0] and not tracks.cars[0].present[-1]
    for track in (*tracks.cars, tracks.passing, tracks.separating):
        assert (track.time[0], track.time[-1], track.speed[0]) == (0, 35, 0)
        here = track.present[1:]
        step = (np.diff(track.x) + 1j * np.diff(track.y))[here]
        expected = (track.speed[1:] + track.speed[:-1]) / 2 * 0.05 * np.exp(1j * np.radians(track.heading[1:]))
        assert abs(step - expected[here]).max() < 0.02
