"""Weighted points that stand for the operational model, dense where failures are expected."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2
from scipy.special import chdtri, ndtri
from scipy.stats import qmc

from closecall.arrays import Floats
from closecall.methods.estimate.space import FEW_INPUTS

RAREST = 1e-10  # the mass beyond the region that is explored
REPLICAS = 4  # independent parts of a pool, whose disagreement measures its noise
LARGEST_POOL = 2**15
LEAST_WIDE = 1.2  # the deviation of the wide part, however many the inputs
FIRST_WIDE_SHARE, WIDE_SHARE = 0.7, 0.14  # before and after there are clusters
SAMPLE = 400  # points that are clustered
INFLATION = 1.4  # of a cluster's own spread, so that its edge does not get heavy weights
_BITS = 30
# The number of clusters, their least spread, and the share of the pool that is drawn from the model itself.
# Of many inputs most matter little, and a cluster that is narrow in each would make the weights heavy-tailed.
IN_FEW_INPUTS, IN_MANY_INPUTS = (12, 0.3, 0.06), (4, 0.9, 0.2)


def radius(dimensions: int, outside: float) -> float:
    """The radius of the ball in u that leaves out this much mass."""
    return float(np.sqrt(chdtri(dimensions, outside)))


def noise(terms: Floats) -> float:
    """The variance of a sum over a pool, doubled because it is measured from so few parts."""
    return float(2 * REPLICAS * terms.reshape(REPLICAS, -1).sum(1).var(ddof=1))


class Pool:
    """A mixture of normal distributions in u: the model itself, a wide one, and clusters that follow the failures."""

    def __init__(self, dimensions: int, rng: np.random.Generator) -> None:
        self._rng, self._dimensions = rng, dimensions
        net = qmc.Sobol(dimensions + 1, bits=_BITS, seed=rng).random(LARGEST_POOL // REPLICAS)
        self._net = (net * 2**_BITS).astype(np.int64)
        wide = max(radius(dimensions, RAREST) / (np.sqrt(dimensions) + 1), LEAST_WIDE)  # reaches the region's rim
        self._centres = np.zeros((2, dimensions))
        self._spreads = np.outer([1, wide], np.ones(dimensions))
        self._shares = np.array([1 - FIRST_WIDE_SHARE, FIRST_WIDE_SHARE])

    def uniform(self, size: int) -> Floats:
        """Sobol points with one spare column. A fresh digital shift makes each call unbiased and independent."""
        return ((self._net[:size] ^ self._rng.integers(2**_BITS, size=self._dimensions + 1)) + 0.5) / 2**_BITS

    def draw(self, size: int) -> tuple[Floats, Floats]:
        """Points and weights: the weighted sum of any function is an unbiased estimate of its mean."""
        u, ratio = self._mixed(np.vstack([self.uniform(size // REPLICAS) for _ in range(REPLICAS)]), self._shares)
        return u, ratio / size

    def draw_independently(self, size: int, floor: float) -> tuple[Floats, Floats]:
        """Points, and the model's density over theirs. The share `floor` of them is the model's own."""
        shares = (1 - floor) * self._shares
        shares[0] += floor
        return self._mixed(self._rng.random((size, self._dimensions + 1)), shares)

    def _mixed(self, cube: Floats, shares: Floats) -> tuple[Floats, Floats]:
        part = np.searchsorted(np.cumsum(shares)[:-1], cube[:, 0])
        u = self._centres[part] + self._spreads[part] * ndtri(cube[:, 1:])
        precision, squared = self._spreads**-2, u * u
        offset = np.log(shares) - (np.log(self._spreads) + self._centres**2 * precision / 2).sum(1)
        log_ratio = squared @ (1 - precision).T / 2 + u @ (self._centres * precision).T + offset
        return u, 1 / np.exp(np.minimum(log_ratio, 600)).sum(1)  # capped short of overflow

    def follow(self, u: Floats, interest: Floats) -> None:
        """Move the clusters to where `interest` is."""
        if not interest.sum() > 0:
            return
        count, least_spread, plain_share = IN_FEW_INPUTS if self._dimensions <= FEW_INPUTS else IN_MANY_INPUTS
        sample = u[self._rng.choice(len(u), SAMPLE, p=interest / interest.sum())]
        with warnings.catch_warnings(action="ignore"):  # an empty cluster is dropped below
            _, labels = kmeans2(sample, sample[:count], iter=5, minit="matrix")
        clusters = [sample[labels == label] for label in np.unique(labels)]
        sizes = np.sqrt([len(cluster) for cluster in clusters])
        spreads = [np.clip(INFLATION * cluster.std(0), least_spread, 1) for cluster in clusters]
        self._centres = np.vstack([self._centres[:2], *[cluster.mean(0) for cluster in clusters]])
        self._spreads = np.vstack([self._spreads[:2], *spreads])
        self._shares = np.r_[plain_share, WIDE_SHARE, (1 - WIDE_SHARE - plain_share) * sizes / sizes.sum()]
