"""Independent draws from the operational model: the reference, where runs are cheap."""

from closecall.arrays import Floats
from closecall.methods.base import Feedback, Input
from closecall.methods.estimate.record import Estimator, Figure, binomial, outcomes, reaches

LEAST_BATCH, MOST_BATCH = 20, 50_000  # between these, an eighth of the runs so far: a precision overshoots by no more


class MonteCarlo(Estimator):
    design = "monte_carlo"

    def __init__(self, inputs: dict[str, Input], runs: int | None, seed: int, precision: float | None = None) -> None:
        super().__init__(inputs, runs, seed)
        self._precision = precision
        self._total = 0.0

    def propose(self) -> Floats:
        precise = reaches(self.figure(final=False), self._precision)
        size = 0 if precise else min(max(LEAST_BATCH, self.runs // 8), MOST_BATCH)
        if self.budget is not None:
            size = min(size, self.budget - self.runs)  # the draws are one stream, whatever the batches
        return self.space.values(self.rng.standard_normal((size, self.space.dimensions)))

    def learn(self, feedback: Feedback) -> None:
        self._total += float(outcomes(feedback).sum())

    def figure(self, final: bool) -> Figure:
        return binomial(self._total, self.errors, self.runs)
