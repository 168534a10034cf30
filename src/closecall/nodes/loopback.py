"""Holds a node, and the stack that it starts, to `discovery: localhost`."""

import time
from typing import Any

from closecall_msgs.msg import NodeStatus

from closecall.nodes.worker import Worker
from closecall.ros.listeners import LoopbackCheck

CHECK_EVERY = 5.0  # s; a check takes some milliseconds


class OnLoopback(Worker):
    """Mixed into any node. Once a socket listens beyond loopback, the node says only that it is unavailable."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        domain = self.node.context.get_domain_id()
        self._sockets = LoopbackCheck(domain, only_dds=self.spec.name == "simulator")
        self._may_start_stack = self.spec.name in ("detector", "controller") and bool(self.campaign.external_stacks())
        self._next_check, self._first_attempt, self._exposure = 0.0, 0, ""

    def report(self, state: int, detail: str = "") -> None:
        # A stack's processes open their sockets until its first run, so its node then looks at every heartbeat.
        self._first_attempt = self._first_attempt or self.status.attempt
        is_stack_starting = self._may_start_stack and self.status.attempt == self._first_attempt
        if not self._exposure and (is_stack_starting or time.monotonic() >= self._next_check):
            self._exposure, self._next_check = self._sockets.fault(), time.monotonic() + CHECK_EVERY
        if self._exposure:
            state, detail = NodeStatus.UNAVAILABLE, self._exposure
        super().report(state, detail)


def on_loopback(worker: type[Worker]) -> type[Worker]:
    return type(worker.__name__, (OnLoopback, worker), {})
