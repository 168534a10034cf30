"""closecall run"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from closecall.campaign.plan import Plan
    from closecall.campaign.results import Results

Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a key, such as budget.runs=500.")
]
MaxProbability = Annotated[
    float | None,
    typer.Option(metavar="P", help="Exit 1 unless an estimate rules out a failure probability above P."),
]


def run(
    campaign: Annotated[Path, typer.Argument(metavar="CAMPAIGN.yaml")],
    out: Annotated[Path | None, typer.Option(help="The results folder. By default a new one in results/.")] = None,
    overrides: Overrides = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the campaign in --out.")] = False,
    fail_on_failure: Annotated[
        bool, typer.Option("--fail-on-failure", help="Exit 1 if any run fails, or on too many false alarms.")
    ] = False,
    max_probability: MaxProbability = None,
) -> None:
    """Run a campaign."""
    from closecall.campaign.file import load_campaign
    from closecall.campaign.limit import with_limit

    settings = load_campaign(campaign, overrides or (), resumes=out if resume else None)
    settings = with_limit(settings, max_probability)

    from closecall.conduct import set_up
    from closecall.ros.network import require_ros
    from closecall.signals import stop_on_signals

    if settings.engine.name == "ros":
        require_ros()
    with stop_on_signals() as stop:
        plan, folder = set_up(settings, out, campaign.stem, resume=resume)
        results = conduct_here(plan, folder, stop)
    raise typer.Exit(results.exit_status(fail_on_failure=fail_on_failure))


def conduct_here(plan: "Plan", folder: Path, stop: Callable[[], bool]) -> "Results":
    """On the engine that the campaign names, with its progress and closing summary on show."""
    from closecall.conduct import conduct_aloud
    from closecall.engines.choice import open_engine

    if plan.campaign.engine.name == "ros":
        return _on_the_graph(plan, folder, stop)
    return conduct_aloud(plan, folder, open_engine(plan.campaign, plan.scene, folder, stop), stop)


def _on_the_graph(plan: "Plan", folder: Path, stop: Callable[[], bool]) -> "Results":
    """This process is the coordinator, and starts the other nodes."""
    from closecall.ros.supervisor import running_workers

    with running_workers(plan.campaign, folder):
        from closecall.nodes.coordinator import coordinate_one

        return coordinate_one(plan, folder, stop)
