"""closecall doctor"""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from closecall import guard
from closecall.cli.run import Overrides


def doctor(campaign: Annotated[Path, typer.Argument(metavar="CAMPAIGN.yaml")], overrides: Overrides = None) -> None:
    """Check the install and the wiring, try one scenario, and say what to change. Exit 1 if anything needs it."""
    from closecall.campaign.file import load_campaign

    settings = load_campaign(campaign, overrides or ())

    from closecall.nodes.doctor import examine
    from closecall.signals import stop_on_signals

    guard.set_timeout(settings.engine.timeout)
    with stop_on_signals() as stop:
        tell(examine(settings, stop))


def tell(findings: Iterable[tuple[bool, str]]) -> None:
    """Print each finding as it comes, and exit with 1 if any is bad."""
    healthy = True
    for ok, sentence in findings:
        print(f"{'ok    ' if ok else 'CHANGE'} {sentence}", flush=True)
        healthy &= ok
    raise typer.Exit(0 if healthy else 1)
