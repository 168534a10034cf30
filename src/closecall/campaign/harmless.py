"""Whether a campaign with no failure could have had one, for scenes that do not say so with a value `at_risk`."""

import numpy as np

from closecall.campaign.runs import Ask
from closecall.campaign.store import Store
from closecall.scene.base import Scenario, Scene
from closecall.scene.stepping import simulate
from closecall.scene.verdict import verdict_of

FEWEST_ALIKE = 10  # different scenarios that must give the same values before the scene counts as constant
NO_STACK_PASSES, CONSTANT = "no_stack_passes", "constant"


def why_harmless(scene: Scene, store: Store, stop: Ask) -> str | None:
    """NO_STACK_PASSES or CONSTANT; None if the runs were a test. The answer means nothing once `stop()` is true."""
    if scene.settings.perception() or scene.settings.control():
        scenarios = (
            runs.scenario(row, scene) for runs in store.chunks() for row in np.flatnonzero(runs.passed).tolist()
        )
        is_harmless = all(not stop() and _needs_no_stack(scene, scenario) for scenario in scenarios)
        return NO_STACK_PASSES if is_harmless else None
    return CONSTANT if _is_constant(store) else None


def _needs_no_stack(scene: Scene, scenario: Scenario) -> bool:
    try:
        return verdict_of(simulate(scene, scenario, with_stack=False).values) in ("pass", "untested")
    except (Exception, SystemExit):  # a scene may wait for the car to stop, or its judge may need detections
        return False


def _is_constant(store: Store) -> bool:
    first, scenarios = store.between(0, 1).values, set[bytes]()
    for runs in store.chunks():
        if not np.array_equal(runs.values, np.broadcast_to(first, runs.values.shape), equal_nan=True):
            return False
        if len(scenarios) < FEWEST_ALIKE:
            scenarios.update(inputs.tobytes() for inputs in runs.inputs)
    return len(scenarios) >= FEWEST_ALIKE
