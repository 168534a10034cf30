"""A campaign from its settings to its reports. The command line and the coordinator both come through here."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from closecall.campaign.folder import locked, new_folder, prepare
from closecall.campaign.loop import Loop
from closecall.campaign.plan import Plan
from closecall.campaign.results import Results
from closecall.campaign.runs import Engine
from closecall.campaign.settings import Campaign
from closecall.campaign.store import Store
from closecall.campaign.totals import Totals
from closecall.errors import BadInput, CannotFinish
from closecall.report.files import write_reports
from closecall.report.progress import showing_progress
from closecall.report.text import closing_summary


def set_up(
    campaign: Campaign, out: Path | None, name: str, *, resume: bool, parent: Path = Path("results")
) -> tuple[Plan, Path]:
    """Check all that the campaign names, then prepare `out`, or a new folder in `parent`."""
    if resume and out is None:
        raise BadInput("a resume needs the results folder to go on with")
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
    with showing_progress(plan.runs) as show:

        def watch(totals: Totals) -> None:
            show(totals)
            also_watch(totals)

        results = conduct(plan, folder, opening, watch, stop)
    print(closing_summary(results), flush=True)
    return results


def conduct(
    plan: Plan,
    folder: Path,
    opening: AbstractContextManager[Engine],
    watch: Callable[[Totals], None],
    stop: Callable[[], bool],
) -> Results:
    """The results say whether the campaign finished, and if not, why."""
    with locked(folder):
        with Store(folder, writable=True) as store:
            try:
                with opening as engine:
                    _begin(store, engine.simulator_version)
                    (folder / "summary.json").unlink(missing_ok=True)  # it would speak for an earlier state
                    stopped = None if Loop(plan, folder, store, watch, stop).run(engine) else "it was interrupted"
            except (CannotFinish, OSError) as error:
                stopped = str(error)
            store.note(stopped=stopped, findings=plan.method.summary())
            store.seal()
        return write_reports(folder)


def _begin(store: Store, simulator: str) -> None:
    if (before := store.fact("simulator", simulator)) != simulator:
        raise BadInput(f"cannot resume {store.path.parent}: the simulator was {before}, not {simulator}")
    store.note(simulator=simulator, stopped="it is still running, or was killed", findings={})
