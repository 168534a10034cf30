"""What a method is given, and what it must supply."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Flags, Floats

BINS = 5  # for each input, in the grid whose cells tell distinct failures apart

# From (n, inputs) points to two columns, with no run: a coordinate across the sheet in which failures lie, and the
# log-odds of failure, near 0 where it is likeliest.
Guide = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Input:
    """One input of a system. A search needs its range, an estimate its distribution; a range truncates that."""

    low: float | None = None
    high: float | None = None
    distribution: Any = None  # anything with a frozen scipy.stats distribution's cdf, sf, ppf, isf and pdf


@dataclass(frozen=True)
class Feedback:
    """How a batch of n runs came out, in the order asked. An errored run has NaN values and `failed` false."""

    failed: Flags
    errored: Flags
    margin: Floats | None  # (n,), at most 0 exactly where failed; None from a system that only passes or fails
    objectives: Floats  # (n, k), all minimised
    failure_probability: Floats | None = None  # (n,), only from a system that is declared to return these
    # Sound runs that never put the stack to the test; by default none. They have values, and are neither `failed` nor
    # `errored`. Each might have failed, so an estimate counts it in its upper end.
    untested: Flags = field(default_factory=lambda: np.zeros(0, bool))
    retried: Flags | None = None  # an earlier attempt at the run errored

    def __post_init__(self) -> None:
        if not len(self.untested):
            object.__setattr__(self, "untested", np.zeros(len(self.failed), bool))


class Method(ABC):
    """Proposes batches of points. The same seed and the same feedback give the same points: resume relies on it."""

    adaptive = True  # whether feedback changes later points
    takes_part_of_a_batch = False  # whether `tell` accepts the first runs of a batch that was cut short

    @abstractmethod
    def ask(self) -> Floats:
        """The next batch as an (n, inputs) array, with no rows when the method is done.

        The loop cuts off a batch that overruns the budget, and does not tell it. So a method that can ignore the
        budget does, and a campaign can then be resumed with a larger one.
        """

    @abstractmethod
    def tell(self, feedback: Feedback) -> None:
        """Learn from the whole of the last batch."""

    def run_seeds(self) -> NDArray[np.int64] | None:
        """Seeds for the runs of the last batch, from a method that repeats earlier runs."""
        return None

    def summary(self) -> dict[str, Any]:
        """The method's own findings so far, as JSON values for summary.json."""
        return {}


def bounds(inputs: dict[str, Input]) -> tuple[Floats, Floats]:
    """The lower and upper ends of all ranges."""
    return np.array([i.low for i in inputs.values()], float), np.array([i.high for i in inputs.values()], float)
