"""The shipped campaigns as black boxes, on the local engine."""

from pathlib import Path

import numpy as np

from closecall.campaign.file import load_campaign
from closecall.campaign.plan import Plan
from closecall.campaign.runs import Runs
from closecall.engines.local import LocalEngine

CONFIG = Path(__file__).parents[1] / "config"
NOISY = [  # three times the reference sensors' noise and dropout
    "sensors.radar={range_noise: 0.45, bearing_noise: 2.4, dropout: 0.3}",
    "sensors.camera={range_noise: 0.3, range_noise_share: 0.09, bearing_noise: 0.45, dropout: 0.15}",
]


class Scene:
    """Every run gets fresh sensor noise, and the same seed gives the same noise."""

    def __init__(self, file, *overrides):
        self._campaign = load_campaign(CONFIG / file, overrides)
        self._plan = Plan(self._campaign)
        self._engine = LocalEngine(self._plan.scene)
        self.inputs, self.guide = self._plan.inputs, self._plan.guide
        self._next_run = 0

    def seeded(self, seed):
        self._next_run = (seed + 1) * 10_000_000
        return self

    def feedback(self, points):
        scenarios = self._plan.scenarios(points, self._next_run)
        self._next_run += len(points)
        return self._plan.feedback(Runs.joined(list(self._engine.run(scenarios, lambda: False))))

    def searched(self, seed, runs):
        """The failing points that the campaign's own method finds."""
        method, points, failed = Plan(self._campaign.model_copy(update={"seed": seed})).method, [], []
        self.seeded(seed)
        while len(points) < runs:
            asked = method.ask()[:runs]
            method.tell(feedback := self.feedback(asked))
            points.extend(asked)
            failed.extend(feedback.failed)
        return np.array(points[:runs])[failed[:runs]]

    def __call__(self, points):
        return self.feedback(points).margin
