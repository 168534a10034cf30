"""The operational model as independent standard normal variables u, in which units vanish and no mass is lost."""

import numpy as np
from scipy.special import ndtr

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.methods.base import Input

FEW_INPUTS = 3  # up to so many, a few hundred runs can fill the space; past it they only sample it
LEAST_MASS = 1e-12  # within a range; less is lost to rounding
LINEAR_WITHIN = 10  # spreads from the median; past this a scaled input grows with its logarithm
_GRID = np.linspace(-9, 9, 4097)  # in u; the mass beyond is 2e-19


class Marginal:
    """One input's distribution, truncated to its range."""

    def __init__(self, name: str, given: Input) -> None:
        self.distribution = given.distribution
        if self.distribution is None:
            raise BadInput(f"input '{name}' has no distribution; an estimate needs one, and never assumes it")
        if not all(hasattr(self.distribution, call) for call in ("cdf", "sf", "ppf", "isf", "pdf")):
            raise BadInput(f"input '{name}' needs a continuous distribution, such as scipy.stats.norm(0, 1)")
        self.low = -np.inf if given.low is None else given.low
        self.high = np.inf if given.high is None else given.high
        self.below, self.above = float(self.distribution.cdf(self.low)), float(self.distribution.sf(self.high))
        # Differences are taken in the nearer tail, where floats are dense.
        upper = self.below > 0.5
        self.mass = float(
            self.distribution.sf(self.low) - self.above if upper else self.distribution.cdf(self.high) - self.below
        )
        if np.isnan(self.mass):
            raise BadInput(f"the distribution of input '{name}' has invalid parameters")
        if self.mass < LEAST_MASS:
            raise BadInput(
                f"the range {self.low:g} to {self.high:g} of input '{name}' holds none of its distribution; "
                "are both in the same unit?"
            )

    def values(self, u: Floats) -> Floats:
        left, right = self.below + self.mass * ndtr(u), self.above + self.mass * ndtr(-u)
        x, lower = np.empty_like(u), left < right
        x[lower], x[~lower] = self.distribution.ppf(left[lower]), self.distribution.isf(right[~lower])
        return np.clip(x, self.low, self.high)


class Space:
    """All inputs, in the order given."""

    def __init__(self, inputs: dict[str, Input]) -> None:
        if not inputs:
            raise BadInput("an estimate needs at least one input that varies")
        self.names = list(inputs)
        self.marginals = [Marginal(name, given) for name, given in inputs.items()]
        self.dimensions = len(inputs)
        self.is_small = self.dimensions <= FEW_INPUTS
        self._tables = [marginal.values(_GRID) for marginal in self.marginals]
        self._shapes = [_shape(table) for table in self._tables]

    def values(self, u: Floats) -> Floats:
        """Points in the user's units."""
        return np.column_stack([marginal.values(column) for marginal, column in zip(self.marginals, u.T, strict=True)])

    def rough_values(self, u: Floats) -> Floats:
        """Points in the user's units, from a table, which is quicker."""
        return _look_up(self._tables, u)

    def rough_u(self, x: Floats) -> Floats:
        """The inverse of `rough_values`."""
        return np.column_stack([np.interp(c, table, _GRID) for table, c in zip(self._tables, x.T, strict=True)])

    def scaled(self, u: Floats) -> Floats:
        """The same points without units. A margin is smoother in these than in u, which bends at every mode."""
        return _look_up(self._shapes, u)

    def log_density(self, x: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            parts = [np.log(m.distribution.pdf(c) / m.mass) for m, c in zip(self.marginals, x.T, strict=True)]
        return np.sum(parts, axis=0)

    def relative_density(self, x: Floats) -> Floats:
        """As a share of the highest among these points. A pole at the end of a range counts as nothing."""
        log_density = np.nan_to_num(self.log_density(x), posinf=-1e300, neginf=-1e300)
        return np.exp(log_density - log_density.max())

    def cut_off(self) -> dict[str, float]:
        """The share of each distribution that lies outside its range."""
        return {name: m.below + m.above for name, m in zip(self.names, self.marginals, strict=True)}


def _look_up(tables: list[Floats], u: Floats) -> Floats:
    return np.column_stack([np.interp(column, _GRID, table) for table, column in zip(tables, u.T, strict=True)])


def _shape(table: Floats) -> Floats:
    low, middle, high = np.interp([-1, 0, 1], _GRID, table)
    standard = np.nan_to_num((table - middle) / ((high - low) / 2), posinf=1e9, neginf=-1e9)
    return (LINEAR_WITHIN * np.arcsinh(standard / LINEAR_WITHIN)).round(6)  # rounding hides the unit's last digits
