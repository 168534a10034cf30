"""The ROS engine's view of its nodes: who is ready, who failed, who died, and who fell silent."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeGuard

import psutil
from closecall_msgs.msg import NodeStatus

from closecall.errors import RunError, Unavailable
from closecall.ros import graph
from closecall.ros.janitor import GRACE, NODES, is_alive
from closecall.ros.link import Link

STARTING_PATIENCE = 3  # times the timeout, for a node that is importing or loading
CHECK_EVERY = 0.1  # s


@dataclass
class _Member:
    spec: graph.NodeSpec
    heard: float
    status: Any = None  # None until the node, or the one that replaces it, has spoken
    process: psutil.Process | None = None

    @property
    def is_starting(self) -> bool:
        return self.status is None or (self.status.attempt == 0 and self.status.state == NodeStatus.PREPARING)


def _is_a_node(process: psutil.Process | None) -> TypeGuard[psutil.Process]:
    """Its id came by a topic, perhaps from another machine, so ask this before ending it."""
    with suppress(psutil.NoSuchProcess):
        return process is not None and NODES in process.cmdline()
    return False


class Roster:
    def __init__(self, link: Link, nodes: list[graph.NodeSpec], timeout: float) -> None:
        self.inbox, self._timeout = link.inbox(graph.STATUS), timeout
        self._members = {node.name: _Member(node, time.monotonic()) for node in nodes}
        self._checked = time.monotonic()

    def status_of(self, name: str) -> Any:
        return self._members[name].status

    def all_present(self) -> bool:
        return not any(member.is_starting for member in self._members.values())

    def dismiss_all(self) -> None:
        """End every node, for whoever started it to start it again."""
        processes = [member.process for member in self._members.values() if _is_a_node(member.process)]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        deadline = time.monotonic() + GRACE
        while any(map(is_alive, processes)) and time.monotonic() < deadline:
            time.sleep(CHECK_EVERY)
        self._members = {name: _Member(it.spec, time.monotonic()) for name, it in self._members.items()}

    def check(self, attempt: int | None) -> None:
        """Take in the news. Raises RunError if a node has ended or hangs, or has failed in `attempt`."""
        now = time.monotonic()
        for status in self.inbox:
            if status.node in self._members:
                self._hear(self._members[status.node], status, now, attempt)
        if now - self._checked >= CHECK_EVERY:
            absence, self._checked = now - self._checked, now
            for member in self._members.values():
                if absence > self._timeout / 2:  # we were not listening, so the silence is not theirs
                    member.heard = now
                self._check_life(member, now)

    def _hear(self, member: _Member, status: Any, now: float, attempt: int | None) -> None:
        replaced = member.status is not None and member.status.pid != status.pid
        if replaced or member.status is None:
            try:
                member.process = psutil.Process(status.pid)
            except psutil.NoSuchProcess:
                return  # the last words of a node that is gone
        member.status, member.heard = status, now
        if replaced and attempt:
            raise RunError(f"node {member.spec.name} died during the run")
        if status.attempt == attempt and status.state in (NodeStatus.FAILED, NodeStatus.UNAVAILABLE):
            error = Unavailable if status.state == NodeStatus.UNAVAILABLE else RunError
            raise error(f"node {status.node}: {status.detail}")

    def _check_life(self, member: _Member, now: float) -> None:
        name, process, was_starting = member.spec.name, member.process, member.is_starting
        patience = self._timeout * (STARTING_PATIENCE if was_starting else 1)
        silent = now - member.heard > patience
        if not silent and (process is None or is_alive(process)):
            return
        member.status, member.process, member.heard = None, None, now
        if not silent:
            raise RunError(f"node {name} died")
        if _is_a_node(process):
            with suppress(psutil.NoSuchProcess):
                process.kill()  # whoever started it starts it again
        topic = (*member.spec.publishes, graph.STATUS)[0]
        cause = f"node {name} was silent on {topic} for {patience:g} s"
        raise Unavailable(f"{cause} and never got ready; see its log") if was_starting else RunError(cause)
