"""closecall run"""

from pathlib import Path
from typing import Annotated

import typer

Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a key, such as budget.runs=500.")
]


def run(
    campaign: Annotated[Path, typer.Argument(metavar="CAMPAIGN.yaml")],
    out: Annotated[Path | None, typer.Option(help="The results folder. By default a new one in results/.")] = None,
    overrides: Overrides = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the campaign in --out.")] = False,
    fail_on_failure: Annotated[bool, typer.Option("--fail-on-failure", help="Exit 1 if any run fails.")] = False,
) -> None:
    """Run a campaign."""
    from closecall.campaign.file import load_campaign

    settings = load_campaign(campaign, overrides or ())

    from closecall.conduct import conduct_aloud, set_up
    from closecall.engines.choice import open_engine
    from closecall.signals import stop_on_signals

    with stop_on_signals() as stop:
        plan, folder = set_up(settings, out, campaign.stem, resume=resume)
        engine = open_engine(settings, plan.scene, folder, stop)
        raise typer.Exit(conduct_aloud(plan, folder, engine, stop, fail_on_failure=fail_on_failure))
