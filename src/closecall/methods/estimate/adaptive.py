"""The default design: learn a surrogate, then audit it with real runs. docs/probability.md gives the reasons."""

from copy import deepcopy
from typing import Any

import numpy as np

from closecall.arrays import Floats
from closecall.methods.base import Feedback, Guide, Input
from closecall.methods.estimate import drawing, headline, learning
from closecall.methods.estimate.audit import Audit
from closecall.methods.estimate.belief import Belief, Knowledge
from closecall.methods.estimate.maps import adaptive_maps
from closecall.methods.estimate.pool import Pool
from closecall.methods.estimate.record import UNKNOWN, Estimator, Figure, binomial, outcomes, reaches
from closecall.methods.surrogate import one_thread

MOST_LEARNING_RUNS = 400
FEWEST_AUDIT_RUNS = 40  # before a requested precision may end the campaign


class Adaptive(Estimator):
    """Until the audit starts, the budget decides only when it does, so a campaign can be resumed with a larger one."""

    design = "adaptive"

    def __init__(
        self,
        inputs: dict[str, Input],
        runs: int | None,
        seed: int,
        precision: float | None = None,
        guide: Guide | None = None,
        audit: bool = True,
    ) -> None:
        super().__init__(inputs, runs, seed)
        self._precision, self._audits = precision, audit
        self._pool = Pool(self.space.dimensions, self.rng)
        self._knowledge = Knowledge(self.space, guide)
        self._belief = self._knowledge.belief(*self._pool.draw(4096))
        self._u = self._knowledge.u
        # A guide gives a density to draw from before any run, so the audit can start at once.
        self._guided = guide is not None and audit and (runs is None or runs >= 40)
        self._audit_from: int | None = 0 if self._guided else None
        self._audit = Audit()
        self._draw: drawing.Draw | None = None
        self._blind = False  # the audit began with no failure seen, and so draws from the model itself
        self._blind_total, self._blind_errors = 0.0, 0

    def propose(self) -> Floats:
        with one_thread():
            if self._guided and not self._has_failures() and self.runs >= min(90, (self.budget or 270) / 3):
                # Failures are rare, so learn first. Dropping batches that held none can only raise the estimate.
                self._guided, self._audit_from, self._audit, self._draw = False, None, Audit(), None
            if self._audit_from is None and self._learnt_enough():
                self._audit_from, self._blind = self.runs, not self._has_failures()
            self._u = self._teaching_runs() if self._audit_from is None else self._audit_runs()
        return self.space.values(self._u)

    def learn(self, feedback: Feedback) -> None:
        if self._blind:
            self._blind_total += float(outcomes(feedback).sum())
            self._blind_errors += int(feedback.errored.sum())
            return
        if self._draw:
            worth = min(self.runs, 1000) ** (0.3 if self._guided else 1)  # later batches are better aimed
            verdicts_only = feedback.margin is None and feedback.failure_probability is None and not self._guided
            self._audit.add(self._draw, outcomes(feedback), feedback.errored, worth, verdicts_only=verdicts_only)
        with one_thread():
            self._knowledge.add(self._u, feedback)
            self._look(2048 if self._audit_from is None else 4096 if self.runs < 600 else 16384)

    def figure(self, final: bool) -> Figure:
        if self._blind:
            return binomial(self._blind_total, self._blind_errors, self._audited())
        if not self._has_failures() or (not self._audit.runs and (self._audits or not final)):
            return UNKNOWN
        if not final or (self.errors and self._audit.runs):
            return self._audit.figure()
        with one_thread():  # on a copy of the pool, as a summary must not change what is proposed next
            if not self._audit.runs:
                return headline.unaudited(self._knowledge, self._belief, deepcopy(self._pool), self.errors)
            return headline.audited(self._knowledge, self._belief, deepcopy(self._pool), self._audit)

    def details(self) -> dict[str, Any]:
        return {"audit_runs": self._audited()}

    def maps(self) -> dict[str, Any] | None:
        with one_thread():
            return adaptive_maps(self.space, self._knowledge, self._belief, self._centre(), self._aimed)

    def _audited(self) -> int:
        return 0 if self._audit_from is None else self.runs - self._audit_from

    def _has_failures(self) -> bool:
        return self._knowledge.fitted and bool(self.failures or self._knowledge.soft)

    def _look(self, size: int) -> None:
        """Judge a fresh pool, and aim the next one."""
        self._belief = belief = self._knowledge.belief(*self._pool.draw(size))
        parts = [belief.weight * part for part in (belief.guess, belief.doubt, belief.broken)]
        most = parts[0].sum() or np.inf
        self._pool.follow(belief.u, np.sum([p * most / max(most, p.sum()) if most < np.inf else p for p in parts], 0))

    def _batch(self) -> int:
        return max(4, self.runs // 9) if self.runs else max(12, 2 * self.space.dimensions + 1)

    def _learnt_enough(self) -> bool:
        after = self.runs + self._batch()
        if self.budget is None:  # time may run out at any moment
            return after > 60 + 2 * self.space.dimensions
        if not self._has_failures():
            return after > min(0.75 * self.budget, max(0.5 * self.budget, 100), MOST_LEARNING_RUNS)
        if not self._audits:
            return False
        if self._precision and self.runs >= 40 and self._belief.unsettled < self._precision:
            return True
        # Where the surrogate stays unsure the answer will rest on the audit, which then needs most of the runs.
        unsure = self._belief.unsettled > 0.1 if self._knowledge.has_margins else self._knowledge.thin(self._belief)
        return after > min((0.18 if unsure and self.runs >= 50 else 0.78) * self.budget, MOST_LEARNING_RUNS)

    def _teaching_runs(self) -> Floats:
        count = min(self._batch(), self.budget - self.runs) if self.budget else self._batch()
        return learning.teach(self._knowledge, self._belief, self._pool, count, self.rng, audited=self._audits)

    def _audit_runs(self) -> Floats:
        if self._audited() >= FEWEST_AUDIT_RUNS and reaches(self.figure(final=False), self._precision):
            return self._u[:0]
        count = min(max(12, self.runs // 9), 1000)
        if self.budget is not None and self.budget - self.runs < 1.5 * count:
            count = self.budget - self.runs
        if self._blind:
            return self.rng.standard_normal((count, self.space.dimensions))
        belief = self._aimed(self._belief)
        if belief.rough > 0.5:
            self._pool.follow(belief.u, belief.weight * belief.odds)
        self._draw = drawing.draw(belief, count, self.rng)
        return self._draw.u

    def _aimed(self, belief: Belief) -> Belief:
        measured = self._audit.measured() if self._audit.runs else 0.0
        return self._knowledge.with_odds(belief, measured, young=self._guided and self.runs < 60)
