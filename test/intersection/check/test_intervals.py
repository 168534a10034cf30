import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from closecall.intersection.check.intervals import NEVER, Bracket, Truth, before, first_touch, simultaneous


def exactly(time):
    return Bracket(time, time)


@pytest.mark.parametrize(
    ("x", "y", "is_before", "is_simultaneous"),
    [
        (exactly(1), exactly(1.5), Truth.YES, Truth.NO),
        (exactly(1), exactly(1.49), Truth.NO, Truth.YES),
        (exactly(2), exactly(1), Truth.NO, Truth.NO),
        (exactly(1), Bracket(1.49, 1.51), Truth.UNDECIDED, Truth.UNDECIDED),
        (exactly(1), NEVER, Truth.YES, Truth.NO),
        (NEVER, exactly(1), Truth.NO, Truth.NO),
        (NEVER, NEVER, Truth.NO, Truth.NO),
    ],
)
def test_comparisons(x, y, is_before, is_simultaneous):
    assert (before(x, y), simultaneous(x, y)) == (is_before, is_simultaneous)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(1, 60), st.floats(1e-3, 0.5), st.floats(0.05, 1))
def test_the_first_of_two_brief_touches_is_bracketed(centre, half_width, slope):
    def gap(x):
        return slope * (np.minimum(abs(x - centre), abs(x - 80)) - half_width)

    found = first_touch(gap, lambda x: x, 100)
    assert found.low <= centre - half_width <= found.high < found.low + 0.02


def test_a_clear_miss_is_proved_and_a_hair_is_undecided():
    assert first_touch(lambda x: abs(x - 33.3) + 0.001, lambda x: x, 100) == NEVER
    assert first_touch(lambda x: abs(x - 33.3) + 1e-7, lambda x: x, 100).occurs == Truth.UNDECIDED
