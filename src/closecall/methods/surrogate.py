"""A Gaussian process that learns where a system fails. `estimate` and `coverage` share it."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from scipy.linalg import blas
from scipy.special import log_ndtr
from threadpoolctl import ThreadpoolController

from closecall.arrays import Flags, Floats
from closecall.methods.surrogate_kernel import Kernel, whitener

FEWEST_RUNS, MOST_RUNS = 3, 500  # a fit costs the cube of its runs
CHUNK = 256  # rows predicted at once, so that they stay in the processor's cache
# Past the limit, this share of the runs is kept at random, and so are the first, which explored the whole space.
KEPT_SHARE, KEPT_FIRST = 0.25, 100
# The kernel is tuned again when the runs have grown by the first factor, or past SETTLED runs by the second.
EARLY_GROWTH, LATE_GROWTH, SETTLED = 1.15, 1.3, 100
MARGIN_STEPS, VERDICT_STEPS = 25, 5  # of each tuning; it goes on from the last, so it need not converge
LEAST_PRECISION = 1e-4  # of a verdict's site, which keeps its variance finite
DAMPING, CAREFUL_DAMPING = 0.6, 0.2
SWEEPS, SWEEPS_AFTER_TUNING, CAREFUL_SWEEPS = 6, 4, 20
WIDEST_MARGIN = 100  # in units of the margins' 90th percentile, so that one wild value does not take over the fit

_libraries = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[Any]:
    """Sums split over threads round differently, and a resumed campaign must propose the very same points."""
    return _libraries().limit(limits=1, user_api="blas")


class Surrogate:
    """A latent value that is at most 0 where the system fails, over inputs scaled to a spread of about 1.

    Margins are regressed. Bare verdicts are classified, by expectation propagation.
    """

    def __init__(self, dimensions: int) -> None:
        self.kernel = Kernel.initial(dimensions)
        self._tuned_at = 0
        self._kept = np.zeros(0, int)  # which of the runs are in the fit
        self._seen = 0
        self._unit = 1.0
        self._sites = np.zeros((2, 0))  # each verdict as a Gaussian: precision, and precision times mean

    def fit(self, x: Floats, failed: Flags, margin: Floats | None) -> None:
        """Learn from all runs so far. Each call's rows start with those of the call before."""
        self._admit(x, failed)
        tune = len(x) >= self._tuned_at * (EARLY_GROWTH if len(x) < SETTLED else LATE_GROWTH)
        if tune:
            self._tuned_at = len(x)
        self._x = x[self._kept]
        if margin is None:
            self._classify(np.where(failed[self._kept], -1.0, 1.0), tune)
            return
        scaled, self._unit = _scaled(margin[self._kept])
        if tune:
            self.kernel = self.kernel.tuned(self._x, scaled, None, MARGIN_STEPS)
        self._condition(self.kernel(self._x, self._x), self.kernel.warp(scaled), 0)

    def mean(self, x: Floats) -> Floats:
        return np.concatenate([self.kernel(part, self._x) @ self._alpha for part in _chunks(x)])

    def margin(self, latent: Floats) -> Floats:
        """Latent values in the margin's own unit."""
        return self._unit * self.kernel.unwarp(latent)

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        """The mean and standard deviation of the latent value of a new run, its noise included."""
        means, explained = [], []
        for part in _chunks(x):
            cross = self.kernel(part, self._x)
            means.append(cross @ self._alpha)
            white = blas.dtrmm(1.0, self._white, cross.T, lower=1, overwrite_b=1)
            explained.append(np.einsum("ij,ij->j", white, white))
        variance = np.maximum(self.kernel.variance(x) - np.concatenate(explained), 0)
        return np.concatenate(means), np.sqrt(variance + self.kernel.noise)

    def left_out_scores(self, x: Floats) -> Floats:
        """Mean over deviation at each of the runs last fitted, as predicted without that run."""
        scores, precision = np.zeros(len(x)), np.einsum("ij,ij->j", self._white, self._white)
        if len(dropped := np.setdiff1d(np.arange(len(x)), self._kept)):
            scores[dropped] = np.divide(*self.predict(x[dropped]))
        variance = np.maximum(1 / precision - self._spread, self.kernel.noise)
        scores[self._kept] = (self._values - self._alpha / precision) / np.sqrt(variance)
        return scores

    def failures_left_out(self) -> tuple[Floats, Floats]:
        """How far each fitted failure lies below its prediction by all other runs, and that prediction's deviation."""
        failed = self._values <= 0
        precision = np.einsum("ij,ij->j", self._white, self._white)[failed]
        return -self._alpha[failed] / precision, precision**-0.5

    def covariance(self, x: Floats) -> Floats:
        """The joint uncertainty at these points, without noise."""
        white = self._white @ self.kernel(self._x, x)
        return self.kernel(x, x) - white.T @ white

    def _admit(self, x: Floats, failed: Flags) -> None:
        """Take in the new runs. Past the limit, keep an even sample of all runs and those hardest to predict."""
        new = np.arange(self._seen, len(x))
        kept = np.r_[self._kept, new]
        self._sites = np.column_stack([self._sites, np.tile([[LEAST_PRECISION], [0.0]], len(new))])
        if len(kept) > MOST_RUNS:
            ease = np.random.default_rng(len(x)).random(len(kept))
            if self._seen:
                mean, deviation = self.predict(x[kept])
                stays = (ease < KEPT_SHARE) | (kept < KEPT_FIRST)
                ease = np.where(stays, -np.inf, np.where(failed[kept], -1, 1) * mean / deviation)
            chosen = np.sort(np.argsort(ease, kind="stable")[:MOST_RUNS])
            kept, self._sites = kept[chosen], self._sites[:, chosen]
        self._kept, self._seen = kept, len(x)

    def _condition(self, prior: Floats, values: Floats, spread: Floats | float) -> None:
        self._values, self._spread, covariance = values, spread, prior.copy()
        covariance.flat[:: len(prior) + 1] += self.kernel.noise + spread
        self._white = whitener(covariance)
        self._alpha = self._white.T @ (self._white @ values)

    def _classify(self, sign: Floats, tune: bool) -> None:
        before = self.kernel, self._sites
        wrong = self._propagate(sign, SWEEPS, DAMPING)
        for _ in range(2 if tune else 0):
            precision, shift = self._sites
            self.kernel = self.kernel.tuned(self._x, shift / precision, 1 / precision, VERDICT_STEPS)
            wrong = self._propagate(sign, SWEEPS_AFTER_TUNING, DAMPING)
        if wrong > max(1, len(sign) / 100):  # parallel updates can oscillate: go back, and take small steps
            self.kernel, self._sites = before
            self._propagate(sign, CAREFUL_SWEEPS, CAREFUL_DAMPING)

    def _propagate(self, sign: Floats, sweeps: int, damping: float) -> int:
        """Match each site to its verdict, given the others. Returns how many verdicts the fit contradicts."""
        prior = self.kernel(self._x, self._x)
        for sweep in range(sweeps + 1):
            precision, shift = self._sites
            self._condition(prior, shift / precision, 1 / precision)
            if sweep == sweeps:
                break
            left_out = 1 / np.einsum("ij,ij->j", self._white, self._white)
            mean = shift / precision - self._alpha * left_out
            variance = np.maximum(left_out - 1 / precision, self.kernel.noise)
            z = np.maximum(sign * mean / np.sqrt(variance), -30)  # lower, and `removed` is lost to rounding
            hazard = np.exp(-z * z / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
            removed = hazard * (z + hazard)  # the share of the variance that the verdict takes away
            matched = np.maximum(removed / (variance * (1 - removed)), LEAST_PRECISION)
            moved = sign * hazard * np.sqrt(variance)
            update = np.array([matched, (mean + moved) * matched + moved / variance])
            self._sites = (1 - damping) * self._sites + damping * update
        return int((sign * (shift - self._alpha) < 0).sum())


def _chunks(x: Floats) -> list[Floats]:
    return [x[start : start + CHUNK] for start in range(0, len(x), CHUNK)]


def _scaled(margin: Floats) -> tuple[Floats, float]:
    """Margins without their unit, rounded so that a change of units leaves no trace in the last digits."""
    sizes = np.abs(margin[np.isfinite(margin) & (margin != 0)])
    unit = np.quantile(sizes, 0.9) if len(sizes) else 1.0
    scaled = np.clip(margin / unit, -WIDEST_MARGIN, WIDEST_MARGIN)
    if (scaled > 0).any() and scaled.min() == 0:  # a distance that stops at 0 would put every failure on the boundary
        scaled = np.where(scaled > 0, scaled, -np.quantile(scaled[scaled > 0], 0.1))
    return scaled.round(7), float(unit)
