"""A worker: a Ray actor whose engine runs in a thread of its own, so that the actor can always say how it is."""

import queue
import shutil
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from closecall import __version__
from closecall.campaign.file import RESOLVED_NAME, load_campaign
from closecall.campaign.folder import write_resolved
from closecall.campaign.runs import Engine
from closecall.engines.local import CHUNK, LocalEngine
from closecall.engines.ray.parcel import Parcel, files_in, pack
from closecall.engines.ray.protocol import Brief, Job, Report
from closecall.engines.review import reviewed
from closecall.errors import BadInput, CannotFinish, describe
from closecall.ros.janitor import janitor
from closecall.ros.logs import Tail
from closecall.ros.supervisor import running_workers

REPORT_EVERY = 0.5  # s, at the least
CLOSING_TIME = 15.0  # s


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
        self._logs = Tail(self._folder)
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
        report.stalled, report.logs = time.monotonic() - self._advanced, self._logs.read()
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
                    # A job yields once. An engine that gives up raises after that, and the run goes with the fault.
                    for runs in engine.run(job.scenarios, self._stop, perfect=job.perfect):
                        report.runs = runs
                        if bag := engine.take_bag(int(runs.run[0])):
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
        settings = parcel.opened(brief.settings, self._folder / "files") if parcel else brief.settings
        write_resolved(self._folder, settings)
        campaign = load_campaign(self._folder / RESOLVED_NAME)
        scene = campaign.build()
        if campaign.engine.name == "local":
            scene.load()
            self._local = LocalEngine(scene)
            return reviewed(self._local, scene)
        stack.enter_context(running_workers(campaign, self._folder))
        from closecall.engines.ros import connected

        return stack.enter_context(connected(campaign, scene, self._folder, self._stop, brief.in_bags))
