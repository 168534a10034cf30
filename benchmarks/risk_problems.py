"""Black boxes whose failure probability is known. A run fails where its margin is at most 0."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import stats

from closecall.methods.base import Input
from closecall.methods.distributions import Mixture


@dataclass(frozen=True)
class Problem:
    margin: Callable
    inputs: dict
    truth: float


def named(*inputs):
    return {f"x{i + 1}": each if isinstance(each, Input) else Input(distribution=each) for i, each in enumerate(inputs)}


def cut_normal(mean, deviation, low, high):
    return Input(low, high, stats.norm(mean, deviation))


def truncated(mean, deviation, low, high):
    return stats.truncnorm((low - mean) / deviation, (high - mean) / deviation, mean, deviation)


def booth(x):
    a, b = x.T
    return (a + 2 * b - 7) ** 2 + (2 * a + b - 5) ** 2 - 200


def squares(x):
    return np.minimum(np.abs(x - 2).max(1) - 1, np.abs(x - 8).max(1) - 0.5)


def himmelblau(x):
    a, b = x.T
    return (a**2 + b - 11) ** 2 + (a + b**2 - 7) ** 2 - 15


def four_branch(x):
    a, b = x.T
    return np.minimum(3 + 0.1 * (a - b) ** 2 - np.abs(a + b) / 2**0.5, 6 / 2**0.5 - np.abs(a - b))


def oscillator(x):
    mass, spring, second_spring, reach, time, force = x.T
    frequency = np.sqrt((spring + second_spring) / mass)
    return 3 * reach - np.abs(2 * force * np.sin(frequency * time / 2) / (mass * frequency**2))


NORMAL = stats.norm(0, 1)
TWO_MODES = Input(-6, 6, Mixture([truncated(2, 1, -6, 6), truncated(-2, 1, -6, 6)], [1, 1]))
LOGNORMAL = stats.lognorm(np.log(1.04) ** 0.5, scale=1.04**-0.5)
OSCILLATOR = [stats.norm(*pair) for pair in [(1, 0.05), (1, 0.1), (0.1, 0.01), (0.5, 0.05), (1, 0.2)]]

# The first three, and Himmelblau, are from BayesianSafetyValidation.jl; "corner" is the example in its README.
FIVE = {
    "corner": Problem(
        lambda x: np.maximum(2 - x[:, 0], 5 - x[:, 1]),
        named(cut_normal(0, 1, 0.1, 4), cut_normal(3, 0.5, 1, 7)),
        1.56375e-6,
    ),
    "booth": Problem(booth, named(cut_normal(-10, 1.5, -10, 5), cut_normal(-2.5, 1, -10, 5)), 4.295e-8),
    "squares": Problem(squares, named(*[cut_normal(5, 1, 0, 10)] * 2), 5.51853e-4),
    "himmelblau": Problem(himmelblau, named(TWO_MODES, TWO_MODES), 9.736e-2),
    "four-branch": Problem(four_branch, named(*[cut_normal(0, 1, -6, 6)] * 2), 4.45733e-3),
}
MANY_INPUTS = {
    "oscillator": Problem(oscillator, named(*OSCILLATOR, stats.norm(0.6, 0.1)), 9.131e-6),
    "lognormal": Problem(lambda x: 10 + 0.6 * 10**0.5 - x.sum(1), named(*[LOGNORMAL] * 10), 2.728e-3),
}
LIMITS = {
    "rastrigin": Problem(lambda x: 10 - (x**2 - 5 * np.cos(2 * np.pi * x)).sum(1), named(NORMAL, NORMAL), 7.30e-2),
}
# Kept out of tuning, except for the sheet. Their probabilities are exact.
HELD_OUT = {
    "plane": Problem(lambda x: 5 * 10**0.5 - x.sum(1), named(*[NORMAL] * 10), stats.norm.sf(5)),
    "shell": Problem(lambda x: 16 - (x**2).sum(1), named(*[NORMAL] * 3), stats.chi2.sf(16, 3)),
    "cube": Problem(lambda x: np.abs(x - 1).max(1) - 1, named(*[stats.uniform(0, 5)] * 3), 0.064),
    "sheet": Problem(
        lambda x: np.abs(np.log(x) @ [1, -1, 1, -1] - 1.2) - 0.05,
        named(*[stats.lognorm(0.3)] * 4),
        stats.norm.sf(1.15 / 0.6) - stats.norm.sf(1.25 / 0.6),
    ),
}


def crossing(x):
    """A brake that watches a corridor. Its margin jumps: the clearance if there is no contact, else minus the speed."""
    ahead, side, heading, pace, speed = (column[:, None] for column in x.T)
    t = np.arange(0, 8, 0.04)
    along = ahead + pace * np.cos(np.radians(heading)) * t
    across = side + pace * np.sin(np.radians(heading)) * t
    gap = along - speed * t - 2
    sees = (np.abs(across) < 4.8) & (gap > 0) & (gap < 1.6 * speed)
    start = np.where(sees.any(1), t[sees.argmax(1)] + 0.25, np.inf)[:, None]
    braked = np.clip(t - start, 0, speed / 8)
    now = speed - 8 * braked
    car = speed * np.minimum(t, start) + (speed + now) / 2 * braked
    clearance = np.hypot(np.maximum(np.abs(along - car) - 2, 0), np.maximum(np.abs(across) - 1.1, 0))
    clearance[now < 1e-9] = np.inf
    impact = np.where(clearance == 0, now, 0).max(1)
    return np.where(impact > 0, -1 - impact / 5, clearance.min(1))


TRAFFIC = named(
    cut_normal(45, 14, 20, 85),
    cut_normal(-6, 2.5, -15, -2),
    cut_normal(90, 18, 40, 160),
    cut_normal(1.6, 0.6, 1, 5),
    cut_normal(12, 3, 1, 25),
)
