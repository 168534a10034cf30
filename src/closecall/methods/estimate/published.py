"""Bayesian safety validation (Moss et al., arXiv 2305.02449), with the defaults of BayesianSafetyValidation.jl.

It is the baseline of our benchmarks, so its weaknesses are kept: one fixed length in the inputs' own units, verdicts
only, and no interval. Past two inputs its grids would not fit in memory, and Sobol points take their place.
"""

from typing import Any

import numpy as np
from scipy.linalg import solve
from scipy.spatial.distance import cdist
from scipy.special import expit, logit
from scipy.stats import qmc

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.methods.base import Feedback, Input, bounds
from closecall.methods.estimate.maps import Plane
from closecall.methods.estimate.record import UNKNOWN, Estimator, Figure, outcomes
from closecall.methods.estimate.space import Space

MOST_RUNS = 1000  # each run keeps a row of 40,000 numbers
AMPLITUDE, LENGTH, NOISE = np.exp(-0.2), np.exp(-0.1), np.exp(-4)
EPSILON, STEEPNESS, CAUTION = 1e-5, 10, 0.1
SEARCH_GRID, ESTIMATE_GRID = 200, 500  # points along each axis


def squash(outcome: Floats) -> Floats:
    return STEEPNESS * logit(EPSILON + (1 - 2 * EPSILON) * outcome)


def unsquash(latent: Floats) -> Floats:
    return np.clip((expit(latent / STEEPNESS) - EPSILON) / (1 - 2 * EPSILON), 0, 1)


def kernel(a: Floats, b: Floats) -> Floats:
    return AMPLITUDE * np.exp(cdist(a, b) / -LENGTH)


def posterior(x: Floats, outcome: Floats, points: Floats, with_variance: bool = False) -> tuple[Floats, Floats]:
    """The latent mean at the points, and its variance if asked for."""
    covariance = kernel(x, x) + NOISE * np.eye(len(x))
    alpha = solve(covariance, squash(outcome), assume_a="pos")
    mean = np.concatenate([kernel(points[i : i + 512], x) @ alpha for i in range(0, len(points), 512)])
    if not with_variance:
        return mean, np.zeros(0)
    cross = kernel(x, points)
    return mean, AMPLITUDE - (cross * solve(covariance, cross, assume_a="pos")).sum(0)


def acquisitions(mean: Floats, variance: Floats, density: Floats, iteration: int) -> dict[str, Floats]:
    """The three scores. As published, the variance goes through the same squashing as the mean."""
    failing, deviation = unsquash(mean), np.sqrt(unsquash(variance))
    hopeful = failing + CAUTION * deviation
    return {
        "uncertainty": deviation,
        "boundary": (failing * (1 - failing) + CAUTION * deviation) * density ** (1 / iteration),
        "failure": (hopeful >= 0.5) * hopeful * density,
    }


class Published(Estimator):
    design = "published"

    def __init__(self, inputs: dict[str, Input], runs: int | None, seed: int) -> None:
        if runs is not None and runs > MOST_RUNS:
            raise BadInput(f"the published design takes at most {MOST_RUNS} runs, not {runs}")
        super().__init__(inputs, runs or MOST_RUNS, seed)
        self._box = bounds(inputs)
        for name, low, high in zip(inputs, *self._box, strict=True):
            if not np.isfinite(high - low):
                raise BadInput(f"the published design searches a box, so input '{name}' needs a range")
        self._grid, self._density = _weighted_grid(self.space, *self._box, SEARCH_GRID)
        self._mean, self._variance = np.zeros(len(self._grid)), np.full(len(self._grid), AMPLITUDE)
        self._factor = np.empty((self.budget or 0, len(self._grid)))  # Cholesky rows, so that a run is one update
        self._cells: list[int] = []
        self._best = self._worst = np.zeros(0)  # the outcomes if errors pass, and if they fail

    def propose(self) -> Floats:
        scores = acquisitions(self._mean, self._variance, self._density, self.runs // 3 + 1)
        best = [int(scores[name].argmax()) for name in ("uncertainty", "boundary")]
        self._picked = [*best, self._sample(scores["failure"])]
        return self._grid[self._picked]

    def learn(self, feedback: Feedback) -> None:
        worst = outcomes(feedback) + feedback.errored
        self._best, self._worst = np.r_[self._best, outcomes(feedback)], np.r_[self._worst, worst]
        for cell, target in zip(self._picked[: len(worst)], squash(worst), strict=True):
            earlier, spread = self._factor[: len(self._cells)], np.sqrt(self._variance[cell] + NOISE)
            row = (kernel(self._grid[[cell]], self._grid)[0] - earlier[:, cell].copy() @ earlier) / spread
            self._mean += row * (target - self._mean[cell]) / spread
            self._variance -= row * row
            self._factor[len(self._cells)] = row
            self._cells.append(cell)

    def figure(self, final: bool) -> Figure:
        if not (self.failures or self.errors):
            return UNKNOWN
        if not final:
            return Figure(float(self._density[self._mean >= 0].sum() / self._density.sum()), "unaudited")
        grid, density = _weighted_grid(self.space, *self._box, ESTIMATE_GRID)

        def share(outcome: Floats) -> float:
            mean, _ = posterior(self._grid[self._cells], outcome, grid)
            return float(density[mean >= 0].sum() / density.sum())

        probability = share(self._worst)
        best_case = share(self._best) if self.errors else None
        return Figure(probability, "unaudited", best_case) if probability else UNKNOWN

    def maps(self) -> dict[str, Any] | None:
        if not self.runs:
            return None
        plane = Plane(self.space.names, [0, 1][: self.space.dimensions], *self._box, self._centre())
        mean, variance = posterior(self._grid[self._cells], self._worst, plane.points, True)
        scores = acquisitions(mean, variance, self.space.relative_density(plane.points), self.runs // 3 + 1)
        scores["uncertainty"] -= scores["uncertainty"].min()  # it varies by 2 % at most
        return plane.showing(unsquash(mean), scores)

    def _sample(self, score: Floats) -> int:
        lifted = score - score.min()
        return int(self.rng.choice(len(score), p=lifted / lifted.sum() if lifted.any() else None))


def _weighted_grid(space: Space, low: Floats, high: Floats, per_axis: int) -> tuple[Floats, Floats]:
    """Points in the box, the first input varying fastest, and the operational density at them."""
    if space.dimensions <= 2:
        axes = np.meshgrid(*np.linspace(low, high, per_axis).T)
        grid = np.column_stack([axis.ravel() for axis in axes])
    else:
        grid = qmc.scale(qmc.Sobol(space.dimensions, seed=0).random_base2(int(np.log2(per_axis**2))), low, high)
    return grid, space.relative_density(grid)
