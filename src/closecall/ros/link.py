"""A node's connection to DDS, read by straight-line code rather than by callbacks.

rclpy's executor builds a new wait set for every message, which more than doubles the cost of a hop.
"""

import importlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions

from closecall.ros import graph

STREAM_DEPTH = 5000  # ticks by which a reader may lag; a gap is an error, never a result
LONGEST_WAIT = 0.1  # s, so that signals and deadlines are noticed


def message_class(type_name: str) -> Any:
    """From `package/msg/Name`. Raises ImportError where the package is not installed."""
    package, kind, name = type_name.split("/")
    return getattr(importlib.import_module(f"{package}.{kind}"), name)


def qos_of(topic: str, *, reading: bool) -> QoSProfile:
    if topic in graph.LATCHED:
        depth = 100 if reading and topic == graph.STATUS else 1
        return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    # A writer keeps each message that it may have to send again, and clouds are large.
    return QoSProfile(depth=10 if topic == graph.LIDAR and not reading else STREAM_DEPTH)


def is_latched(endpoint: Any) -> bool:
    """Of another's publisher or subscription, as the graph describes it."""
    return endpoint.qos_profile.durability == DurabilityPolicy.TRANSIENT_LOCAL


def qos_to_hear(writers: Sequence[Any], depth: int, *, latched: bool = False) -> QoSProfile:
    """For another's topic: reliable if all its writers are, since a reliable reader never hears a best-effort one.

    With `latched`, it also hears the messages that the writers keep for late readers.
    """
    offers = [writer.qos_profile for writer in writers]
    lossy = any(it.reliability == ReliabilityPolicy.BEST_EFFORT for it in offers)
    kept = latched and all(map(is_latched, writers))
    return QoSProfile(
        depth=depth,
        reliability=ReliabilityPolicy.BEST_EFFORT if lossy else ReliabilityPolicy.RELIABLE,
        durability=DurabilityPolicy.TRANSIENT_LOCAL if kept else DurabilityPolicy.VOLATILE,
    )


class Inbox:
    def __init__(self, node: Node, kind: Any, topic: str, qos: QoSProfile, *, raw: bool = False) -> None:
        self.topic, self.kind, self._raw, self._node = topic, kind, raw, node
        self.subscription = node.create_subscription(kind, topic, lambda _: None, qos, raw=raw)
        self.handle = self.subscription.handle

    def take(self) -> Any:
        """The oldest unread message, or None."""
        taken = self.handle.take_message(self.kind, self._raw)
        return taken and taken[0]

    def __iter__(self) -> Iterator[Any]:
        """The unread messages."""
        while (message := self.take()) is not None:
            yield message

    def join(self, wait_set: Any) -> None:
        wait_set.add_subscription(self.handle)

    def close(self) -> None:
        self._node.destroy_subscription(self.subscription)

    def with_send_times(self) -> Iterator[tuple[int, Any]]:
        """The unread messages, each after the wall time in ns at which it was sent."""
        while taken := self.handle.take_message(self.kind, self._raw):
            yield taken[1]["source_timestamp"], taken[0]


class Caller:
    """A service's client, with one call in flight."""

    def __init__(self, node: Node, kind: Any, service: str) -> None:
        self.client, self._kind = node.create_client(kind, service), kind
        self._call = -1

    def ask(self, request: Any) -> None:
        self._call = self.client.handle.send_request(request)

    def take(self) -> Any:
        """The answer to the latest call, or None."""
        while (taken := self.client.handle.take_response(self._kind.Response))[0] is not None:
            if taken[0].request_id.sequence_number == self._call:
                return taken[1]
        return None

    def join(self, wait_set: Any) -> None:
        wait_set.add_client(self.client.handle)


class Link:
    def __init__(self, node: Node) -> None:
        self.node = node
        self._make_room(16)

    def inbox(self, topic: str, *, raw: bool = False) -> Inbox:
        """On one of the graph's own topics."""
        return Inbox(self.node, message_class(graph.TYPES[topic]), topic, qos_of(topic, reading=True), raw=raw)

    def outbox(self, topic: str) -> Any:
        return self.node.create_publisher(message_class(graph.TYPES[topic]), topic, qos_of(topic, reading=False))

    def wait(self, inboxes: Sequence[Inbox | Caller], seconds: float = LONGEST_WAIT) -> None:
        """Until one of them has a message, for at most LONGEST_WAIT."""
        if len(inboxes) > self._room:
            self.close()
            self._make_room(2 * len(inboxes))
        self._wait_set.clear_entities()
        for inbox in inboxes:
            inbox.join(self._wait_set)
        self._wait_set.wait(int(max(min(seconds, LONGEST_WAIT), 1e-6) * 1e9))

    def close(self) -> None:
        self._wait_set.destroy_when_not_in_use()

    def _make_room(self, inboxes: int) -> None:
        self._room = inboxes
        self._wait_set = rclpy_implementation.WaitSet(inboxes, 0, 0, 1, 0, 0, self.node.context.handle)


@contextmanager
def ros_node(name: str, ros_arguments: Sequence[str]) -> Iterator[Node]:
    """In a context of its own. Signals are left to the caller."""
    context = rclpy.Context()
    rclpy.init(args=["--ros-args", *ros_arguments], context=context, signal_handler_options=SignalHandlerOptions.NO)
    node = Node(name, context=context, start_parameter_services=False)
    try:
        yield node
    finally:
        node.destroy_node()
        context.try_shutdown()
