"""A campaign from its settings to its reports. The command line and the coordinator both come through here."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from closecall import guard
from closecall.campaign.folder import locked, new_folder, prepare, write_resolved
from closecall.campaign.loop import Loop
from closecall.campaign.plan import Plan
from closecall.campaign.results import Results
from closecall.campaign.runs import Engine
from closecall.campaign.settings import Campaign
from closecall.campaign.store import Store
from closecall.campaign.totals import Totals
from closecall.campaign.watch import watching_stack
from closecall.errors import BadInput, CannotFinish, describe, printable
from closecall.report.files import write_reports
from closecall.report.progress import showing_progress
from closecall.report.text import closing_summary
from closecall.signals import ForcedExit

REPORTS = ("summary.json", "junit.xml", "report.html", "runs.csv", "front.csv", "regions.csv")


def set_up(
    campaign: Campaign, out: Path | None, name: str, *, resume: bool, parent: Path = Path("results")
) -> tuple[Plan, Path]:
    """Check all that the campaign names, then prepare `out`, or a new folder in `parent`."""
    if resume and out is None:
        raise BadInput("a resume needs the results folder to go on with")
    out, parent = out and out.absolute(), parent.absolute()  # a plug-in may change the working folder
    guard.set_timeout(campaign.engine.timeout)
    plan = Plan(campaign)
    folder = out or new_folder(parent, name)
    prepare(plan, folder, resume=resume)
    return plan, folder


def conduct_aloud(
    plan: Plan,
    folder: Path,
    opening: AbstractContextManager[Engine],
    stop: Callable[[], bool],
    also_watch: Callable[[Totals], None] = lambda _: None,
) -> Results:
    """Conduct a campaign with its progress and its closing summary on show."""
    output = sys.stdout  # a plug-in may put another in its place
    with showing_progress(plan.runs) as show:

        def watch(totals: Totals) -> None:
            show(totals)
            also_watch(totals)

        results = conduct(plan, folder, opening, watch, stop)
    print(closing_summary(results), file=output, flush=True)
    return results


def conduct(
    plan: Plan,
    folder: Path,
    opening: AbstractContextManager[Engine],
    watch: Callable[[Totals], None],
    stop: Callable[[], bool],
) -> Results:
    """The results say whether the campaign finished, and if not, why."""
    resolved, folder = plan.campaign.resolved(), folder.absolute()
    with locked(folder):
        guard.set_folder(folder)
        with Store(folder, writable=True) as store:
            try:
                with ExitStack() as opened:
                    loop = Loop(plan, folder, store, watch, stop)
                    watched = watching_stack(plan.campaign, store, opening)
                    finished = loop.run(lambda: _begin(store, opened.enter_context(watched), resolved))
                stopped = None if finished else "it was interrupted"
            except BadInput:
                write_resolved(folder, store.fact("campaign"))  # a resume that is refused changes nothing
                raise
            except (CannotFinish, OSError) as error:
                stopped = printable(str(error))
            except BaseException as error:  # as from an own scene's place(), which is called outside any one run
                if isinstance(error, ForcedExit) or not guard.came_from_users_code(error):
                    raise
                stopped = describe(error)
            store.note(campaign=resolved, stopped=stopped, findings=plan.method.summary())
        write_resolved(folder, resolved)  # a rival may have prepared the folder just before it was locked
        guard.set_activity("while the report ran a case again")
        results = write_reports(folder)
        guard.set_folder(None)
        return results


def report_breakdown(folder: Path | None, cause: str) -> None:
    """After the process that ran the user's code has died. `folder` holds its campaign, if it had begun one."""
    if folder is not None:
        try:
            with Store(folder, writable=True) as store:
                store.note(stopped=printable(cause))
                if (run := guard.last_run_begun()) >= 0 and not len(store.between(run, run + 1)):
                    store.note_lost_run(run, printable(cause))
            print(closing_summary(write_reports(folder)))
            return
        except (BadInput, CannotFinish) as error:
            cause = f"{cause}; and {error}"
    print(f"closecall: {cause}", file=sys.stderr)


def _begin(store: Store, engine: Engine, resolved: dict[str, Any]) -> Engine:
    folder, simulator = store.path.parent, engine.simulator_version
    if (before := store.fact("simulator", simulator)) != simulator:
        raise BadInput(f"cannot resume {folder}: the simulator was {before}, not {simulator}")
    for name in REPORTS:  # they would speak for an earlier state
        (folder / name).unlink(missing_ok=True)
    store.note(campaign=resolved, simulator=simulator, stopped="it is still running, or was killed", findings={})
    return engine
