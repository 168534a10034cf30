"""Systems made to mislead a model, from faults whose probabilities are exact. The inputs are standard normal."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from risk_problems import NORMAL, named


@dataclass(frozen=True)
class Fault:
    """One failure region. Its margin depends on two coordinates of its own and on chance, so faults are independent."""

    name: str
    margin: Callable  # of the coordinates and a generator; NaN for an errored run
    probability: float
    errors: bool = False


def plane(distance, noise=0.0):
    def margin(a, b, rng):
        return distance - a + noise * rng.standard_normal(len(a))

    return Fault("noisy plane" if noise else "plane", margin, NORMAL.sf(distance / np.hypot(1, noise)))


def ring(probability):
    return Fault("ring", lambda a, b, rng: np.sqrt(-2 * np.log(probability)) - np.hypot(a, b), probability)


def sheet(centre, half_width):
    probability = NORMAL.sf(centre - half_width) - NORMAL.sf(centre + half_width)
    return Fault("sheet", lambda a, b, rng: np.abs(a - centre) - half_width, probability)


def cliff(distance, value=-1.0):
    """The margin gives no warning of this fault, nor of the next two."""
    name, errors = "crash region" if np.isnan(value) else "cliff", bool(np.isnan(value))
    return Fault(name, lambda a, b, rng: np.where(a > distance, value, np.inf), NORMAL.sf(distance), errors)


def pocket(centre, half_width):
    def margin(a, b, rng):
        return np.where(np.abs(np.column_stack([a, b]) - centre).max(1) < half_width, -1.0, np.inf)

    sides = NORMAL.cdf(np.add(centre, half_width)) - NORMAL.cdf(np.subtract(centre, half_width))
    return Fault("pocket", margin, sides.prod())


def strays(share, value=-1.0):
    name, errors = "random crashes" if np.isnan(value) else "strays", bool(np.isnan(value))
    return Fault(name, lambda a, b, rng: np.where(rng.random(len(a)) < share, value, np.inf), share, errors)


class Awkward:
    """It fails where any fault does. Fault i lies in the coordinates `axes[i]` of the inputs, turned by `rotation`."""

    def __init__(self, dimensions, faults, axes, rotation=None, verdicts=False):
        self.faults, self._axes, self._verdicts = faults, axes, verdicts
        self._rotation = np.eye(dimensions) if rotation is None else rotation
        self.inputs = named(*[NORMAL] * dimensions)
        self.truth = 1 - np.prod([1 - fault.probability for fault in faults])
        self.least = self.truth - (1 - np.prod([1 - fault.probability for fault in faults if fault.errors]))
        self.seeded(0)

    def seeded(self, seed):
        self._rng, self._hit = np.random.default_rng([seed, 1]), np.zeros(len(self.faults), bool)
        return self

    def all_hit(self, risk):
        """Whether the latest study met every fault by itself. A run that fails for another reason too can hide it."""
        return self._hit.all()

    def __call__(self, x):
        turned = (x @ self._rotation).T
        margins = np.array(
            [it.margin(*turned[list(axes)], self._rng) for it, axes in zip(self.faults, self._axes, strict=True)]
        )
        struck = ~(margins > 0)
        self._hit |= (struck & (struck.sum(0) == 1)).any(1)
        margin = margins.min(0)
        return [None if np.isnan(it) else bool(it <= 0) for it in margin] if self._verdicts else margin

    def __str__(self):
        faults = ", ".join(fault.name for fault in self.faults)
        return f"{len(self.inputs)} inputs, {faults}{', verdicts alone' * self._verdicts}; truth {self.truth:.3g}"


NAMED = {
    "cliff": Awkward(5, [plane(2.8), cliff(2.5)], [(0, 0), (1, 1)]),
    "step": Awkward(3, [plane(2.8), cliff(2.3, -0.01)], [(0, 0), (1, 1)]),
    "strays": Awkward(2, [plane(3), strays(0.005)], [(0, 0), (1, 1)]),
    "crashes": Awkward(2, [plane(3), strays(0.05, np.nan)], [(0, 0), (1, 1)]),
    "pocket": Awkward(6, [plane(3.5), pocket((1.5, -1), 0.05)], [(0, 0), (1, 2)]),
}


def at_random(seed):
    """A fault that the margin shows and one or two that it hides, often oblique to every input."""
    rng = np.random.default_rng(seed)

    def between(low, high):
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    shown = [
        plane(rng.uniform(1.5, 4)),
        plane(rng.uniform(2, 4), noise=rng.uniform(0.1, 1)),
        ring(between(1e-4, 0.05)),
        sheet(rng.uniform(0, 2.5), between(0.01, 0.1)),
    ]
    hidden = [
        cliff(rng.uniform(1.7, 3.2), -between(0.05, 5)),
        cliff(rng.uniform(1.7, 3.2), np.nan),
        pocket(rng.uniform(-1.5, 1.5, 2), between(0.05, 0.4)),
        strays(between(0.001, 0.05)),
        strays(between(0.001, 0.05), np.nan),
    ]
    faults = [shown[rng.integers(len(shown))], *(hidden[n] for n in rng.permutation(len(hidden))[: rng.integers(1, 3)])]
    dimensions = 2 * len(faults) + int(rng.integers(3))
    rotation = np.linalg.qr(rng.standard_normal((dimensions, dimensions)))[0] if rng.random() < 0.5 else None
    axes = [(2 * n, 2 * n + 1) for n in range(len(faults))]
    return Awkward(dimensions, faults, axes, rotation, verdicts=rng.random() < 0.2)
