import numpy as np
import pytest
from scene_problems import Scene

import closecall

UNIT = {name: closecall.Input(0, 1) for name in "abc"}


def misleading(x):
    """A small pocket fails. The other two objectives pull away from it, and against each other."""
    return np.column_stack([np.linalg.norm(x - 0.8, axis=1) - 0.1, x[:, 0] + x[:, 1], 1 - x[:, 0] + x[:, 1]])


def test_failures_first_follows_the_margin_and_not_the_other_objectives():
    first, pareto = (
        np.median([closecall.search(misleading, UNIT, runs=200, seed=s, **how).failed.sum() for s in range(5)])
        for how in ({"failures_first": True}, {})
    )
    assert first > 30 and first > 3 * pareto


def test_a_campaign_seeks_failures_where_the_margin_is_no_objective():
    scenes = Scene("aeb.yaml", "brakes=none"), Scene("aeb.yaml", "brakes=none", "method.failures_first=false")
    default, pareto = (np.median([len(scene.searched(seed, 100)) for seed in range(15)]) for scene in scenes)
    assert default > 15 and default > 2 * pareto


@pytest.mark.parametrize(("objectives", "failures_first"), [("published", "false"), ("corrected", "true")])
def test_the_published_objectives_are_ranked_as_in_the_study(objectives, failures_first):
    default, stated = (
        Scene("pedestrian.yaml", f"objectives={objectives}", *more).searched(1, 60)
        for more in ([], [f"method.failures_first={failures_first}"])
    )
    assert len(default) and np.array_equal(default, stated)
