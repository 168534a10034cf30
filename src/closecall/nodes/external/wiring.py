"""The part of the ROS graph that leads to a stack's outputs, and the inputs in it that nobody feeds."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSCompatibility, qos_check_compatible

from closecall.campaign.settings import Campaign
from closecall.ros import graph
from closecall.scene.clock import TICK_RATE

Endpoint = Any  # rclpy's TopicEndpointInfo, of a publisher or a subscription
UNKNOWN_NAME = "_NODE_NAME_UNKNOWN_"  # a node's name is announced apart from its endpoints, and may come later
_NEVER_DUE = ("/parameter_events", "/rosout", graph.TF_STATIC, graph.CLOCK)
_IMAGES = ("/Image", "/CompressedImage", "/CameraInfo")


@dataclass(frozen=True)
class Fault:
    sentence: str
    may_mend_itself: bool = False  # as when the publisher is a node that has yet to start
    is_of_an_input: bool = True


class Wiring:
    """One look at the graph. Nodes that do not lead to an output, such as RViz, are no part of the stack."""

    def __init__(self, node: Node, campaign: Campaign) -> None:
        self._node, self._campaign = node, campaign
        stacks, topics = campaign.external_stacks(), [topic for topic, _ in node.get_topic_names_and_types()]
        self._writers = {topic: node.get_publishers_info_by_topic(topic) for topic in topics}
        self._readers = {topic: node.get_subscriptions_info_by_topic(topic) for topic in topics}
        sources = [node.resolve_topic_name(graph.STATUS), graph.CLOCK]  # CARLA's bridge publishes the clock
        self._ours = {_participant(it) for topic in sources for it in self._writers.get(topic, ())}
        self._unused = {node.resolve_topic_name(it, only_expand=True) for st in stacks for it in st.unused_inputs}
        outputs = (node.resolve_topic_name(stack.topic) for stack in stacks)
        self.outputs: dict[str, list[Endpoint]] = {topic: self._writers.get(topic, []) for topic in outputs}
        self.inputs: dict[str, list[Endpoint]] = defaultdict(list)  # the stack's subscriptions, by topic
        self.nodes: list[Endpoint] = []  # a publisher of each, from the outputs upstream
        self._follow_upstream(whole_processes=False)
        if not self.reads_the_world():  # another node of its process may hand it the data in memory
            self._follow_upstream(whole_processes=True)

    def inner_topics(self) -> dict[str, list[Endpoint]]:
        """Those on which the stack's nodes feed each other, with their publishers."""
        return {topic: self._writers[topic] for topic in self.inputs if self._is_inner(topic)}

    def has_optional_inner_topics(self) -> bool:
        return any(self._writers[topic] for topic in self._unused & self.inputs.keys())

    def read_from_us(self) -> set[str]:
        """Our topics to which the stack subscribes, by their names before any remapping."""
        return {topic for topic in self._offered() if self._node.resolve_topic_name(topic) in self.inputs}

    def read_by_anyone(self) -> set[str]:
        """As `read_from_us`, for any node of the user's: the stack may ask that node through a service."""
        readers = {topic: self._readers.get(self._node.resolve_topic_name(topic), ()) for topic in self._offered()}
        return {topic for topic in readers if any(_participant(it) not in self._ours for it in readers[topic])}

    def reads_the_world(self) -> bool:
        return bool(self.read_from_us() - {graph.CLOCK, graph.TF})

    def due_inputs(self) -> set[str]:
        return set(filter(self._is_due, self.inputs))

    def input_rate(self) -> float:
        """Of the slowest input. A slower sensor that the stack ignores would let the world run ahead of it."""
        sensors = self._campaign.sensors
        rates = dict.fromkeys(self._campaign.simulator.sensor_topics, sensors.slowest_rate())
        rates |= {topic: getattr(sensors, name).rate for name, topic in graph.SENSOR_TOPICS.items()}
        rates |= dict.fromkeys((graph.TRUTH, graph.DETECTIONS), TICK_RATE)
        return min((rates[it] for it in self.read_from_us() if it in rates), default=sensors.slowest_rate())

    def uses_sim_time(self, publisher: Endpoint) -> bool:
        """Its node then subscribes to the clock, which shows on any middleware and needs no answer from the node."""
        return any(_same_node(publisher, reader) for reader in self.inputs.get(graph.CLOCK, ()))

    def needs_a_clock(self, publisher: Endpoint) -> bool:
        """A node that reads nothing, such as one that sends a map, has no delay or hold to time."""
        readers = (it for topic, readers in self.inputs.items() if _carries_data(topic) for it in readers)
        return any(_same_node(publisher, reader) for reader in readers)

    def subscription_ids(self) -> set[bytes]:
        """They differ once a node has joined the stack or has been started again."""
        return {bytes(reader.endpoint_gid) for readers in self.inputs.values() for reader in readers}

    def faults(self) -> list[Fault]:
        """For each subscription that will get no message, upstream first: why, and what to change."""
        pairs = [(topic, it) for topic, readers in self.inputs.items() if self._is_due(topic) for it in readers]
        return list(dict.fromkeys(filter(None, (self._fault(*pair) for pair in reversed(pairs)))))

    def nodes_on_wall_time(self) -> list[Fault]:
        """Such a node's holds and timeouts would last as long as the machine's speed makes them."""
        return [
            Fault(
                f"use_sim_time on {name_of(it)} is false: start it with --ros-args -p use_sim_time:=true",
                is_of_an_input=False,
            )
            for it in self.nodes
            if it.node_name != UNKNOWN_NAME and self.needs_a_clock(it) and not self.uses_sim_time(it)
        ]

    def doubled_outputs(self) -> list[Fault]:
        return [
            Fault(
                f"{topic} has {len(writers)} publishers, whose answers would mix: start the stack once",
                is_of_an_input=False,
            )
            for topic, writers in self.outputs.items()
            if len(writers) > 1
        ]

    def _follow_upstream(self, *, whole_processes: bool) -> None:
        self.inputs.clear()
        self.nodes.clear()
        by_participant = defaultdict(list)
        for topic, readers in self._readers.items():
            for reader in readers:
                by_participant[_participant(reader)].append((topic, reader))
        pending = [writer for writers in self.outputs.values() for writer in writers]
        for writer in pending:
            if any(_identity(writer) == _identity(known) for known in self.nodes):
                continue
            self.nodes.append(writer)
            for topic, reader in by_participant[_participant(writer)]:
                # A tf listener makes a node of its own.
                if whole_processes or _same_node(writer, reader) or topic == graph.TF:
                    self.inputs[topic].append(reader)
                    pending += self._writers[topic] if self._comes_from_the_stack(topic) else []

    def _is_due(self, topic: str) -> bool:
        return _carries_data(topic) and topic not in self._unused

    def _is_inner(self, topic: str) -> bool:
        return self._is_due(topic) and self._comes_from_the_stack(topic)

    def _comes_from_the_stack(self, topic: str) -> bool:
        """Also one under `unused_inputs`: it may stay silent, but its publisher must still be fed."""
        writers = self._writers[topic]
        return _carries_data(topic) and bool(writers) and not any(_participant(it) in self._ours for it in writers)

    def _fault(self, topic: str, reader: Endpoint) -> Fault | None:
        writers, who = self._writers[topic], f"{name_of(reader)} reads {topic}"
        if not writers:
            if advice := self._advice(topic, reader.topic_type):
                return Fault(f"{who}, which nobody publishes: {advice}")
            return Fault(f"{who}, which nobody publishes", may_mend_itself=True)
        if all(writer.topic_type != reader.topic_type for writer in writers):
            return Fault(f"{who} as {reader.topic_type}, but it is {writers[0].topic_type}")
        if all(qos_check_compatible(it.qos_profile, reader.qos_profile)[0] == QoSCompatibility.ERROR for it in writers):
            advice = "make the subscription best-effort and volatile, with no deadline"
            return Fault(f"{who} with a QoS that its publisher does not offer: {advice}")
        return None

    def _advice(self, topic: str, type_name: str) -> str:
        if type_name.endswith(_IMAGES) and self._campaign.simulator.name == "builtin":
            return "the built-in simulator renders no images, so use simulator: carla or prosivic"
        if topic == graph.TF:
            return "closecall does once tf2_msgs is installed: source its workspace, or use `closecall messages`"
        offered = set(map(self._node.resolve_topic_name, self._offered()))
        alike = [
            other
            for other, writers in self._writers.items()
            if any(writer.topic_type == type_name for writer in writers)
            and (other in offered or not self._readers[other])
        ]
        return f"remap it to {' or '.join(alike)}" if alike else ""

    def _offered(self) -> tuple[str, ...]:
        return (*graph.FOR_OUTSIDERS, *self._campaign.simulator.sensor_topics, graph.TRUTH, graph.DETECTIONS)


def name_of(endpoint: Endpoint) -> str:
    return "a node" if endpoint.node_name == UNKNOWN_NAME else f"node {endpoint.node_name}"


def _carries_data(topic: str) -> bool:
    """Hidden topics, such as an action's feedback, carry messages only on request."""
    return topic not in _NEVER_DUE and "/_" not in topic


def _participant(endpoint: Endpoint) -> bytes:
    """The part of a DDS id that all endpoints of one process share."""
    return bytes(endpoint.endpoint_gid[:12])


def _identity(endpoint: Endpoint) -> tuple[bytes, str, str]:
    return _participant(endpoint), endpoint.node_namespace, endpoint.node_name


def _same_node(one: Endpoint, other: Endpoint) -> bool:
    """Where a name is not yet known, it is enough that they share a process."""
    if UNKNOWN_NAME in (one.node_name, other.node_name):
        return _participant(one) == _participant(other)
    return _identity(one) == _identity(other)
