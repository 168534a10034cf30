"""Progress: a bar in a terminal, plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from closecall.campaign.totals import Totals

LOG_EVERY = 5.0  # s


@contextmanager
def showing_progress(planned: int | None) -> Iterator[Callable[[Totals], None]]:
    def words(totals: Totals) -> str:
        counts, of = totals.counts, f"/{planned:,}" if planned else ""
        untested = f", untested {counts['untested']:,}" if counts["untested"] else ""
        return f"runs {counts['runs']:,}{of}, failures {counts['failures']:,}, errors {counts['errors']:,}{untested}"

    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeRemainingColumn

        columns = BarColumn(), "{task.description}", TimeRemainingColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task("starting", total=planned)
            yield lambda totals: bar.update(task, completed=totals.counts["runs"], description=words(totals))
        return
    due = 0.0

    def log(totals: Totals) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + LOG_EVERY
            print(words(totals), file=sys.stderr, flush=True)

    yield log
