"""closecall replay"""

from pathlib import Path
from typing import Annotated

import typer

from closecall.cli.run import Overrides


def replay(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    run: Annotated[int, typer.Argument(metavar="RUN", min=0, max=2**53)],
    overrides: Overrides = None,
) -> None:
    """Run one stored case again on the graph, and record it. Exit 1 if it comes out differently."""
    from closecall.engines.replay import replay_run
    from closecall.signals import stop_on_signals

    with stop_on_signals() as stop:
        replayed = replay_run(folder, run, overrides or (), stop)
    print(replayed)
    raise typer.Exit(3 if replayed.again.errored[0] else int(not replayed.is_as_stored))
