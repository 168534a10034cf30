"""closecall report"""

from pathlib import Path
from typing import Annotated

import typer

from closecall.cli.run import MaxProbability


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    load_scene: Annotated[bool, typer.Option("--load-scene", help="Run a scene's own file, to animate it.")] = False,
    max_probability: MaxProbability = None,
) -> None:
    """Write a campaign's report.html, junit.xml and tables again, from its store."""
    from closecall.campaign.folder import locked
    from closecall.campaign.own_scene import load_own_scene
    from closecall.campaign.store import Store
    from closecall.report.files import write_reports
    from closecall.report.text import closing_summary

    with Store(folder), locked(folder):
        if load_scene:
            load_own_scene(folder)
        results = write_reports(folder, max_probability)
    print(closing_summary(results))
    raise typer.Exit(results.exit_status())
