"""What every design keeps of its runs, and the summary that all of them give."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betaincinv

from closecall.arrays import Floats
from closecall.methods.base import Feedback, Input, Method
from closecall.methods.estimate.space import Space

Z = 1.96  # standard deviations to each end of a 95 % interval


@dataclass(frozen=True)
class Figure:
    """A probability with its 95 % interval. Errored runs count as failures in it, and as passes in the lower end."""

    probability: float
    interval: tuple[float, float]
    basis: str  # a key of words.BASES
    if_errors_pass: float | None = None


UNKNOWN = Figure(1.0, (0.0, 1.0), "none")


def binomial(failures: float, errors: int, draws: int) -> Figure:
    """The exact figure from independent draws. For a sum of failure probabilities it is conservative."""
    if not draws:
        return UNKNOWN
    worst = failures + errors
    low = float(betaincinv(failures, draws - failures + 1, 0.025)) if failures > 0 else 0.0
    high = float(betaincinv(worst + 1, draws - worst, 0.975)) if worst < draws else 1.0
    if not worst:
        return Figure(high, (0.0, high), "upper_bound")
    return Figure(worst / draws, (low, high), "monte_carlo", failures / draws)


def reaches(figure: Figure, precision: float | None) -> bool:
    """Whether the interval's half-width is within this share of the probability."""
    if precision is None or figure.basis in ("upper_bound", "none"):
        return False
    return figure.interval[1] - figure.interval[0] <= 2 * precision * figure.probability


class Estimator(Method):
    """A design supplies `propose`, `learn` and `figure`."""

    design: str

    def __init__(self, inputs: dict[str, Input], runs: int | None, seed: int) -> None:
        self.space = Space(inputs)
        self.budget = runs
        self.rng = np.random.default_rng(seed)
        self.runs = self.failures = self.errors = 0
        self._asked = np.zeros((0, len(inputs)))
        self._likeliest: tuple[float, Floats] | None = None
        self._history: list[dict[str, Any]] = []

    @abstractmethod
    def propose(self) -> Floats:
        """The next batch, in the user's units."""

    @abstractmethod
    def learn(self, feedback: Feedback) -> None:
        """Take in the batch last proposed. The counts include it already."""

    @abstractmethod
    def figure(self, final: bool) -> Figure:
        """The answer so far. A final one may take longer, but must not change what is proposed next."""

    def details(self) -> dict[str, Any]:
        """What this design adds to the summary."""
        return {}

    def maps(self) -> dict[str, Any] | None:
        """The surrogate and the acquisitions on a plane, if there are any."""
        return None

    def ask(self) -> Floats:
        done = self.budget is not None and self.runs >= self.budget
        self._asked = self._asked[:0] if done else self.propose()
        return self._asked

    def tell(self, feedback: Feedback) -> None:
        failing = np.flatnonzero(feedback.failed)
        if len(failing):
            density = self.space.log_density(self._asked[failing])
            best = int(density.argmax())
            if self._likeliest is None or density[best] > self._likeliest[0]:
                self._likeliest = density[best], self._asked[failing[best]]
        self.runs += len(feedback.failed)
        self.failures += len(failing)
        self.errors += int(feedback.errored.sum())
        self.learn(feedback)
        figure = self.figure(final=False)
        if figure.basis != "none":
            self._history.append(self._row(figure))

    def summary(self) -> dict[str, Any]:
        figure = self.figure(final=True)
        row = self._row(figure)
        likeliest = self._likeliest and dict(zip(self.space.names, self._likeliest[1].tolist(), strict=True))
        return {
            "probability": row["probability"],
            "interval": row["interval"],
            "estimate": {
                "design": self.design,
                "basis": figure.basis,
                "assumptions": self._assumptions(figure),
                "probability_if_errors_pass": figure.if_errors_pass if self.errors else None,
                "most_likely_failure": likeliest,
                "mass_cut_off": self.space.cut_off(),
                "history": [*(past for past in self._history if past["runs"] < self.runs), row],
                **self.details(),
            },
            "maps": self.maps(),
        }

    def _centre(self) -> Floats:
        """The most likely failure, or failing that the median of each input."""
        return self._likeliest[1] if self._likeliest else self.space.values(np.zeros((1, self.space.dimensions)))[0]

    def _row(self, figure: Figure) -> dict[str, Any]:
        interval = [float(end) for end in figure.interval]
        return {"runs": self.runs, "probability": float(figure.probability), "interval": interval}

    def _assumptions(self, figure: Figure) -> list[str]:
        cut_off = self.space.cut_off()
        lost = -np.expm1(np.log1p(-np.array(list(cut_off.values()))).sum())
        lines = [
            "The probability is per encounter drawn from the given distributions, not per hour or kilometre.",
            "It assumes that the inputs are independent of each other.",
            f"The ranges cut off {100 * lost:.3g} % of the distributions' mass; the figure is for the rest."
            if lost
            else "The ranges cut off none of the distributions' mass.",
            "The interval holds for undiscovered failure regions too, as its draws are independent."
            if figure.basis == "monte_carlo"
            else "It assumes that no failure region remains undiscovered.",
        ]
        if self.errors:
            lines.append(
                f"{self.errors} runs errored. The probability and the upper end count errors as failures; "
                "the lower end counts them as passes."
            )
        return lines


def outcomes(feedback: Feedback) -> Floats:
    """What each run adds to the probability: 1, 0 or its own failure probability; 0 for an errored one."""
    given = feedback.failure_probability
    return np.where(feedback.errored, 0.0, feedback.failed if given is None else given)
