"""The default design: learn a surrogate, then audit it with real runs. docs/probability.md gives the reasons."""

from copy import deepcopy
from typing import Any

import numpy as np

from closecall.arrays import Floats
from closecall.methods.base import Feedback, Guide, Input
from closecall.methods.estimate import drawing, headline, learning, schedule
from closecall.methods.estimate.audit import Audit
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.knowledge import Knowledge
from closecall.methods.estimate.maps import adaptive_maps
from closecall.methods.estimate.pool import Pool
from closecall.methods.estimate.record import UNKNOWN, Estimator, Figure, binomial, outcomes, reaches
from closecall.methods.surrogate import one_thread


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
        self._belief = self._knowledge.belief(*self._pool.draw(schedule.AUDIT_POOL))
        self._u = self._knowledge.u  # the batch last proposed
        # A guide gives a density to draw from before any run, so the audit can start at once.
        self._guided = guide is not None and audit and (runs is None or runs >= schedule.FEWEST_RUNS)
        self._audit_from: int | None = 0 if self._guided else None
        self._audit = Audit()
        self._draw: drawing.Draw | None = None
        self._thin = False  # the audit has met a sheet, and one batch that looks solid does not undo that
        self._blind = False  # the audit began with no failure seen, and so draws from the model itself
        self._blind_total, self._blind_errors = 0.0, 0

    def propose(self) -> Floats:
        with one_thread():
            if self._guided and not self._has_failures() and self.runs >= schedule.guide_patience(self.budget):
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
            worth = schedule.worth(self.runs, self._guided)
            verdicts_only = feedback.margin is None and feedback.failure_probability is None and not self._guided
            self._audit.add(self._draw, outcomes(feedback), feedback.errored, worth, verdicts_only=verdicts_only)
        with one_thread():
            self._knowledge.add(self._u, feedback)
            self._look(schedule.LEARNING_POOL if self._audit_from is None else schedule.audit_pool(self.runs))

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
        if failing := parts[0].sum():  # neither doubts nor errors may outweigh the failures
            parts = [part * failing / max(failing, part.sum()) for part in parts]
        self._pool.follow(belief.u, np.sum(parts, axis=0))

    def _learnt_enough(self) -> bool:
        belief, dimensions, has_failures = self._belief, self.space.dimensions, self._has_failures()
        if has_failures and self.budget is not None:
            if not self._audits:
                return False
            if self._precision and self.runs >= schedule.FEWEST_RUNS and belief.unsettled < self._precision:
                return True
        unsure = belief.unsettled > schedule.UNSURE if self._knowledge.has_margins else self._knowledge.thin(belief)
        most = schedule.most_learning_runs(self.runs, self.budget, dimensions, has_failures=has_failures, unsure=unsure)
        return self.runs + schedule.learning_batch(self.runs, dimensions) > most

    def _teaching_runs(self) -> Floats:
        count = schedule.learning_batch(self.runs, self.space.dimensions)
        if self.budget is not None:
            count = min(count, self.budget - self.runs)
        return learning.teach(self._knowledge, self._belief, self._pool, count, self.rng, audited=self._audits)

    def _audit_runs(self) -> Floats:
        if self._audited() >= schedule.FEWEST_RUNS and reaches(self.figure(final=False), self._precision):
            return self._u[:0]
        count = schedule.audit_batch(self.runs, self.budget)
        if self._blind:
            return self.rng.standard_normal((count, self.space.dimensions))
        self._thin |= self._knowledge.thin(self._belief)
        belief = self._aimed(self._belief)
        if belief.led_by_odds:
            self._pool.follow(belief.u, belief.weight * belief.odds)
        self._draw = drawing.draw(belief, count, self.rng)
        return self._draw.u

    def _aimed(self, belief: Belief) -> Belief:
        measured = self._audit.means.if_errors_pass if self._audit.runs else 0.0
        young = self._guided and self.runs < schedule.YOUNG
        return self._knowledge.with_odds(belief, measured, distrusted=young or self._thin)
