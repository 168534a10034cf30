"""An estimate in sentences, the same in the terminal, the report and Python."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

from closecall.methods.estimate.limit import is_from_release_0_1, more_runs

BASES = {
    "surrogate": "The figure is from the surrogate, which an audit with real runs confirmed.",
    "audit": "The figure is from real runs, drawn with known probabilities and weighted to be unbiased.",
    "monte_carlo": "The figure is from independent draws.",
    "upper_bound": "This is an upper bound: no run that measures the probability has failed.",
    "unaudited": "The figure is from the surrogate alone: no real runs have checked it, so it may be far too low.",
    "none": "No runs have measured it yet.",
}


def describe(summary: dict[str, Any], limit: float | None = None) -> list[str]:
    """From the values of summary.json. The first line is the headline."""
    if "estimate" not in summary:
        return ["There is no probability yet."]
    details = summary["estimate"]
    lines = [headline(summary), BASES[details["basis"]], *([against_limit(summary, limit)] if limit else [])]
    if (best_case := details["probability_if_errors_pass"]) is not None:
        lines.append(f"If the runs without a verdict were passes, it would be {best_case:.3g}.")
    if likeliest := details["most_likely_failure"]:
        lines.append(f"Most likely failure: {', '.join(f'{name} {value:.4g}' for name, value in likeliest.items())}.")
    return lines + details["assumptions"]


def headline(summary: dict[str, Any]) -> str:
    """The figure, what is ruled out for any system, and what is likely."""
    details, (low, high) = summary["estimate"], summary["interval"]
    if details["basis"] == "none":
        return "Failure probability: unknown."
    given = f"at most {_up(high)}" if details["basis"] == "upper_bound" else f"{summary['probability']:.3g}"
    figure, span = f"Failure probability: {given}{_scope(summary)}", _span(low, high)
    if (low, high) == (0, 1):
        return f"{figure}, with no interval: nothing is ruled out."
    if is_from_release_0_1(summary):
        given = "every failure region has been found" if details["design"] == "adaptive" else "the budget was fixed"
        return f"{figure}. Release 0.1's 95 % interval, {span}, is not certain: it assumes that {given}."
    certain = f"{figure}. Whatever the system, more than {_up(high)} is ruled out (95 % interval {span})."
    if likely := summary.get("interval_if_complete"):
        return f"{certain} If every failure region has been found, it is likely {_span(*likely)}."
    if details["contradicted"]:
        return f"{certain} A run has contradicted the model, so the figure may be far too low: rely on that interval."
    return certain


def against_limit(summary: dict[str, Any], limit: float) -> str:
    if "estimate" not in summary:
        return f"The limit of {limit:g} is NOT met: there is no estimate yet."
    if is_from_release_0_1(summary):
        return f"The limit of {limit:g} is NOT met: release 0.1 gave no certain upper end. Run the campaign anew."
    (low, high), more = summary["interval"], more_runs(summary, limit)
    verdict = f"The limit of {limit:g} is {'met' if more == 0 else 'NOT met'}{_scope(summary)}"
    verdict += f": with 97.5 % confidence, for any system, the probability is at most {_up(high)}."
    if more == 0:
        return verdict
    if low > limit:
        return f"{verdict} Even the lower end is above the limit, so more runs will not help."
    if not more:
        return f"{verdict} The runs so far do not suggest that more would meet it."
    total = more + summary["estimate"]["history"][-1]["runs"]
    how = " Resume with no precision, which stopped it." * summary["estimate"]["is_precise"]
    return f"{verdict} About {more:,} more runs, {total:,} in all, would meet it, if they go like these.{how}"


def lost_mass(cut_off: dict[str, float]) -> float:
    return -math.expm1(sum(math.log1p(-share) for share in cut_off.values()))


def _scope(summary: dict[str, Any]) -> str:
    lost = lost_mass(summary["estimate"]["mass_cut_off"])
    return f" within the ranges ({100 * (1 - lost):.3g} % of the traffic)" if lost >= 0.001 else ""


def _span(low: float, high: float) -> str:
    return f"{float(Context(3, ROUND_FLOOR).create_decimal(str(low))):g} to {_up(high)}"


def _up(bound: float) -> str:
    """A quoted bound must not be below the true one."""
    return f"{float(Context(3, ROUND_CEILING).create_decimal(str(bound))):g}"
