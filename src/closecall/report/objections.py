"""What fails a campaign as a whole, whatever the verdicts of its runs, in words."""

from typing import NamedTuple

from closecall.campaign import harmless
from closecall.campaign.results import ALL_UNTESTED, NO_COLLISION_COURSE, Results

_NOTHING_TESTED = {
    NO_COLLISION_COURSE: (
        "No scenario that ran to its end could lead to contact, even with no stack. "
        "Check the inputs: their ranges, signs, units and frame."
    ),
    ALL_UNTESTED: "Every run ended before it had put the stack to the test.",
    harmless.NO_STACK_PASSES: "A car with no stack passes every one of these scenarios too. Check inputs and judge.",
    harmless.CONSTANT: "Every scenario gave exactly the same values. Check that the scene's judge measures anything.",
}


class Objection(NamedTuple):
    title: str  # a sentence with no full stop, for a headline
    details: str
    check: str  # what should have held, as the name of a test case


def objections(results: Results) -> list[Objection]:
    """The likeliest cause of the others comes first."""
    summary, found = results.summary, []
    if stretch := summary.get("blind"):
        title = f"The stack never saw a pedestrian who was in plain view{_when(stretch, summary['in_plain_view'])}"
        causes = (
            "Likely causes: its input or output is in the wrong frame, a transform is missing, or its labels differ"
        )
        found.append(_silent(title, stretch, summary["in_plain_view"], causes, "the stack sees what is in plain view"))
    if stretch := summary.get("never_braked"):
        title = f"The stack never braked for a pedestrian in plain view{_when(stretch, summary['had_to_brake'])}"
        causes = "Likely causes: a wrong frame, a missing transform, other labels, or a command's wrong sign or field"
        found.append(_silent(title, stretch, summary["had_to_brake"], causes, "the stack brakes where it must"))
    if cause := summary["tested_nothing"]:
        found.append(Objection("Nothing was tested", _NOTHING_TESTED[cause], "the campaign puts the stack to the test"))
    return found


def _when(stretch: dict[str, int], chances: int) -> str:
    return "" if stretch["runs"] == chances else f" from run {stretch['first_run']} to run {stretch['last_run']}"


def _silent(title: str, stretch: dict[str, int], chances: int, causes: str, check: str) -> Objection:
    restart = "" if stretch["runs"] == chances else " It worked in other runs: did it restart, or keep an old state?"
    count = f"{stretch['runs']:,} of the {chances:,} that gave it the chance"
    return Objection(title, f"{causes}. Runs affected: {count}.{restart}", check)
