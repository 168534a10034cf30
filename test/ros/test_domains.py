"""Which campaigns may share a ROS domain."""

from itertools import combinations_with_replacement

import pytest
from support.command import closecall
from support.network import chain, one_run
from support.scenes import campaign_of

from closecall.errors import CannotFinish
from closecall.ros.network import claimed_network

DOMAIN = "engine.domain=231"  # no other test's, and no node joins it
KEEP_TO_THEIR_NAMESPACE = [[], ["engine.namespace=a"], ["engine.namespace=a/b"]]
NEED_THE_DOMAIN = {
    "stack": [chain()],
    "carla": ["simulator.name=carla", "inputs={ped_y: [-6, -2]}"],
    "remap": ["engine.remap={ground_truth: /truth}"],
    "recorded-clock": ["record={name: all, topics: [/clock]}"],
}


def claim(sets, **how):
    return claimed_network(campaign_of("engine.name=ros", DOMAIN, *sets), **how)


def may_run_beside(first, second):
    with claim(first, shared=True):
        try:
            with claim(second):
                return True
        except CannotFinish as error:
            assert "another campaign is running in ROS domain 231" in str(error)
            return False


# One test, since the claims are the whole machine's and tests run side by side.
def test_only_campaigns_that_keep_to_different_namespaces_share_a_domain(tmp_path):
    for first, second in combinations_with_replacement(KEEP_TO_THEIR_NAMESPACE, 2):
        assert may_run_beside(first, second) == (first != second)
    assert not may_run_beside(["engine.namespace=a"], ["engine.namespace=/a"])
    assert may_run_beside([f"engine.namespace={'a' * 120}"], [f"engine.namespace={'a' * 121}"])
    for name, sets in NEED_THE_DOMAIN.items():
        greedy, modest = [*sets, "engine.namespace=b"], ["engine.namespace=a"]
        assert not may_run_beside(greedy, modest) and not may_run_beside(modest, greedy), name
    with claim(["engine.namespace=a"]):
        assert "another campaign is running" in closecall(*one_run(tmp_path, DOMAIN, chain()), status=3).stderr


@pytest.mark.parametrize("value", ["seven", "-1", "233"])
def test_a_domain_in_the_shell_that_is_none_is_named(tmp_path, value):
    done = closecall(*one_run(tmp_path, chain(None)), env={"ROS_DOMAIN_ID": value}, status=2)
    assert f"ROS_DOMAIN_ID must be a whole number from 0 to 232, not '{value}'" in done.stderr
