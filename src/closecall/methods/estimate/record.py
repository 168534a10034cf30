"""What every design keeps of its runs, and the summary that all of them give."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.methods.base import Feedback, Input, Method
from closecall.methods.estimate.betting import Bets
from closecall.methods.estimate.space import Space
from closecall.methods.estimate.words import lost_mass
from closecall.methods.surrogate import one_thread

FEWEST_RUNS = 100  # on which a precision may end a study
STREAM = 1_618_033  # or a system that draws its noise from the same seed would get the inputs' own numbers
OUTLOOK = 20  # doublings of the runs, for which the summary forecasts the upper end


class Figure(NamedTuple):
    """A design's answer. The certain interval comes from the draws alone."""

    probability: float  # errored runs count as failures
    basis: str  # a key of words.BASES
    if_errors_pass: float | None = None
    if_complete: tuple[float, float] | None = None
    contradicted: bool = False  # a run has failed where the models ruled that out


UNKNOWN = Figure(1.0, "none")


class Estimator(Method):
    """A design supplies `propose`. Unless it also supplies `learn` and `figure`, its runs are plain draws."""

    design: str
    takes_part_of_a_batch = True

    def __init__(self, inputs: dict[str, Input], runs: int | None, seed: int, precision: float | None = None) -> None:
        self.space = Space(inputs)
        self.budget, self._precision = runs, precision
        self.rng = np.random.default_rng([seed, STREAM])
        self.runs = self.failures = self.errors = self.retried = 0
        self._bets, self._sums = Bets(), np.zeros(2)  # of the weighted outcomes, if errors pass and if they fail
        self._likeliest: tuple[float, Floats] | None = None
        self._history: list[dict[str, Any]] = []

    @abstractmethod
    def propose(self) -> Floats:
        """The next batch, in the user's units. The budget may cut it short, and must not shape it."""

    def learn(self, feedback: Feedback) -> None:
        """Take in the first runs of the last batch. The counts include them already."""
        self.count_draws(feedback, np.ones(len(feedback.failed), bool))

    def figure(self, final: bool) -> Figure:
        """The answer so far. A final one may take longer, but must not change what is proposed next."""
        if not self._bets.draws:
            return UNKNOWN
        best, worst = (self._sums / self._bets.draws).tolist()
        return Figure(worst, "monte_carlo", best) if worst else Figure(self._bets.upper_end(), "upper_bound")

    def maps(self) -> dict[str, Any] | None:
        """The surrogate and the acquisitions on a plane."""
        return None

    def count_draws(self, feedback: Feedback, drawn: Flags, weight: Floats | float = 1, floor: float = 1) -> None:
        """Let the runs that were drawn, not picked, bound the probability. No weight is above 1 / `floor`."""
        best, errored = outcomes(feedback)[drawn], feedback.errored[drawn]
        self._sums += (weight * np.array([best, best + errored])).sum(1)
        # Only errors get a second attempt, so its outcome would be a biased sample. The interval keeps to the first.
        open_question = errored if feedback.retried is None else errored | feedback.retried[drawn]
        self._bets.add(weight * np.where(open_question, 0, best), weight * np.where(open_question, 1, best), 1 / floor)

    def ask(self) -> Floats:
        left = None if self.budget is None else self.budget - self.runs
        with one_thread():
            done = left == 0 or self._is_precise()
            self._asked = np.zeros((0, self.space.dimensions)) if done else self.propose()[:left]
        return self._asked

    def tell(self, feedback: Feedback) -> None:
        feedback = replace(feedback, errored=feedback.errored | feedback.untested)  # either might have failed
        failing = np.flatnonzero(feedback.failed)
        if len(failing):
            density = self.space.log_density(self._asked[failing])
            best = int(density.argmax())
            if self._likeliest is None or density[best] > self._likeliest[0]:
                self._likeliest = density[best], self._asked[failing[best]]
        self.runs += len(feedback.failed)
        self.failures += len(failing)
        self.errors += int(feedback.errored.sum())
        self.retried += 0 if feedback.retried is None else int((feedback.retried & ~feedback.errored).sum())
        with one_thread():
            self.learn(feedback)
            figure = self.figure(final=False)
        if figure.basis != "none":
            self._history.append(self._row(figure))

    def summary(self) -> dict[str, Any]:
        with one_thread():
            figure, maps = self.figure(final=True), self.maps()
        row = self._row(figure)
        likeliest = self._likeliest and dict(zip(self.space.names, self._likeliest[1].tolist(), strict=True))
        repeats = [2**n for n in range(OUTLOOK + 1)] if self._bets.draws else []
        return {key: value for key, value in row.items() if key != "runs"} | {
            "estimate": {
                "design": self.design,
                "basis": figure.basis,
                "contradicted": figure.contradicted,
                "is_precise": self._is_precise(),
                "assumptions": self._assumptions(),
                "probability_if_errors_pass": figure.if_errors_pass if self.errors else None,
                "most_likely_failure": likeliest,
                "mass_cut_off": self.space.cut_off(),
                "audit_runs": self._bets.draws,
                "history": [*(past for past in self._history if past["runs"] < self.runs), row],
                "outlook": [{"runs": self.runs * n, "upper_end": self._bets.upper_end(n)} for n in repeats],
            },
            "maps": maps,
        }

    def _is_precise(self) -> bool:
        """Whether the half-width is within the share `precision` of the probability. A bound alone never is."""
        if not (self._precision and self._history and self._sums[1] and self.runs >= FEWEST_RUNS):
            return False
        row = self._history[-1]
        low, high = row.get("interval_if_complete", row["interval"])
        return bool(high - low <= 2 * self._precision * row["probability"])

    def _centre(self) -> Floats:
        """The most likely failure, or failing that the median of each input."""
        return self._likeliest[1] if self._likeliest else self.space.values(np.zeros((1, self.space.dimensions)))[0]

    def _row(self, figure: Figure) -> dict[str, Any]:
        """What is ruled out for certain is neither the figure nor likely."""
        low, high = self._bets.lower_end(), self._bets.upper_end()
        row = {"runs": self.runs, "probability": min(max(figure.probability, low), high), "interval": [low, high]}
        if figure.if_complete:
            row["interval_if_complete"] = np.clip(figure.if_complete, low, high).tolist()
        return row

    def _assumptions(self) -> list[str]:
        lost = lost_mass(self.space.cut_off())
        lines = [
            "The probability is per encounter drawn from the given distributions, not per hour or kilometre.",
            "It assumes that the inputs are independent of each other.",
            f"The ranges cut off {100 * lost:.3g} % of the distributions' mass; the figure is for the rest."
            if lost
            else "The ranges cut off none of the distributions' mass.",
        ]
        if self.errors:
            lines.append(f"{self.errors} runs errored or tested nothing. Only the lower end takes such runs to pass.")
        if self.retried:
            lines.append(f"{self.retried} runs needed a retry. Such runs count as failures in the upper end.")
        return lines


def outcomes(feedback: Feedback) -> Floats:
    """What each run adds to the probability: 1, 0 or its own failure probability; 0 for an errored one."""
    given = feedback.failure_probability
    return np.where(feedback.errored, 0.0, feedback.failed if given is None else given)
