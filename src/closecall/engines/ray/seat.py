"""A place for one worker. It is filled again whenever its worker dies, hangs or cannot work."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError

from closecall.engines.ray.protocol import Brief, Job, Report
from closecall.engines.ray.worker import Worker
from closecall.errors import RunError

STARTING_PATIENCE = 15  # times the timeout: a worker may wait for a machine, and compiles or starts a graph
LONGEST_REST = 300.0  # s


@dataclass
class Seat:
    name: str
    brief: Brief
    parcel: Any  # a reference to it in Ray's store, or None
    needs: dict[str, float]  # Ray resources
    timeout: float
    logs: Path

    actor: Any = None
    call: Any = None  # the exchange that is under way
    job: Job | None = None
    job_size: int = 0  # until its worker is ready
    setbacks: int = 0  # times in a row that a worker here could not work
    _since: float = 0.0  # the worker's start, or the last call once it is ready; with no worker, when the rest ends

    @property
    def is_free(self) -> bool:
        return bool(self.job_size) and self.job is None

    def fill(self) -> None:
        if self.actor is None and time.monotonic() >= self._since:
            needs = dict(self.needs)
            options = {"num_cpus": needs.pop("CPU"), "num_gpus": needs.pop("GPU", 0), "resources": needs}
            self.actor = _Actor.options(scheduling_strategy="SPREAD", **options).remote(self.brief, self.parcel)
            self._since = time.monotonic()
            self.ask()

    def ask(self, job: Job | None = None) -> None:
        self.job, self.call = job or self.job, self.actor.exchange.remote(job)
        if self.job_size:
            self._since = time.monotonic()

    def hear(self, *, answered: bool) -> Report:
        """The answer to `ask`, if there is one. A worker that has died or hangs shows as a fault."""
        report = Report()
        if answered:
            call, self.call = self.call, None
            try:
                report = ray.get(call)
            except RayError as error:
                cause = "" if self.job_size else f" before it was ready: {str(error).strip().splitlines()[-1]}"
                return Report(fault=RunError(f"died{cause}"))
            self._keep_logs(report.logs)
        if report.fault or report.runs or report.simulator_version:
            return report
        silence = waited = time.monotonic() - self._since
        if answered:  # a compiled batch shows no progress until it is done
            silence = report.stalled if self.job_size == 1 else 0.0
        if not self.job_size and waited > STARTING_PATIENCE * self.timeout:
            report.fault = RunError(f"was not ready after {waited:.0f} s; has the cluster {self.needs} to spare?")
        # Twice the timeout, so that a graph's own deadlines come first: they name the node.
        elif self.job_size and silence > 2 * self.timeout:
            report.fault = RunError(f"gave no sign of life for {2 * self.timeout:g} s")
        return report

    def vacate(self) -> None:
        if self.actor is not None:
            ray.kill(self.actor)
        self.actor, self.call, self.job, self.job_size = None, None, None, 0
        self._since = time.monotonic() + min(2 ** min(self.setbacks, 10) - 1, LONGEST_REST)

    def _keep_logs(self, logs: dict[str, bytes]) -> None:
        for name, printed in logs.items():
            self.logs.mkdir(parents=True, exist_ok=True)
            with (self.logs / name).open("ab") as log:
                log.write(printed)


_Actor: Any = ray.remote(Worker)
