"""Independent draws from the operational model: the reference, where runs are cheap."""

from closecall.arrays import Floats
from closecall.methods.estimate.record import Estimator

LEAST_BATCH, MOST_BATCH = 20, 50_000  # between these, an eighth of the runs so far: a precision overshoots by no more


class MonteCarlo(Estimator):
    design = "monte_carlo"

    def propose(self) -> Floats:
        size = min(max(LEAST_BATCH, self.runs // 8), MOST_BATCH)
        return self.space.values(self.rng.standard_normal((size, self.space.dimensions)))
