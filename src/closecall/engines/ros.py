"""The ROS engine: it hands scenarios to a running graph, one at a time, and waits for their outcomes."""

import math
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from closecall_msgs.msg import NodeStatus

from closecall import wire
from closecall.campaign.bags import FIRST_TRY
from closecall.campaign.file import as_yaml
from closecall.campaign.runs import Ask, Engine, Runs, Scenarios, never
from closecall.campaign.settings import Campaign
from closecall.engines.review import reviewed
from closecall.engines.roster import Roster
from closecall.engines.timeline import Timeline
from closecall.errors import CannotFinish, RunError, Unavailable
from closecall.ros import encode, graph
from closecall.ros.link import Link, ros_node
from closecall.scene.base import Scene
from closecall.scene.stepping import horizon_of

LONGEST_WARM_UP = 60.0  # simulated s, once a stack answers


class _Stopped(Exception):
    pass


class _Order(NamedTuple):
    """For a bag."""

    run: int
    attempt: int
    first_try: Path | None  # the bag of the try that broke


@contextmanager
def connected(campaign: Campaign, scene: Scene, folder: Path, stop: Ask, in_bags: str = "") -> Iterator[Engine]:
    """An engine on the graph that runs from `folder`, once all its nodes are ready.

    `in_bags` is the campaign that bags tell of, as YAML, where the graph runs only a share of it.
    """
    with ros_node("engine", graph.ros_arguments(campaign)) as node:
        link = Link(node)
        try:
            engine = RosEngine(link, campaign, scene, folder, stop, in_bags or as_yaml(campaign.resolved()))
            yield reviewed(engine, scene)
        finally:
            link.close()
            shutil.rmtree(graph.staging(folder), ignore_errors=True)


class RosEngine:
    def __init__(self, link: Link, campaign: Campaign, scene: Scene, folder: Path, stop: Ask, in_bags: str) -> None:
        self.link, self._campaign, self._scene, self._staging = link, campaign, scene, graph.staging(folder)
        self._settings, self._yaml = campaign.graph_settings(), in_bags
        self._requests, self._results = link.outbox(graph.REQUEST), link.outbox(graph.RESULT)
        self._outcomes = link.inbox(graph.OUTCOME)
        self._roster = Roster(link, graph.workers(campaign), self._settings.timeout)
        longest = horizon_of(scene) + sum(it.startup_timeout + LONGEST_WARM_UP for it in campaign.external_stacks())
        self._timeline = Timeline(longest, link.node.context.get_domain_id() if campaign.meets_outsiders() else None)
        self._attempt, self._has_worked = 0, False
        self._bags: dict[int, Path] = {}
        self._being_written: _Order | None = None
        try:
            self._await_start(stop)
        except RunError as error:
            raise CannotFinish(f"the graph did not start: {error}") from None
        except _Stopped:
            raise CannotFinish("it was interrupted") from None
        self.simulator_version: str = self._roster.status_of("simulator").version

    def run(self, scenarios: Scenarios, stop: Ask, *, perfect: bool = False, enough: Ask = never) -> Iterator[Runs]:
        for row in range(len(scenarios)):
            if enough():
                return
            try:
                runs, hopeless = self._run_with_retries(scenarios[row : row + 1], stop, perfect)
            except _Stopped:
                return
            yield runs
            if hopeless:
                raise CannotFinish(runs.reason[0])

    def take_bag(self, run: int) -> Path | None:
        self._await_bag()
        return self._bags.pop(run, None)

    def _await_start(self, stop: Ask) -> None:
        """Now and then two nodes never discover each other, which new processes mend."""
        try:
            self._wait(self._roster.all_present, 0, stop)
        except Unavailable as error:
            if graph.UNMATCHED not in str(error):
                raise
            self._roster.dismiss_all()
            self._wait(self._roster.all_present, 0, stop)

    def _run_with_retries(self, single: Scenarios, stop: Ask, perfect: bool) -> tuple[Runs, bool]:
        """The outcome, and whether the graph is past helping. The first broken try's cause and bag are kept."""
        run, first_cause = int(single.run[0]), ""
        for retries in range(self._settings.retries + 1):
            try:
                outcome = self._try(single, stop, perfect)
            except RunError as error:
                hopeless = isinstance(error, Unavailable)
                runs = Runs.of(single, self._scene, reason=first_cause or str(error), retries=retries)
                if not first_cause and not perfect:
                    self._record(run, encode.outcomes(runs)[0])
                first_cause = runs.reason[0]
                if hopeless and not self._has_worked:
                    break
                continue
            self._has_worked, values = True, wire.named_values(outcome.values)
            if not perfect:
                self._record(run, outcome, after_error=bool(first_cause))
            return Runs.of(
                *(single, self._scene, [values[name] for name in self._scene.values], outcome.simulated_seconds),
                reason=outcome.reason,
                retries=retries,
                response_time=values.get("response_time", math.nan),
                first_error=first_cause,
            ), False
        return runs, hopeless

    def _try(self, single: Scenarios, stop: Ask, perfect: bool) -> Any:
        self._await_bag()
        self._attempt = 0
        self._await_nodes(stop)
        self._attempt = attempt = time.monotonic_ns()  # the wall clock may step back
        scenario = single.scenario(0, self._scene, perfect_perception=perfect)
        self._requests.publish(encode.scenario(scenario, attempt, self._timeline.reserve(), self._yaml))
        outcome = self._wait(lambda: next((it for it in self._outcomes if it.attempt == attempt), None), attempt, stop)
        self._timeline.ended(wire.nanoseconds(outcome.end))
        return outcome

    def _await_nodes(self, stop: Ask) -> None:
        """Between runs, a node that has died costs no try as long as its replacement comes."""
        deadline = time.monotonic() + 6 * self._settings.timeout
        while True:
            try:
                self._wait(self._roster.all_present, None, stop)
                return
            except Unavailable:
                raise
            except RunError as error:
                if time.monotonic() > deadline:
                    raise Unavailable(f"{error}, again and again") from None

    def _record(self, run: int, result: Any, *, after_error: bool = False) -> None:
        """Have the recorder write the attempt's bag, if it is one to keep. Meanwhile a failure can be reviewed."""
        earlier, keeps = self.take_bag(run), self._campaign.record.name
        is_plain_pass = result.verdict == "pass" and not after_error
        if keeps == "none" or (keeps == "failures" and is_plain_pass) or not self._attempt:
            return
        result.attempt = self._attempt
        self._results.publish(result)
        self._being_written = _Order(run, self._attempt, earlier if after_error else None)

    def _await_bag(self) -> None:
        """A recorder that breaks costs only its bag."""
        if self._being_written is None:
            return
        (run, attempt, first_try), self._being_written = self._being_written, None

        def recorder_state() -> tuple[int] | None:
            status = self._roster.status_of("recorder")
            if status is None or status.attempt != attempt:
                return (NodeStatus.FAILED,)
            return (status.state,) if status.state >= NodeStatus.FINISHED else None

        while True:
            with suppress(RunError):  # of another node, which the next try deals with
                if self._wait(recorder_state, None, never) == (NodeStatus.FINISHED,):
                    self._bags[run] = self._staging / str(attempt)
                    if first_try:
                        first_try.rename(self._bags[run] / FIRST_TRY)
                return

    def _wait(self, poll: Callable[[], Any], attempt: int | None, stop: Ask) -> Any:
        """It ends, since each node has a deadline for what it waits for, and the roster one for each node."""
        while not stop():
            try:
                self._roster.check(attempt)
            except RunError:
                if stop():  # a signal to the launcher ends the nodes too, and that is not the run's fault
                    break
                raise
            if found := poll():
                return found
            self.link.wait([self._roster.inbox, self._outcomes] if attempt else [self._roster.inbox])
        raise _Stopped
