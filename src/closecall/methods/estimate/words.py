"""An estimate in sentences, the same in the terminal, the report and Python."""

from typing import Any

from closecall.methods.estimate.limit import certain_upper_end, is_from_release_0_1, more_runs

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
    bound = "at most " * (details["basis"] == "upper_bound")
    figure, span = f"Failure probability: {bound}{summary['probability']:.3g}", f"{low:.3g} to {high:.3g}"
    if (low, high) == (0, 1):
        return f"{figure}, with no interval: nothing is ruled out."
    if is_from_release_0_1(summary):
        given = "every failure region has been found" if details["design"] == "adaptive" else "the budget was fixed"
        return f"{figure}. Release 0.1's 95 % interval, {span}, is not certain: it assumes that {given}."
    certain = f"{figure}. Whatever the system, more than {high:.3g} is ruled out (95 % interval {span})."
    if likely := summary.get("interval_if_complete"):
        return f"{certain} If every failure region has been found, it is likely {likely[0]:.3g} to {likely[1]:.3g}."
    if details["contradicted"]:
        return f"{certain} A run has contradicted the model, so the figure may be far too low: rely on that interval."
    return certain


def against_limit(summary: dict[str, Any], limit: float) -> str:
    high = certain_upper_end(summary)
    if high <= limit:
        return f"The limit of {limit:g} is met: the certain upper end is {high:.3g}."
    unmet = f"The limit of {limit:g} is NOT met: the certain upper end is {high:.3g}."
    if is_from_release_0_1(summary):
        return f"{unmet} Release 0.1 stored this estimate: run the campaign anew."
    if summary["interval"][0] > limit:
        return f"{unmet} Even the lower end is above the limit, so more runs will not help."
    if more := more_runs(summary, limit):
        return f"{unmet} About {more:,} more runs would bring it there, if they go like those so far."
    return f"{unmet} The runs so far do not suggest that more would bring it there."
