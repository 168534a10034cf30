"""closecall.estimate"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import ValidationError

from closecall.api.system import System, check_request, question
from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.methods.base import Feedback, Guide, Input
from closecall.methods.estimate.adaptive import Adaptive
from closecall.methods.estimate.limit import more_runs
from closecall.methods.estimate.words import describe
from closecall.methods.settings import Estimate
from closecall.settings import explain

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class Risk:
    """An estimate with its runs. Printing it gives the figure with all that it assumes."""

    names: tuple[str, ...]
    points: Floats  # every run in order, with a column for each input
    outcomes: Feedback
    summary: dict[str, Any]  # as in a campaign's summary.json
    _maps: dict[str, Any] | None
    _max_probability: float | None = None

    @property
    def probability(self) -> float:
        """Errored runs count as failures. With no failure seen, it is an upper bound."""
        return self.summary["probability"]

    @property
    def interval(self) -> tuple[float, float]:
        """95 %, for any system and however the study was stopped. It covers both readings of errored runs."""
        return tuple(self.summary["interval"])

    @property
    def interval_if_complete(self) -> tuple[float, float] | None:
        """95 %, if every failure region has been found. None if the runs speak against that, or no model aimed them."""
        ends = self.summary.get("interval_if_complete")
        return ends and tuple(ends)

    def more_runs(self, max_probability: float) -> int | None:
        """About how many more runs would bring the upper end of `interval` down to this level.

        It is 0 if the end is there already, and None if the runs so far do not suggest that it ever will be.
        """
        return more_runs(self.summary, _settings(max_probability=max_probability).max_probability or 0)

    @property
    def basis(self) -> str:
        return self.summary["estimate"]["basis"]

    @property
    def assumptions(self) -> list[str]:
        return self.summary["estimate"]["assumptions"]

    @property
    def runs(self) -> int:
        return len(self.points)

    @property
    def errors(self) -> int:
        return int(self.outcomes.errored.sum())

    @property
    def failures(self) -> Floats:
        """The failing points, in the order found."""
        return self.points[self.outcomes.failed]

    @property
    def most_likely_failure(self) -> Floats | None:
        """The failing point of the highest density; None if no run failed."""
        likeliest = self.summary["estimate"]["most_likely_failure"]
        return likeliest and np.array(list(likeliest.values()))

    def figures(self) -> dict[str, "Figure"]:
        """Plotly figures by caption: the estimate against runs, the surrogate, and the acquisitions."""
        from plotly.graph_objects import Figure

        from closecall.report.estimate import figures_of

        columns = dict(zip(self.names, self.points.T, strict=True))
        drawn = figures_of(self.summary, self._maps, columns, self.outcomes)
        return {title: Figure(it).update_layout(title=title, template="plotly_white") for title, it in drawn.items()}

    def __repr__(self) -> str:
        counts = f"{self.runs} runs, {len(self.failures)} failures, {self.errors} errors."
        return "\n".join([counts, *describe(self.summary, self._max_probability)])


def estimate(
    system: Any,
    inputs: dict[str, Input],
    *,
    runs: int = Estimate.default_runs,
    seed: int = 1,
    probabilities: bool = False,
    guide: Guide | None = None,
    audit: bool = True,
    **options: Any,
) -> Risk:
    """How often `system` fails when its inputs follow their distributions, from at most `runs` evaluations.

    `system` takes an (n, inputs) array and returns n margins (<= 0 fails), n booleans (True fails) or, with
    `probabilities`, n failure probabilities. `options` are the keys of a campaign file's `method`.
    `guide` says what is known without a run; docs/probability.md describes it.
    `audit=False` spends every run on the surrogate, whose word is then unchecked: it is for comparing methods.
    """
    check_request(inputs, runs, seed)
    settings = _settings(**options)
    if not audit and (settings.design != "adaptive" or settings.precision):
        raise BadInput("audit=False goes only with the default design, and with no precision")
    method = settings.build(inputs, runs, seed, guide) if audit else Adaptive(inputs, runs, seed, audit=False)
    points, outcomes = question(method, System(system, probabilities=probabilities, one_value=True), runs)
    summary = method.summary()
    maps = summary.pop("maps")
    return Risk(tuple(inputs), points, outcomes, summary, maps, settings.max_probability)


def _settings(**options: Any) -> Estimate:
    try:
        return Estimate.model_validate({"name": "estimate", **options})
    except ValidationError as error:
        raise BadInput(explain(error)) from None
