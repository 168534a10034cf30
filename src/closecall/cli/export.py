"""closecall export"""

from pathlib import Path
from typing import Annotated

import typer


def export(
    source: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder, a ladder's folder, or one case.")],
    runs: Annotated[
        list[int] | None, typer.Argument(metavar="[RUN]...", help="Runs, or a ladder's steps. By default the worst.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The folder to write in. By default DIR/export.")] = None,
    map: Annotated[Path | None, typer.Option(help="Where a case's map is, if it has moved.")] = None,
    witness: Annotated[bool, typer.Option("--witness", help="Script the ego too: at a junction, to pass.")] = False,
) -> None:
    """Write cases as OpenSCENARIO 1.3 with their road, and intersection cases as Scenic programs too."""
    from closecall.export import jobs

    print(*jobs.export(source, runs or (), out, map=map, witness=witness), sep="\n")
