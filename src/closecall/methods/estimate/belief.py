"""What the runs so far say about every point of a pool."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit, logit, ndtr

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.methods.base import Feedback, Guide
from closecall.methods.estimate.odds import nearness, odds
from closecall.methods.estimate.space import Space
from closecall.methods.surrogate import Surrogate

SURE = 2.5  # standard deviations from the boundary at which the surrogate's word is taken
COMMON = 1e-3  # the odds model cannot aim at failures rarer than this
HALF_ROUGH = 0.6  # how unsettled the surrogate is when the odds model aims half the draws
MOST_ODDS_RUNS = 5000


@dataclass(frozen=True)
class Belief:
    u: Floats
    weight: Floats
    score: Floats  # standard deviations on the safe side of the boundary; negative on the failing side
    guess: Floats  # the outcome if the surrogate's mean is right
    expected: Floats  # the outcome, averaged over the surrogate's uncertainty
    doubt: Floats  # the mean squared error of that
    broken: Floats  # the chance that the run errors
    odds: Floats  # the odds model's chance of a near failure, where it is used
    rough: float = 0.0  # from 0 to 1: how far the odds model takes over from the surrogate
    patchy: bool = False  # the odds model has neither margins nor a guide, and so knows little

    @property
    def probability(self) -> float:
        return float(self.weight @ self.guess)

    @cached_property
    def rank(self) -> Floats:
        """The mass that the surrogate holds to be more dangerous than each point, plus the failing mass."""
        order = np.argsort(self.score, kind="stable")
        riskier = np.empty_like(self.weight)
        riskier[order] = np.cumsum(self.weight[order])
        return riskier + max(float(self.weight @ self.expected), 1e-12)

    @property
    def unsettled(self) -> float:
        """The mass that the surrogate expects to misjudge, as a share of its probability."""
        misjudged = float(self.weight @ np.abs(self.expected - self.guess))
        return min(misjudged / self.probability, 100) if self.probability else 100


class Knowledge:
    """All runs in u, with the surrogate fitted to those that finished."""

    def __init__(self, space: Space, guide: Guide | None = None) -> None:
        self._space, self._guide = space, guide
        self.u = np.zeros((0, space.dimensions))
        self.surrogate = Surrogate(space.dimensions)
        self.has_margins = self.soft = self.fitted = False
        self._errored = np.zeros(0, bool)
        self._failed = np.zeros(0, bool)
        self._margin = np.zeros(0)

    def add(self, u: Floats, feedback: Feedback) -> None:
        margin = feedback.margin
        if feedback.failure_probability is not None:
            self.soft, margin = True, -logit(np.clip(feedback.failure_probability, 1e-12, 1 - 1e-12))
        finished = ~feedback.errored
        self.has_margins |= margin is not None and bool(finished.any())
        self.u, self._errored = np.vstack([self.u, u]), np.r_[self._errored, feedback.errored]
        self._failed = np.r_[self._failed, feedback.failed[finished]]
        if margin is not None:
            self._margin = np.r_[self._margin, margin[finished]]
        self.fitted = len(self._failed) > 2 and (self.has_margins or bool(self._failed.any()))
        if self.fitted:
            known = self.coordinates(self.u[~self._errored])
            self.surrogate.fit(known, self._failed, self._margin if self.has_margins else None)

    def coordinates(self, u: Floats) -> Floats:
        """Verdicts are learnt in u, where even a rare region is wide enough to find."""
        return self._space.scaled(u) if self.has_margins else u

    def guess(self, u: Floats) -> Floats:
        return self.outcome(self.surrogate.mean(self.coordinates(u)))

    def outcome(self, latent: Floats) -> Floats:
        return expit(-self.surrogate.margin(latent)) if self.soft else (latent <= 0).astype(float)

    def belief(self, u: Floats, weight: Floats) -> Belief:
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

    def thin(self, belief: Belief) -> bool:
        """Whether verdicts alone trace a sheet, of which a classifier in many inputs sees only patches.

        A solid region holds about as much mass as the half-space beyond its nearest failure; a sheet holds far less.
        """
        if self.has_margins or self._space.dimensions <= 3 or not self._failed.any():
            return False
        nearest = np.linalg.norm(self.u[~self._errored][self._failed], axis=1).min()
        return bool(ndtr(-nearest) / 2 > max(COMMON, belief.probability))

    def with_odds(self, belief: Belief, measured: float, young: bool) -> Belief:
        """Add the odds model as far as the surrogate is unsure.

        `measured` is the audit's probability so far. A `young` surrogate has seen too little to know that it is unsure.
        """
        young = young or self.thin(belief)
        rough = 1.0 if young else belief.unsettled**2 / (belief.unsettled**2 + HALF_ROUGH**2)
        common = max(float(belief.weight @ belief.expected), measured) > COMMON
        if not young and not (common and rough > 0.05 and not self.soft and (self.has_margins or self._guide)):
            return belief
        u = self.u[~self._errored]
        scores = self.surrogate.left_out_scores(self.coordinates(u)) if self.fitted else np.zeros(len(u))
        labels, passes = self._failed.astype(float), self._margin[self._margin > 0]
        if len(passes):
            labels = nearness(self._margin, np.median(passes[:50]))
        runs = self._features(u[-MOST_ODDS_RUNS:], scores[-MOST_ODDS_RUNS:])
        chance = odds(runs, labels[-MOST_ODDS_RUNS:], self._features(belief.u, belief.score), belief.weight)
        patchy = not (self.has_margins or self._guide)
        return replace(belief, odds=chance * (belief.broken < 0.5), rough=rough, patchy=patchy)

    def _features(self, u: Floats, score: Floats) -> Floats:
        if self._guide:
            guide = np.round(self._guide(self._space.rough_values(u)), 6)
            if guide.shape != (len(u), 2) or not np.isfinite(guide).all():
                raise BadInput("the guide must return two columns of finite numbers, with a row for each point")
        else:
            guide = np.column_stack([self.surrogate.kernel.embed(self.coordinates(u))[:, -1], np.zeros(len(u))])
        return np.column_stack([guide, score, self._space.scaled(u)])

    def _broken(self, u: Floats) -> Floats:
        """The share of errors among the nearest runs, the nearer counting more."""
        if not self._errored.any():
            return np.zeros(len(u))
        distance, index = KDTree(self.u).query(u, range(1, min(5, len(self.u)) + 1))
        closeness = 1 / (distance**2 + 1e-12)
        return (closeness * self._errored[index]).sum(1) / closeness.sum(1)
