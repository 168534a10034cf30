"""The runs so far, and the two models that are fitted to them: the surrogate, and for rough systems the odds."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit, logit, ndtr

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.methods.base import Feedback, Guide
from closecall.methods.estimate.belief import Belief
from closecall.methods.estimate.odds import Features, nearness, odds
from closecall.methods.estimate.space import Space
from closecall.methods.surrogate import FEWEST_RUNS, Surrogate

SURE = 2.5  # the score past which the surrogate's word is taken, or its faint doubts would outweigh a rare failure
RULED_OUT, OUTLIER = 5, 10  # standard deviations, of a verdict and of a margin
SCATTER, JUMP = 0.01, 0.1  # as shares of a wide margin: less is a bend not yet learnt
COMMON = 1e-3  # the odds model cannot aim at failures rarer than this
HALF_ROUGH = 0.6  # how unsettled the surrogate is when the odds model aims half the draws
LEAST_ROUGH = 0.05  # a smaller share of the draws is not worth the odds model's fit
MOST_ODDS_RUNS = 5000  # the latest, so that a fit takes a bounded time
NEIGHBOURS = 5  # runs that say whether a point will error
SUREST = 1e-12  # a failure probability is kept this far from 0 and 1, so that its log-odds are finite


class Knowledge:
    """All runs in u, with the surrogate fitted to those that finished."""

    def __init__(self, space: Space, guide: Guide | None = None) -> None:
        self._space, self._guide = space, guide
        self.u = self._finished = np.zeros((0, space.dimensions))
        self.surrogate = Surrogate(space.dimensions)
        self.has_margins = self.fitted = False
        self.soft = False  # the system returns failure probabilities, whose log-odds serve as margins
        self._errored = np.zeros(0, bool)
        self._failed, self._margin = np.zeros(0, bool), np.zeros(0)  # of the finished runs

    def add(self, u: Floats, feedback: Feedback) -> None:
        margin = feedback.margin
        if feedback.failure_probability is not None:
            self.soft, margin = True, -logit(np.clip(feedback.failure_probability, SUREST, 1 - SUREST))
        finished = ~feedback.errored
        self.has_margins |= margin is not None and bool(finished.any())
        self.u, self._errored = np.vstack([self.u, u]), np.r_[self._errored, feedback.errored]
        self._finished, self._failed = self.u[~self._errored], np.r_[self._failed, feedback.failed[finished]]
        if margin is not None:
            self._margin = np.r_[self._margin, margin[finished]]
        self.fitted = len(self._failed) >= FEWEST_RUNS and (self.has_margins or bool(self._failed.any()))
        if self.fitted:
            known = self.coordinates(self._finished)
            self.surrogate.fit(known, self._failed, self._margin if self.has_margins else None)

    def coordinates(self, u: Floats) -> Floats:
        """The surrogate's. Verdicts are learnt in u, where even a rare region is wide enough to find."""
        return self._space.scaled(u) if self.has_margins else u

    def guess(self, u: Floats) -> Floats:
        return self.outcome(self.surrogate.mean(self.coordinates(u)))

    def outcome(self, latent: Floats) -> Floats:
        return expit(-self.surrogate.margin(latent)) if self.soft else (latent <= 0).astype(float)

    def belief(self, u: Floats, weight: Floats) -> Belief:
        """The surrogate's alone; `with_odds` completes it."""
        broken, nothing = self._broken(u), np.zeros(len(u))
        if not self.fitted:
            return Belief(u, weight, nothing, nothing, nothing, nothing, broken, nothing)
        mean, deviation = self.surrogate.predict(self.coordinates(u))
        score, guess = mean / deviation, self.outcome(mean)
        if self.soft:
            less, more = self.outcome(mean + deviation), self.outcome(mean - deviation)
            expected, doubt = (less + more) / 2, ((more - less) / 2) ** 2
        else:
            expected = np.where(np.abs(score) < SURE, ndtr(-score), guess)
            doubt = expected * (1 - expected)
        works = broken < 0.5
        return Belief(u, weight, score, guess * works, expected * works, doubt * works, broken, nothing)

    def worst_miss(self) -> float:
        """The most deviations by which all other runs hold a failure to be safe."""
        return self._left_out_scores()[self._failed].max(initial=0)

    def has_stray(self) -> bool:
        """Whether a run failed where all the other runs rule that out, or by far more than they allow."""
        if not self.fitted:
            return False
        depth, deviation = self.surrogate.failures_left_out()
        is_outlier = self.has_margins and (depth > np.maximum(OUTLIER * deviation, JUMP)).any()
        return bool(is_outlier or self.worst_miss() > RULED_OUT)

    def is_ragged(self) -> bool:
        """Whether the margin scatters. Verdicts in many inputs may show only patches of a region."""
        if self.has_margins:
            return self.surrogate.kernel.noise > SCATTER**2
        nearest = np.linalg.norm(self._finished[self._failed], axis=1).min(initial=np.inf)
        return not self._space.is_small and ndtr(-nearest) > COMMON

    def with_odds(self, belief: Belief, measured: float, *, distrusted: bool) -> Belief:
        """Add the odds model as far as the surrogate is unsure. `measured` is the audit's probability so far."""
        rough = 1.0 if distrusted else belief.unsettled**2 / (belief.unsettled**2 + HALF_ROUGH**2)
        common = max(belief.mass(belief.expected), measured) > COMMON
        if not distrusted and (self.soft or rough <= LEAST_ROUGH or not common):
            return belief
        labels = nearness(self._margin) if (self._margin > 0).any() else self._failed.astype(float)
        runs = self._features(self._finished[-MOST_ODDS_RUNS:], self._left_out_scores()[-MOST_ODDS_RUNS:])
        chance = odds(runs, labels[-MOST_ODDS_RUNS:], self._features(belief.u, belief.score), belief.weight)
        chance *= belief.broken < 0.5
        failures_per_odds = min(measured / (belief.mass(chance) or 1), 1)
        return replace(belief, odds=chance, rough=rough, failures_per_odds=failures_per_odds)

    def _left_out_scores(self) -> Floats:
        return self.surrogate.left_out_scores(self.coordinates(self._finished)) if self.fitted else 0.0 * self._failed

    def _features(self, u: Floats, score: Floats) -> Features:
        if self._guide is None:
            across, log_odds = self.surrogate.kernel.blend(self.coordinates(u)), np.zeros(len(u))
        else:
            guide = np.round(self._guide(self._space.rough_values(u)), 6)  # hides the last digits of a unit
            if guide.shape != (len(u), 2) or not np.isfinite(guide).all():
                raise BadInput("the guide must return two columns of finite numbers, with a row for each point")
            across, log_odds = guide.T
        return Features(across, log_odds, score, self._space.scaled(u))

    def _broken(self, u: Floats) -> Floats:
        """The share of errors among the nearest runs, the nearer counting more."""
        if not self._errored.any():
            return np.zeros(len(u))
        distance, index = KDTree(self.u).query(u, range(1, min(NEIGHBOURS, len(self.u)) + 1))
        closeness = 1 / (distance**2 + 1e-12)
        return (closeness * self._errored[index]).sum(1) / closeness.sum(1)
