"""Weighted points that stand for the operational model, dense where failures are expected. They cost no runs."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.special import chdtri, ndtri
from scipy.stats import qmc

from closecall.arrays import Floats

RAREST = 1e-10  # the mass beyond the region that is explored
REPLICAS = 4  # independent parts of a pool, whose disagreement measures its noise
_BITS = 30


def radius(dimensions: int, outside: float) -> float:
    """The radius of the ball in u that leaves out this much mass."""
    return float(np.sqrt(chdtri(dimensions, outside)))


def noise(terms: Floats) -> float:
    """The variance of a sum over a pool, enlarged because it is measured from so few parts."""
    return float(2 * REPLICAS * terms.reshape(REPLICAS, -1).sum(1).var(ddof=1))


class Pool:
    """A mixture of normal distributions in u: the model itself, a wide one, and clusters that follow the failures."""

    def __init__(self, dimensions: int, rng: np.random.Generator) -> None:
        self._rng, self._dimensions = rng, dimensions
        self._net = (qmc.Sobol(dimensions + 1, bits=_BITS, seed=rng).random(2**13) * 2**_BITS).astype(np.int64)
        self._wide = max(radius(dimensions, RAREST) / (np.sqrt(dimensions) + 1), 1.2)
        self._centres = np.zeros((2, dimensions))
        self._spreads = np.outer([1, self._wide], np.ones(dimensions))
        self._shares = np.array([0.3, 0.7])

    def uniform(self, size: int) -> Floats:
        """Sobol points with one spare column. A fresh digital shift makes each call unbiased and independent."""
        return ((self._net[:size] ^ self._rng.integers(2**_BITS, size=self._dimensions + 1)) + 0.5) / 2**_BITS

    def draw(self, size: int) -> tuple[Floats, Floats]:
        """Points and weights: the weighted sum of any function is an unbiased estimate of its mean."""
        cube = np.vstack([self.uniform(size // REPLICAS) for _ in range(REPLICAS)])
        part = np.searchsorted(np.cumsum(self._shares)[:-1], cube[:, 0])
        u = self._centres[part] + self._spreads[part] * ndtri(cube[:, 1:])
        precision, squared = self._spreads**-2, u * u
        offset = np.log(self._shares) - (np.log(self._spreads) + self._centres**2 * precision / 2).sum(1)
        log_ratio = squared @ (1 - precision).T / 2 + u @ (self._centres * precision).T + offset
        return u, 1 / (size * np.exp(np.minimum(log_ratio, 600)).sum(1))

    def follow(self, u: Floats, interest: Floats) -> None:
        """Move the clusters to where `interest` is."""
        if not interest.sum() > 0:
            return
        few = self._dimensions <= 3
        sample = u[self._rng.choice(len(u), 400, p=interest / interest.sum())]
        with warnings.catch_warnings(action="ignore"):  # an empty cluster is dropped below
            _, labels = kmeans2(sample, sample[: 12 if few else 4], iter=5, minit="matrix")
        clusters = [sample[labels == label] for label in np.unique(labels)]
        sizes = np.sqrt([len(cluster) for cluster in clusters])
        spreads = [np.clip(1.4 * cluster.std(0), 0.3 if few else 0.9, 1) for cluster in clusters]
        # A rare failure leaves the bulk of the model little to tell; a common one is all through it.
        plain = 0.06 if few else 0.2
        self._centres = np.vstack([self._centres[:2], *[cluster.mean(0) for cluster in clusters]])
        self._spreads = np.vstack([self._spreads[:2], *spreads])
        self._shares = np.r_[plain, 0.14, (0.86 - plain) * sizes / sizes.sum()]
