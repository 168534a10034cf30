"""The surrogate's covariance function, and the fit of its parameters to the runs.

k(x, x') = amplitude · Matérn-5/2(‖z(x) - z(x')‖) + slope · x·x' + 1, plus noise for a run with itself. z holds each
input over its own length, and one learnt blend of all inputs. Collisions need a coincidence in time, so they lie in a
thin sheet that is oblique to every input; the blend turns across that sheet, which lengths alone cannot do.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize

from closecall.arrays import Floats

JITTER = 1e-8
BEND = 0.4  # the blend's curved terms, against its straight ones
# Of ln amplitude, ln slope, ln noise and ln knee; then of each ln length, and of each weight of the blend.
LIMITS, LENGTH_LIMITS, WEIGHT_LIMITS = [(-7, 7), (-12, 4), (-20, 0), (-4, 4)], (-1.2, 4.5), (-9, 9)
NO_BLEND, NUDGE = 0.02, 0.05  # weights below the first sit on a saddle point, and are moved off it by the second
SLIGHT_NOISE, PLAIN_NOISE = -7, -5  # below the first, ln noise has no gradient to climb, so the second is tried too


@dataclass(frozen=True)
class Kernel:
    """Parameters as one vector: ln amplitude, ln slope, ln noise, ln knee, d ln lengths, 2d weights of the blend."""

    vector: Floats

    @classmethod
    def initial(cls, dimensions: int) -> "Kernel":
        """The centre of the prior."""
        return cls(_prior(dimensions)[0])

    @property
    def dimensions(self) -> int:
        return (len(self.vector) - 4) // 3

    @property
    def noise(self) -> float:
        """The variance of what the inputs do not explain: sensor noise, and jumps too fine to resolve."""
        return float(np.exp(self.vector[2])) + JITTER

    def warp(self, margin: Floats) -> Floats:
        """Linear below the knee and logarithmic above it, so that wide misses do not drown the near ones."""
        knee = np.exp(self.vector[3])
        return np.arcsinh(margin / knee) / np.arcsinh(1 / knee)

    def unwarp(self, latent: Floats) -> Floats:
        knee = np.exp(self.vector[3])
        return knee * np.sinh(np.clip(latent * np.arcsinh(1 / knee), -50, 50))

    def embed(self, x: Floats) -> Floats:
        d = self.dimensions
        return np.column_stack([x * np.exp(-self.vector[4 : 4 + d]), self.blend(x)])

    def blend(self, x: Floats) -> Floats:
        """The learnt coordinate across the sheet."""
        return _terms(x) @ self.vector[4 + self.dimensions :]

    def __call__(self, a: Floats, b: Floats) -> Floats:
        amplitude, slope = np.exp(self.vector[:2])
        r = _distances(self.embed(a), self.embed(b))
        k = r * (amplitude / 3)  # in place from here: this is the inner loop of every method that learns
        k += amplitude
        k *= r
        k += amplitude
        k *= np.exp(np.negative(r, out=r), out=r)
        k += (slope * a) @ b.T
        k += 1
        return k

    def variance(self, x: Floats) -> Floats:
        amplitude, slope = np.exp(self.vector[:2])
        return amplitude + slope * (x * x).sum(1) + 1

    def tuned(self, x: Floats, y: Floats, spread: Floats | None, steps: int) -> "Kernel":
        """Climb the posterior of the parameters. `y` holds margins, or with `spread` (variances) latent values."""
        d = self.dimensions
        start = self.vector.copy()
        if np.abs(start[4 + d :]).max() < NO_BLEND:
            start[4 + d : 4 + 2 * d] = NUDGE * np.cos(len(x) + 2.4 * np.arange(d))  # a new direction each time
        limits = [*LIMITS, *[LENGTH_LIMITS] * d, *[WEIGHT_LIMITS] * (2 * d)]
        starts = [start]
        if start[2] < SLIGHT_NOISE:
            starts.append(np.r_[start[:2], PLAIN_NOISE, start[3:]])
        climbs = [
            minimize(_cost, start, (x, y, spread), "L-BFGS-B", True, bounds=limits, options={"maxfun": steps})
            for start in starts
        ]
        return Kernel(min(climbs, key=lambda climb: climb.fun).x)


def whitener(covariance: Floats) -> Floats:
    """The inverse of the Cholesky factor. Jitter grows until rounding no longer makes the matrix indefinite."""
    for jitter in (0, *np.logspace(-8, 2, 11)):
        factor, failed = lapack.dpotrf(covariance + jitter * np.eye(len(covariance)) if jitter else covariance, lower=1)
        if not failed:
            return lapack.dtrtri(factor, lower=1, overwrite_c=1)[0]
    raise np.linalg.LinAlgError("the covariance of the runs is not finite")


def _terms(x: Floats) -> Floats:
    return np.column_stack([x, BEND * (np.sqrt(1 + x * x) - 1)])  # a bend that stays linear far out


def _distances(a: Floats, b: Floats) -> Floats:
    """√5 times the distance between all rows."""
    left = np.column_stack([-10 * a, 5 * (a * a).sum(1), np.ones(len(a))])
    squared = left @ np.column_stack([b, np.ones(len(b)), 5 * (b * b).sum(1)]).T
    return np.sqrt(np.abs(squared, out=squared), out=squared)


def _prior(d: int) -> tuple[Floats, Floats]:
    """The mean and deviation of each parameter: a smooth margin, with a faint trend, no noise and no blend."""
    centre = np.r_[0, np.log(0.1 / d), -12, 1, np.full(d, np.log(2 * np.sqrt(d))), np.zeros(2 * d)]
    return centre, np.r_[2, 2, 5, 2, np.ones(d), np.full(2 * d, 0.5)]


def _cost(vector: Floats, x: Floats, y: Floats, spread: Floats | None) -> tuple[float, Floats]:
    """Minus the log posterior, and its gradient."""
    kernel, (n, d) = Kernel(vector), x.shape
    amplitude, slope, noise, knee = np.exp(vector[:4])
    z = kernel.embed(x)
    r = _distances(z, z)
    decay = amplitude * np.exp(-r)
    steepness = (1 + r) * decay
    matern = steepness + r * r * decay / 3
    covariance = matern + (slope * x) @ x.T + 1
    covariance.flat[:: n + 1] += kernel.noise + (0 if spread is None else spread)
    white = whitener(covariance)
    inverse = white.T @ white
    target = kernel.warp(y) if spread is None else y
    alpha = inverse @ target
    cost = 0.5 * target @ alpha - np.log(white.diagonal()).sum()

    pull = inverse - np.outer(alpha, alpha)  # twice the cost's derivative by the covariance
    gradient = np.zeros_like(vector)
    gradient[:3] = np.vdot(pull, matern) / 2, slope * np.vdot(pull @ x, x) / 2, noise * pull.trace() / 2
    pull *= steepness
    by_z = 5 / 3 * (pull @ z - pull.sum(1)[:, None] * z)
    gradient[4 : 4 + d] = -(by_z[:, :d] * z[:, :d]).sum(0)
    gradient[4 + d :] = _terms(x).T @ by_z[:, d]
    if spread is None:  # the warp's Jacobian makes different knees comparable
        unit, reach = np.arcsinh(1 / knee), np.hypot(knee, y)
        shrink = 1 / (np.hypot(knee, 1) * unit)
        cost += np.log(reach).sum() + n * np.log(unit)
        gradient[3] = alpha @ (target * shrink - y / (reach * unit)) + ((knee / reach) ** 2).sum() - n * shrink

    centre, width = _prior(d)
    return cost + 0.5 * (((vector - centre) / width) ** 2).sum(), gradient + (vector - centre) / width**2
