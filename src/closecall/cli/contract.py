"""closecall contract"""

from pathlib import Path
from typing import Annotated

import typer

from closecall.cli.doctor import tell
from closecall.cli.run import Overrides


def contract(
    campaign: Annotated[Path, typer.Argument(metavar="CAMPAIGN.yaml")],
    overrides: Overrides = None,
    repeats: Annotated[int, typer.Option(min=2, max=1000, help="How often to run one case on one connection.")] = 50,
) -> None:
    """Check that the campaign's simulator stages scenarios as asked. Exit 1 if it does not."""
    from closecall.campaign.file import load_campaign

    settings = load_campaign(campaign, overrides or ())

    from closecall.contract.suite import examine
    from closecall.signals import stop_on_signals

    with stop_on_signals() as stop:
        tell(examine(settings, repeats, stop))
