"""closecall compare and closecall regress"""

import math
from pathlib import Path
from typing import Annotated

import typer

from closecall.cli.run import Overrides, conduct_here
from closecall.errors import BadInput

IMPACT_TOLERANCE = 0.1


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise typer.BadParameter("must be a finite number")
    return number


Earlier = Annotated[Path, typer.Argument(metavar="EARLIER_DIR")]
Tolerance = Annotated[float, typer.Option(min=0, callback=_finite, help="By how many m/s an impact may be harder.")]


def compare(
    earlier: Earlier,
    later: Annotated[Path, typer.Argument(metavar="LATER_DIR")],
    impact_tolerance: Tolerance = IMPACT_TOLERANCE,
    table: Annotated[Path | None, typer.Option("--csv", help="Write every case to this new file.")] = None,
) -> None:
    """List what was fixed, what broke and what moved. Exit 1 on a regression, 3 if it cannot tell."""
    if table and table.exists():
        raise BadInput(f"{table} exists, and is never overwritten")
    raise typer.Exit(_compare_aloud(earlier, later, impact_tolerance, table))


def regress(
    earlier: Earlier,
    campaign: Annotated[
        Path | None, typer.Argument(metavar="[CAMPAIGN.yaml]", help="The new stack. By default the earlier settings.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The results folder. By default a new one in results/.")] = None,
    overrides: Overrides = None,
    near_miss: Annotated[float, typer.Option(min=0, callback=_finite, help="Rerun passes up to this margin.")] = 2.0,
    passes: Annotated[int, typer.Option(min=0, help="How many other passes to rerun.")] = 50,
    repeats: Annotated[
        int | None,
        typer.Option(min=1, max=10_000, help="Runs of every case. By default 1 on the built-in simulator, else 5."),
    ] = None,
    impact_tolerance: Tolerance = IMPACT_TOLERANCE,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the rerun in --out.")] = False,
) -> None:
    """Rerun an earlier campaign's failures, near misses and some passes against a new stack, and compare.

    Unless both stacks are built in, the cases that changed are repeated to tell a change from noise.
    """
    from closecall.campaign.results import read_results
    from closecall.gate.rerun import set_up_rerun
    from closecall.gate.selection import Selection
    from closecall.ros.network import require_ros
    from closecall.signals import stop_on_signals

    with stop_on_signals() as stop:
        plan, folder = set_up_rerun(
            *(read_results(earlier), Selection(near_miss, passes)),
            repeats=repeats,
            impact_tolerance=impact_tolerance,
            campaign=campaign,
            overrides=overrides or (),
            out=out,
            resume=resume,
        )
        if plan.campaign.engine.name == "ros":
            require_ros()
        conduct_here(plan, folder, stop)
    print()
    raise typer.Exit(_compare_aloud(earlier, folder, impact_tolerance, folder / "comparison.csv"))


def _compare_aloud(earlier: Path, later: Path, impact_tolerance: float, table: Path | None) -> int:
    from closecall.campaign.results import read_results
    from closecall.gate import comparison, listing

    compared = comparison.compare(read_results(earlier), read_results(later), impact_tolerance)
    print(listing.as_words(compared))
    if table:
        listing.write_table(compared, table)
    return compared.exit_status
