"""The default design: draw half the runs from the traffic, and let models place the rest."""

from copy import deepcopy
from typing import Any

import numpy as np

from closecall.arrays import Floats
from closecall.methods.base import Feedback, Guide, Input
from closecall.methods.estimate import drawing, learning, schedule
from closecall.methods.estimate.audit import Audit
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.knowledge import RULED_OUT, SURE, Knowledge
from closecall.methods.estimate.maps import adaptive_maps
from closecall.methods.estimate.pool import LARGEST_POOL, Pool
from closecall.methods.estimate.record import Estimator, Figure, outcomes

POOLS = 3  # for the surrogate's final sum, whose noise is then below its own error


class Adaptive(Estimator):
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
        super().__init__(inputs, runs, seed, precision)
        self._audits = audit
        self._pool = Pool(self.space.dimensions, self.rng)
        self._knowledge = Knowledge(self.space, guide)
        self._belief = self._knowledge.belief(*self._pool.draw(schedule.POOL))
        self._guided = guide is not None
        self._audit, self._has_stray = Audit(), False
        self._draw: drawing.Draw | None = None  # the last aimed batch
        self._rough = self._guided  # the odds model aims the draws
        self._surprise = 0.0  # the greatest, at a failure since the audit began
        self._excess = np.array([0.0, 1.0])  # of failures over those that the surrogate expected, and its variance

    def propose(self) -> Floats:
        has_target = self._has_failures() or (self._knowledge.fitted and self.errors > 0)
        aimed = self._audits and (self._guided or (has_target and self.runs >= schedule.YOUNG))
        count = schedule.batch(self.runs, self.space.dimensions, aimed=aimed)
        if not self._audits:
            picks = count // 2
        elif self._rough or self._audit.unforeseen:
            picks = 0  # there is no sharp boundary to learn
        else:
            picks = round(count * schedule.picked_share(self.runs, aimed=aimed))
        picked = learning.teach(self._knowledge, self._belief, self._pool, picks, self.rng)
        drawn = self._drawn(count - picks if self._audits else 0, count, aimed)
        # Interleaved, so that a batch that is cut short keeps its proportions.
        order = np.argsort(np.concatenate([np.linspace(0, 1, len(it), False) for it in (drawn, picked)]), kind="stable")
        self._u, self._is_drawn = np.vstack([drawn, picked])[order], order < len(drawn)
        return self.space.values(self._u)

    def learn(self, feedback: Feedback) -> None:
        u, drawn = self._u[: len(feedback.failed)], self._is_drawn[: len(feedback.failed)]
        if self._draw:
            self.count_draws(feedback, drawn, self._draw.weight[: drawn.sum()], self._floor)
            best = outcomes(feedback)
            self._audit.add(self._draw, best[drawn], (best + feedback.errored)[drawn], self.runs)
        else:
            self.count_draws(feedback, drawn)
        if trusted := bool(self._draw) and not self._rough:
            before = self._knowledge.belief(u, np.zeros(len(u)))
            self._surprise = before.score[feedback.failed].max(initial=self._surprise)
            self._excess += (outcomes(feedback) - before.expected).sum(), before.doubt.sum()
        self._knowledge.add(u, feedback)
        self._has_stray = self._knowledge.has_stray()
        self._audit.contradicted |= self._surprise > RULED_OUT or (self._has_stray and trusted)
        self._look()

    def figure(self, final: bool) -> Figure:
        if not self._audits and final and self._has_failures() and (modelled := self._modelled()):
            return Figure(modelled, "unaudited")
        contradicted = self._audit.contradicted or self._has_stray
        is_creeping = self._excess[0] > SURE * np.sqrt(self._excess[1])  # as the boundary does towards a low step
        smooth = not (
            is_creeping or self._rough or self.errors or self._audit.unforeseen or self._knowledge.is_ragged()
        )
        if not self._audit.failing or not (audit := self._audit.reading(smooth=smooth)).probability:
            return super().figure(final)._replace(contradicted=contradicted)
        # A surrogate smooths over a jump until runs expose it, so its confidence counts only once it is well tried.
        sure = SURE if self._knowledge.has_margins else 1  # a classifier is never sure
        tried = self.runs >= schedule.TRIED and self._surprise < SURE and self._knowledge.worst_miss() < sure
        sharp = None if contradicted or self.retried else self._audit.reading(smooth=smooth and tried).interval
        low, high = audit.interval
        if final and smooth and sharp and audit.can_confirm and low <= (modelled := self._modelled()) <= high:
            return Figure(modelled, "surrogate", None, sharp)
        return Figure(audit.probability, "audit", audit.if_errors_pass, sharp, contradicted)

    def maps(self) -> dict[str, Any] | None:
        return adaptive_maps(self.space, self._knowledge, self._centre(), self._judged)

    def _has_failures(self) -> bool:
        return self._knowledge.fitted and bool(self.failures or self._knowledge.soft)

    def _modelled(self) -> float:
        """The mass that the surrogate calls failing."""
        pool = deepcopy(self._pool)  # a summary must not change what is proposed next
        sums = [weight @ self._knowledge.guess(u) for u, weight in map(pool.draw, [LARGEST_POOL] * POOLS)]
        return float(np.mean(sums))

    def _look(self) -> None:
        """Judge a fresh pool, and aim the next one."""
        size = schedule.POOL if self.runs < schedule.MOST_LEARNING_RUNS else schedule.LATE_POOL
        self._belief = belief = self._knowledge.belief(*self._pool.draw(size))
        parts = [belief.weight * part for part in (belief.guess, belief.doubt, belief.broken)]
        if failing := parts[0].sum():  # neither doubts nor errors may outweigh the failures
            parts = [part * failing / max(failing, part.sum()) for part in parts]
        self._pool.follow(belief.u, np.sum(parts, axis=0))

    def _drawn(self, count: int, batch: int, aimed: bool) -> Floats:
        if not aimed:
            return self.rng.standard_normal((count, self.space.dimensions))
        belief = self._with_odds(self._belief)
        self._rough = belief.led_by_odds
        if self._rough:
            self._pool.follow(belief.u, belief.weight * belief.odds)
        blind = self._rough and not (self._guided or self._knowledge.has_margins)  # verdicts say little to aim by
        self._floor = schedule.floor(max(self._audit.unforeseen, blind / 2), count / batch)
        self._draw = drawing.draw(self._pool, self._judged, count, self._floor, self.rng)
        return self._draw.u

    def _judged(self, u: Floats) -> Belief:
        """The points join the pool with no weight, so that they are judged on its scale."""
        points, weight = np.vstack([u, self._belief.u]), np.r_[np.zeros(len(u)), self._belief.weight]
        return self._with_odds(self._knowledge.belief(points, weight))

    def _with_odds(self, belief: Belief) -> Belief:
        measured = self._audit.reading(smooth=False).if_errors_pass if self._audit.failing else 0.0
        return self._knowledge.with_odds(belief, measured, distrusted=self._guided and self.runs < schedule.YOUNG)
