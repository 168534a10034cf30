"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

import typer

from closecall import __version__
from closecall.cli import (
    compare,
    contract,
    doctor,
    export,
    ideal,
    intersection,
    messages,
    replay,
    report,
    run,
    score,
    starting,
)
from closecall.cli.sturdy import sturdy
from closecall.entry import run_program

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(sturdy(run.run))
app.command()(sturdy(doctor.doctor))
app.command()(contract.contract)
app.command()(sturdy(replay.replay))
app.command()(score.score)
app.command()(sturdy(report.report))
app.command()(compare.compare)
app.command()(sturdy(compare.regress))
app.command()(export.export)
app.command()(ideal.ideal)
app.command()(messages.messages)
app.command()(starting.examples)
app.command()(starting.schema)
app.add_typer(intersection.app, name="intersection")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"closecall {__version__}")
        raise typer.Exit


@app.callback()
def _closecall(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find where a driver-assistance stack fails in simulation, and how often.

    Exit status: 0 done; 1 a gate that you asked for failed; 2 bad input; 3 unfinished, or a run was an error.
    """


def main() -> None:
    run_program(lambda: app(prog_name="closecall"), _after_breakdown)


def _after_breakdown(folder: Path | None, cause: str) -> None:
    from closecall.conduct import report_breakdown  # it brings NumPy, which most commands need not wait for

    report_breakdown(folder, cause)
