"""Holds a node, and the stack that it starts, to `discovery: localhost`."""

import time
from typing import Any

from closecall_msgs.msg import NodeStatus

from closecall.nodes.worker import Worker
from closecall.ros.listeners import LoopbackCheck

CHECK_EVERY = 5.0  # s, for a node that has no stack


class OnLoopback(Worker):
    """Mixed into any node. Once a socket listens beyond loopback, the node says only that it is unavailable."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        domain = self.node.context.get_domain_id()
        self._sockets = LoopbackCheck(domain, only_dds=self.spec.name == "simulator")
        # A stack's processes open their sockets at any time, so its node looks before each run and at each heartbeat.
        may_start_stack = self.spec.name in ("detector", "controller") and self.campaign.external_stacks()
        self._check_every = 0.0 if may_start_stack else CHECK_EVERY
        self._next_check, self._exposure = 0.0, ""

    def report(self, state: int, detail: str = "") -> None:
        if not self._exposure and time.monotonic() >= self._next_check:
            self._exposure, self._next_check = self._sockets.fault(), time.monotonic() + self._check_every
        if self._exposure:
            state, detail = NodeStatus.UNAVAILABLE, self._exposure
        super().report(state, detail)


def on_loopback(worker: type[Worker]) -> type[Worker]:
    return type(worker.__name__, (OnLoopback, worker), {})
