"""Hands each run to whichever worker is free, and to another if that one breaks."""

import math
import shutil
import sys
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import ray

from closecall.campaign.engine_settings import Ray
from closecall.campaign.runs import Ask, Runs, Scenarios, never
from closecall.campaign.settings import Campaign
from closecall.engines.ray.parcel import Files, Parcel, unpack
from closecall.engines.ray.protocol import Job, Report, briefs_for
from closecall.engines.ray.seat import Seat
from closecall.engines.ray.worker import CLOSING_TIME
from closecall.errors import BadInput, CannotFinish, RunError
from closecall.ros import graph, logs
from closecall.scene.base import Scene

GLANCE = 0.1  # s, so that signals and deadlines are noticed


@contextmanager
def pooled(campaign: Campaign, settings: Ray, scene: Scene, folder: Path, stop: Ask) -> Iterator["RayEngine"]:
    """An engine on the cluster that is joined, as soon as one worker is ready."""
    parcel = ray.put(Parcel.of(campaign)) if settings.address else None
    seats = [
        Seat(
            name=f"worker {number}",
            brief=brief,
            parcel=parcel,
            needs={"CPU": 1} | worker.resources,
            timeout=settings.timeout,
            logs=logs.folder_in(folder) / f"worker_{number}",
        )
        for number, (worker, brief) in enumerate(zip(campaign.workers(), briefs_for(campaign), strict=True), 1)
    ]
    offered = ray.cluster_resources()
    for name, wanted in sum((Counter(seat.needs) for seat in seats), Counter[str]()).items():
        if wanted > offered.get(name, 0):  # no refusal, since a cluster may grow
            _tell(f"the workers need {wanted:g} {name} and Ray has {offered.get(name, 0):g}, so some must wait")
    try:
        yield RayEngine(seats, settings.retries, scene, graph.staging(folder), stop)
    finally:
        closings = [seat.actor.close.remote() for seat in seats if seat.actor and (seat.job_size or not seat.call)]
        with suppress(Exception):  # the cluster may be gone
            ray.wait(closings, num_returns=len(closings), timeout=CLOSING_TIME + 5)
            for seat in seats:
                seat.vacate()
        shutil.rmtree(graph.staging(folder), ignore_errors=True)


def _tell(news: str) -> None:
    print(f"closecall: {news}.", file=sys.stderr, flush=True)


class RayEngine:
    def __init__(self, seats: list[Seat], retries: int, scene: Scene, staging: Path, stop: Ask) -> None:
        self._seats, self._retries, self._scene, self._staging = seats, retries, scene, staging
        self.simulator_version = ""
        self._has_worked = False
        self._hopeless: CannotFinish | None = None
        self._again: deque[Job] = deque()  # taken back from workers that broke
        self._done: deque[tuple[Runs, Files | None]] = deque()
        self._bag: Path | None = None
        self._breaks: dict[int, list[str]] = defaultdict(list)  # their causes, by the first run of a job
        while not self.simulator_version:
            if self._hopeless or stop():
                raise self._hopeless or CannotFinish("it was interrupted")
            self._listen(stop)

    def run(self, scenarios: Scenarios, stop: Ask, *, perfect: bool = False, enough: Ask = never) -> Iterator[Runs]:
        self._forget_abandoned_jobs()
        given, share = 0, math.ceil(len(scenarios) / len(self._seats))
        while not stop():
            for seat in filter(lambda it: it.is_free, self._seats):
                if self._again:
                    seat.ask(self._again.popleft())
                elif given < len(scenarios) and not enough():
                    size = min(seat.job_size, share)
                    seat.ask(Job(scenarios[given : given + size], perfect))
                    given += size
            yield from self._deliver()  # after handing out, so that the workers run while the caller stores
            if self._hopeless:
                raise self._hopeless
            if (given >= len(scenarios) or enough()) and not self._again and not any(it.job for it in self._seats):
                return
            self._listen(stop)
        yield from self._deliver()

    def take_bag(self, run: int) -> Path | None:
        bag, self._bag = self._bag, None
        return bag

    def _deliver(self) -> Iterator[Runs]:
        while self._done:
            runs, bag = self._done.popleft()
            self._bag = self._staging / str(runs.run[0]) if bag else None
            if bag and self._bag:
                shutil.rmtree(self._bag, ignore_errors=True)
                unpack(bag, self._bag)
            yield runs

    def _forget_abandoned_jobs(self) -> None:
        """Those of a call whose caller stopped listening."""
        for seat in filter(lambda it: it.job, self._seats):
            seat.vacate()
        self._hopeless = None
        for leftovers in self._again, self._done, self._breaks:
            leftovers.clear()

    def _listen(self, stop: Ask) -> None:
        if not any(seat.job_size for seat in self._seats) and not any(node["Alive"] for node in ray.nodes()):
            raise CannotFinish("Ray itself has died")
        for seat in self._seats:
            seat.fill()
        busy = [seat for seat in self._seats if seat.call]
        if not busy:
            time.sleep(GLANCE)
            return
        calls = [seat.call for seat in busy]
        ray.wait(calls, timeout=GLANCE)
        answered = set(ray.wait(calls, num_returns=len(calls), timeout=0)[0])
        for seat in busy:
            report = seat.hear(answered=seat.call in answered)
            if not report.fault:
                self._take(seat, report)
            elif not stop():  # a signal to the launcher may end the workers too, and that is not the run's fault
                self._recover(seat, report)

    def _take(self, seat: Seat, report: Report) -> None:
        if report.simulator_version:
            self.simulator_version = self.simulator_version or report.simulator_version
            if report.simulator_version != self.simulator_version:
                versions = f"{report.simulator_version}, where another has {self.simulator_version}"
                raise CannotFinish(f"{seat.name} has the simulator {versions}")
            seat.job_size = report.job_size
        elif report.runs:
            runs, breaks = report.runs, self._breaks.pop(int(report.runs.run[0]), [])
            if breaks:
                runs = replace(runs, first_error=np.where(runs.errored, runs.first_error, breaks[0]))
            self._done.append((replace(runs, retries=runs.retries + len(breaks)), report.bag))
            seat.job, seat.setbacks, self._has_worked = None, 0, True
        elif seat.call is None:
            seat.ask()

    def _recover(self, seat: Seat, report: Report) -> None:
        if isinstance(report.fault, BadInput):
            raise report.fault
        job, gave_up = seat.job, isinstance(report.fault, CannotFinish)
        # A RunError is the seat's word on its worker, such as "died"; any other fault is the worker's own sentence.
        what = f" {report.fault}" if isinstance(report.fault, RunError) else f": {report.fault}"
        cause = f"{seat.name}{what}"
        seat.setbacks += gave_up or job is None
        seat.vacate()
        if all(it.setbacks > (self._retries if self._has_worked else 0) for it in self._seats):
            self._hopeless = CannotFinish(f"no worker can work; {cause}")
            self._done.extend([(report.runs, report.bag)] if report.runs else [])
            return
        _tell(f"{cause}. It starts again")
        if job is None:
            return
        # A worker whose simulator is down says so, and that costs the run no try. One that dies may have died of it.
        breaks, reason = self._breaks[int(job.scenarios.run[0])], f"its worker{what}"
        breaks += [] if gave_up else [reason]
        if len(breaks) <= self._retries:
            self._again.append(job)
        else:
            self._done.append((Runs.of(job.scenarios, self._scene, reason=reason, retries=self._retries), None))
