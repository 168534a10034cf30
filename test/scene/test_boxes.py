import math

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from closecall.scene import noise
from closecall.scene.boxes import entry_time, least_distance, signed_distance

place = st.integers(-600, 600).map(lambda n: n / 100)
half = st.integers(0, 300).map(lambda n: n / 100)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(place, place, place, place, half, half)
def test_least_distance_is_the_limit_of_dense_sampling(x, y, dx, dy, a, b):
    sampled = min(signed_distance(x + s * dx, y + s * dy, a, b) for s in np.linspace(0, 1, 401))
    assert sampled - math.hypot(dx, dy) / 800 - 1e-9 <= least_distance(x, y, dx, dy, a, b) <= sampled + 1e-9


@settings(derandomize=True, max_examples=300, deadline=None)
@given(place, place, place, place, half, half)
def test_entry_agrees_with_distance(x, y, dx, dy, a, b):
    least = least_distance(x, y, dx, dy, a, b)
    if abs(least) > 1e-9:
        assert (entry_time(x, y, dx, dy, a, b) <= 1) == (least < 0)


def test_noise_is_standard_normal_and_unrelated_between_ticks_and_seeds():
    draws = np.array([[noise.normal_pair(noise.key(seed, tick, 1), 8) for tick in range(100)] for seed in range(200)])
    assert abs(draws.mean()) < 0.02 and abs(draws.std() - 1) < 0.02
    for first, second in (draws[:, 1:], draws[:, :-1]), (draws[1:], draws[:-1]), (draws[..., 0], draws[..., 1]):
        assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.025
