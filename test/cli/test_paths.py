import pytest
from support.command import closecall

from closecall.errors import BadInput
from closecall.intersection.roads.network import find_map

LONG = "x" * 300


@pytest.mark.parametrize("words", [("report", LONG), ("export", LONG), ("compare", LONG, LONG)], ids=lambda it: it[0])
def test_a_name_that_is_too_long_is_one_message(words):
    (message,) = closecall(*words, status=2).stderr.splitlines()
    assert message.endswith("File name too long")


@pytest.mark.parametrize(("name", "cause"), [("~missing/x", "home folder"), ("a\0b", "no path"), (LONG, "too long")])
def test_a_map_with_an_impossible_name_is_bad_input(name, cause):
    with pytest.raises(BadInput, match=cause):
        find_map(name)
