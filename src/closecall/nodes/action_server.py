"""The coordinator's action server. It answers in its own thread, and hands each goal to the thread that runs it."""

import json
import queue
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from closecall_msgs.action import RunCampaign
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.task import Future

from closecall.campaign.cells import worst_first
from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.campaign.totals import Totals
from closecall.errors import printable
from closecall.report.text import headline
from closecall.ros import encode, graph

FEEDBACK_EVERY = 0.2  # s
FRONT_LIMIT = 200


class Goal:
    def __init__(self, handle: Any, deliver: Callable[[RunCampaign.Result], None]) -> None:
        self.request, self._handle, self._deliver = handle.request, handle, deliver
        self.planned_runs: int | None = None
        self._feedback_due = 0.0

    def is_cancelled(self) -> bool:
        return self._handle.is_cancel_requested

    def watch(self, totals: Totals) -> None:
        if time.monotonic() >= self._feedback_due or totals.counts["runs"] == self.planned_runs:
            counts = {name: totals.counts[name] for name in ("runs", "failures", "errors")}
            feedback = RunCampaign.Feedback(planned_runs=self.planned_runs or 0, front=_front(totals.front()), **counts)
            self._handle.publish_feedback(feedback)
            self._feedback_due = time.monotonic() + FEEDBACK_EVERY

    def finish(self, results: Results) -> None:
        summary = results.summary
        result = RunCampaign.Result(
            exit_status=results.exit_status(),
            message=printable(" ".join(filter(None, [headline(results), summary["stopped"]]))),
            folder=printable(str(results.folder)),
            summary=json.dumps(summary),
            front=_front(results.front),
            **{name: summary[name] for name in ("runs", "failures", "errors")},
        )
        self._end(result)

    def refuse(self, exit_status: int, message: str) -> None:
        self._end(RunCampaign.Result(exit_status=exit_status, message=printable(message)))

    def _end(self, result: RunCampaign.Result) -> None:
        if self.is_cancelled():
            self._handle.canceled()
        elif result.exit_status:
            self._handle.abort()
        else:
            self._handle.succeed()
        self._deliver(result)


class Goals:
    """One goal at a time: another is rejected while it runs."""

    def __init__(self, node: Node, executor: SingleThreadedExecutor, only_name: str | None) -> None:
        self._node, self._executor, self._only_name = node, executor, only_name
        self._busy = False
        self._accepted: queue.Queue[Goal] = queue.Queue()
        self.server = ActionServer(
            node,
            RunCampaign,
            graph.ACTION,
            self._execute,
            goal_callback=self._admit,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )
        self._client = ActionClient(node, RunCampaign, graph.ACTION) if only_name else None

    def next(self, stop: Callable[[], bool]) -> Goal | None:
        """The next goal; None once `stop()` is true."""
        if self._client:
            while not self._client.server_is_ready() and not stop():
                time.sleep(0.005)
            self._client.send_goal_async(RunCampaign.Goal(name=self._only_name))
        while True:
            try:
                return self._accepted.get(timeout=0.1)
            except queue.Empty:
                if stop():
                    return None

    def _admit(self, request: RunCampaign.Goal) -> GoalResponse:
        if self._busy or self._only_name not in (None, request.name):
            self._node.get_logger().warning("Rejected a goal: a campaign is running")
            return GoalResponse.REJECT
        self._busy = True
        return GoalResponse.ACCEPT

    async def _execute(self, handle: Any) -> RunCampaign.Result:
        result = Future(executor=self._executor)

        def deliver(value: RunCampaign.Result) -> None:
            self._busy = False
            result.set_result(value)
            self._executor.wake()

        self._accepted.put(Goal(handle, deliver))
        return await result


@contextmanager
def serving(node: Node, *, own_goal_only: bool) -> Iterator[Goals]:
    """A single campaign, too, runs as a goal, which the server sends itself: so others can watch it and cancel it."""
    executor = SingleThreadedExecutor(context=node.context)
    executor.add_node(node)
    goals, ending = Goals(node, executor, uuid.uuid4().hex if own_goal_only else None), threading.Event()
    alarm = node.create_guard_condition(lambda: None)  # spin_once returns only after a callback

    def spin() -> None:
        while not ending.is_set():
            executor.spin_once()
        for _ in range(5):  # the last result and status are still to be sent
            executor.spin_once(timeout_sec=0.002)

    thread = threading.Thread(target=spin, name="action server")
    thread.start()
    try:
        yield goals
    finally:
        ending.set()
        alarm.trigger()
        thread.join()
        executor.shutdown()


def _front(runs: Runs) -> list[Any]:
    return encode.outcomes(worst_first(runs)[:FRONT_LIMIT])
