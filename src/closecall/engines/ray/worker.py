"""A worker: a Ray actor whose engine runs in a thread of its own, so that the actor can always say how it is."""

import queue
import shutil
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from closecall import __version__
from closecall.campaign.file import RESOLVED_NAME, load_campaign
from closecall.campaign.folder import write_resolved
from closecall.campaign.runs import Engine, Runs, Scenarios
from closecall.engines.local import CHUNK, LocalEngine
from closecall.engines.ray.parcel import Files, Parcel, files_in, pack
from closecall.engines.review import reviewed
from closecall.errors import BadInput, CannotFinish, describe
from closecall.ros.janitor import janitor
from closecall.ros.supervisor import running_workers

REPORT_EVERY = 0.5  # s, at the least
CLOSING_TIME = 15.0  # s


@dataclass(frozen=True)
class Brief:
    """All that a worker is told at its start."""

    version: str
    settings: dict[str, Any]  # a resolved campaign, on the engine ros or local
    in_bags: str  # the whole campaign, as YAML


@dataclass(frozen=True)
class Job:
    scenarios: Scenarios
    perfect: bool


@dataclass
class Report:
    """What has happened since the last report."""

    simulator_version: str | None = None  # once, when it is ready
    job_size: int = 1
    runs: Runs | None = None
    bag: Files | None = None
    fault: Exception | None = None  # the worker has ended
    stalled: float = 0.0  # s for which its run has not advanced
    logs: dict[str, bytes] = field(default_factory=dict)


class Worker:
    def __init__(self, brief: Brief, parcel: Parcel | None) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="closecall-worker-"))
        self._held = ExitStack()
        self._held.enter_context(janitor(str(self._folder), self._folder))
        self._jobs: queue.Queue[Job | None] = queue.Queue()
        self._reports: queue.Queue[Report] = queue.Queue()
        self._closing = False
        self._local: LocalEngine | None = None
        self._progress, self._advanced = (0, 0), time.monotonic()
        self._signs = 0
        self._log_sizes: dict[Path, int] = {}
        self._thread = threading.Thread(target=self._live, args=(brief, parcel), daemon=True)
        self._thread.start()

    def exchange(self, job: Job | None) -> Report:
        if job:
            self._signs += 1
            self._jobs.put(job)
        report = Report()
        with suppress(queue.Empty):
            report = self._reports.get(timeout=REPORT_EVERY)
        if (progress := (self._signs, self._local.tick if self._local else 0)) != self._progress:
            self._progress, self._advanced = progress, time.monotonic()
        report.stalled, report.logs = time.monotonic() - self._advanced, self._new_logs()
        return report

    def close(self) -> None:
        self._closing = True
        self._jobs.put(None)
        self._thread.join(CLOSING_TIME)
        self._held.close()

    def _stop(self) -> bool:
        """A graph's engine asks this all the time, which shows that it is alive."""
        self._signs += 1
        return self._closing

    def _live(self, brief: Brief, parcel: Parcel | None) -> None:
        report = Report()
        try:
            with ExitStack() as stack:
                engine = self._start(stack, brief, parcel)
                job_size = CHUNK if self._local and self._local.is_compiled else 1
                self._reports.put(Report(engine.simulator_version, job_size))
                while job := self._jobs.get():
                    for report.runs in engine.run(job.scenarios, self._stop, perfect=job.perfect):
                        if bag := engine.take_bag(int(report.runs.run[0])):
                            report.bag = pack(files_in(bag), bag)
                            shutil.rmtree(bag)
                    self._reports.put(report)
                    report = Report()
        except BaseException as error:  # a user's class may even call exit()
            report.fault = error if isinstance(error, BadInput | CannotFinish) else RuntimeError(describe(error))
            self._reports.put(report)

    def _start(self, stack: ExitStack, brief: Brief, parcel: Parcel | None) -> Engine:
        if brief.version != __version__:
            raise CannotFinish(f"its machine has closecall {__version__}, not {brief.version}")
        write_resolved(
            self._folder, parcel.opened(brief.settings, self._folder / "files") if parcel else brief.settings
        )
        campaign = load_campaign(self._folder / RESOLVED_NAME)
        scene = campaign.build()
        if campaign.engine.name == "local":
            scene.load()
            self._local = LocalEngine(scene)
            return reviewed(self._local, scene)
        stack.enter_context(running_workers(campaign, self._folder))
        from closecall.engines.ros import connected

        return reviewed(stack.enter_context(connected(campaign, scene, self._folder, self._stop, brief.in_bags)), scene)

    def _new_logs(self) -> dict[str, bytes]:
        printed = {}
        for log in self._folder.glob("logs/*.log"):
            if log.stat().st_size > (seen := self._log_sizes.get(log, 0)):
                with log.open("rb") as file:
                    file.seek(seen)
                    printed[log.name] = file.read()
                    self._log_sizes[log] = file.tell()
        return printed
