"""What every node beside the coordinator does: prepare, take part in each run, and show that it is alive."""

import math
import os
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from closecall_msgs.msg import NodeStatus

from closecall import wire
from closecall.campaign.settings import Campaign
from closecall.errors import RunError, Unavailable, describe, printable
from closecall.ros import graph
from closecall.ros.link import Caller, Inbox, Link
from closecall.scene.base import Scenario

HEARTBEAT = 0.5  # s
NAMES_WITHIN = 2.0  # s
POLL = 0.01  # s, for conditions that no message announces
Found = TypeVar("Found")


class Superseded(BaseException):
    """A later attempt has begun, so this one is abandoned. Not an Exception, which a plug-in might swallow."""


class Worker(ABC):
    scenario_topic = graph.SCENARIO

    def __init__(self, link: Link, spec: graph.NodeSpec, campaign: Campaign, folder: Path) -> None:
        self.link, self.node, self.spec, self.campaign, self.folder = link, link.node, spec, campaign, folder
        self.scene = campaign.build()
        self.timeout = campaign.graph_settings().timeout
        self.inboxes = {topic: self.subscribe(topic) for topic in spec.subscribes}
        self.outboxes = {topic: link.outbox(topic) for topic in spec.publishes}
        self.request: Any = None  # the current run's Scenario message
        self.status = NodeStatus(node=spec.name, pid=os.getpid())
        self._scenarios, self._status_out = link.inbox(self.scenario_topic), link.outbox(graph.STATUS)
        self._next_request: Any = None
        self._next_beat = 0.0
        self._is_set_up = self._matched = False
        self._began = time.monotonic_ns()

    def set_up(self) -> None:  # noqa: B027
        """Once, at the start. It must not wait for anything."""

    def prepare(self) -> None:  # noqa: B027
        """At the start and before each run: get ready, or raise Unavailable."""

    @abstractmethod
    def run(self, scenario: Scenario) -> None:
        """Take part in one run. Call `ready` first, once this node would miss nothing."""

    def close(self) -> None:  # noqa: B027
        """Once, at the end."""

    def subscribe(self, topic: str) -> Inbox:
        return self.link.inbox(topic)

    def serve(self) -> None:
        """Until a signal ends the process."""
        try:
            while True:
                try:
                    self._attempt()
                    self.wait_for(lambda: None, seconds=math.inf, every=1)
                except Superseded:
                    self.request, self._next_request = self._next_request, None
        finally:
            if self._is_set_up:
                self.close()

    def _attempt(self) -> None:
        self.status.attempt = self.request.attempt if self.request else 0
        self.status.state, self.status.detail = NodeStatus.PREPARING, ""
        try:
            if not self._is_set_up:  # here, so that the engine is told of a fault in it
                self.set_up()
                self._is_set_up = True
            self._match()
            self.prepare()
            if self.request is None:
                self.ready()
            else:
                self.run(wire.scenario_of(self.request))
                self.status.state = NodeStatus.FINISHED  # told with the next heartbeat
        except Exception as error:
            details = str(error) if isinstance(error, RunError) else traceback.format_exc()
            self.node.get_logger().error(printable(details))
            at_start = isinstance(error, Unavailable) or self.request is None
            self.report(NodeStatus.UNAVAILABLE if at_start else NodeStatus.FAILED, describe(error))

    def ready(self) -> None:
        self.report(NodeStatus.READY)

    def report(self, state: int, detail: str = "") -> None:
        self.status.state, self.status.detail = state, detail
        self._next_beat = time.monotonic() + HEARTBEAT
        self._status_out.publish(self.status)

    def wait_for(
        self,
        poll: Callable[[], Found],
        inboxes: Sequence[Inbox | Caller] = (),
        *,
        seconds: float,
        every: float = POLL,
        steadfast: bool = False,
    ) -> Found | None:
        """The first true value of `poll`, or None after `seconds` of wall time. Every wait goes through here.

        It polls when an inbox has a message, and at least every `every` seconds. A later attempt does not cut a
        `steadfast` wait short, which is for an exchange that must not be left half done.
        """
        deadline, woken = time.monotonic() + seconds, False
        while True:
            found, now = poll(), time.monotonic()
            if now >= self._next_beat:
                self.report(self.status.state, self.status.detail)
                woken = True
            elif found:
                return found
            if woken and not steadfast:
                self._notice_new_scenario()
            if found or now >= deadline:
                return found or None
            self.link.wait(inboxes if steadfast else [self._scenarios, *inboxes], min(every, deadline - now))
            woken = True

    def receive(self, topic: str, seconds: float = math.inf) -> Any:
        """The next message of this attempt. With no `seconds`, the coordinator and the simulator keep the time."""
        inbox, attempt = self.inboxes[topic], self.status.attempt

        def current() -> Any:
            while (message := inbox.take()) and message.attempt != attempt:
                pass
            return message

        if message := self.wait_for(current, [inbox], seconds=seconds, every=1):
            return message
        source = next(node.name for node in graph.workers(self.campaign) if topic in node.publishes)
        raise RunError(f"node {source} was silent on {topic} for {seconds:g} s")

    def receive_at(self, topic: str, tick: int, seconds: float = math.inf) -> Any:
        message = self.receive(topic, seconds)
        if message.tick != tick:
            raise RunError(f"a message on {topic} was lost: tick {message.tick} came where {tick} was due")
        return message

    def ticks(self, topic: str) -> Iterator[Any]:
        """One message for each tick of this run, warm-up included."""
        message = self.receive(topic)
        if message.tick > 0:
            raise RunError(f"the first messages on {topic} were lost")
        yield message
        while not message.last:
            before, message = message.tick, self.receive(topic)
            if message.tick != before + 1 and max(before, message.tick) >= 0:
                raise RunError(f"a message on {topic} was lost: tick {message.tick} came after {before}")
            yield message

    def _notice_new_scenario(self) -> None:
        # Attempts are numbered by the machine's steady clock. One from before this process began is not ours.
        if (request := self._scenarios.take()) and request.attempt > self._began:
            self._next_request = request
            raise Superseded

    def _match(self) -> None:
        """Streams keep nothing for late readers, so both ends must know each other before a run."""
        if self._matched:
            return
        if not self.wait_for(lambda: not self._unmatched(by_name=False), seconds=3 * self.timeout):
            raise Unavailable(f"{graph.UNMATCHED} {self._unmatched(by_name=True)}")
        # An outsider may have made up the count. Names would tell, but they travel apart, and now and then never come.
        self.wait_for(lambda: not self._unmatched(by_name=True), seconds=NAMES_WITHIN)
        self._matched = True

    def _unmatched(self, *, by_name: bool) -> str:
        nodes = graph.workers(self.campaign)
        for topic, inbox in self.inboxes.items():
            if topic not in graph.LATCHED and not inbox.subscription.get_publisher_count():
                return f"node {next(node.name for node in nodes if topic in node.publishes)} on {topic}"
        for topic, outbox in self.outboxes.items():
            readers = {node.name for node in nodes if topic in node.subscribes}
            if topic not in graph.LATCHED and readers:
                known = self.node.get_subscriptions_info_by_topic(outbox.topic_name)
                missing = readers - {reader.node_name for reader in known}
                if (missing and by_name) or outbox.get_subscription_count() < len(readers):
                    return f"node {min(missing or readers)} on {topic}"
        return ""
