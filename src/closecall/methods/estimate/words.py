"""An estimate in sentences, the same in the terminal, the report and Python."""

from typing import Any

BASES = {
    "surrogate": "It comes from the surrogate, which an audit with real runs confirmed.",
    "audit": "It comes from real runs, drawn with known probabilities and weighted to be unbiased.",
    "monte_carlo": "It comes from independent draws, with an exact (Clopper-Pearson) interval.",
    "upper_bound": "This is an upper bound: the runs that measure the probability held too few failures for more.",
    "unaudited": "It comes from the surrogate alone: no real runs have checked it, so it may be far too low.",
    "none": "No runs have measured it yet.",
}
VAGUE = 10  # an upper end of so many times the estimate: a single failure in independent draws says more


def describe(summary: dict[str, Any]) -> list[str]:
    """From the values of summary.json: the figure, what it rests on, and what it assumes."""
    if "estimate" not in summary:
        return ["There is no probability yet."]
    details, probability, (low, high) = summary["estimate"], summary["probability"], summary["interval"]
    if details["basis"] == "none":
        figure = "Failure probability: unknown."
    elif details["basis"] == "upper_bound":
        figure = f"Failure probability: at most {high:.3g} (the upper end of a 95 % interval)."
    elif (low, high) == (0, 1):
        figure = f"Failure probability: {probability:.3g}, with no interval."
    else:
        figure = f"Failure probability: {probability:.3g} (95 % interval {low:.3g} to {high:.3g})."
    lines = [figure, BASES[details["basis"]]]
    if details["basis"] == "audit" and high > VAGUE * probability:
        lines.append("The runs say little about so small a figure: quote the interval's upper end instead.")
    if (best_case := details["probability_if_errors_pass"]) is not None:
        lines.append(f"If the errored runs were passes, it would be {best_case:.3g}.")
    if likeliest := details["most_likely_failure"]:
        lines.append(f"Most likely failure: {', '.join(f'{name} {value:.4g}' for name, value in likeliest.items())}.")
    return lines + details["assumptions"]
