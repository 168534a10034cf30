"""Records each run that is to be kept as a rosbag, in simulated time.

Messages are taken ten times a second, and stay undecoded until the run's result comes, so the loop hardly feels it.
"""

import bisect
import math
import struct
from contextlib import suppress
from typing import Any

from closecall_msgs.msg import GroundTruth, NodeStatus
from rclpy.serialization import deserialize_message, serialize_message

from closecall import wire
from closecall.bags.writer import Stream, write_bag
from closecall.nodes import standard
from closecall.nodes.worker import Worker
from closecall.ros import graph
from closecall.ros.link import STREAM_DEPTH, Inbox, message_class, qos_to_hear
from closecall.ros.logs import Tail
from closecall.scene.base import Scenario

ROSOUT = "/rosout"
Heard = dict[str, list[tuple[int, bytes]]]  # by topic: the wall time of sending, and the message


class Recorder(Worker):
    def subscribe(self, topic: str) -> Inbox:
        return self.link.inbox(topic, raw=topic != graph.RESULT)

    def set_up(self) -> None:
        self._streams = [topic for topic in self.inboxes if topic != graph.RESULT]
        self._taps = {topic: self.inboxes[topic] for topic in self._streams}
        self._flowing: set[str] = set()  # the simulator's further topics that have been heard in some run
        asked = set(map(self.node.resolve_topic_name, self.campaign.record.topics))
        for topic in graph.FOR_OUTSIDERS:
            if topic not in self._taps and self.node.resolve_topic_name(topic) in asked:
                self._taps[topic] = self.link.inbox(topic, raw=True)
        self._extra = [ROSOUT, *self.campaign.record.topics, *(it.topic for it in self.campaign.external_stacks())]

    def prepare(self) -> None:
        self._tap_new_topics()

    def run(self, scenario: Scenario) -> None:
        self._drain_into({})  # the end of the last run
        logs, heard = Tail(self.folder), Heard()
        self.ready()
        results = self.inboxes[graph.RESULT]

        def this_result() -> Any:
            self._tap_new_topics()
            self._drain_into(heard)
            return next((it for it in results if it.attempt == self.request.attempt), None)

        result = self.wait_for(this_result, [results], seconds=math.inf, every=1)
        assert result is not None
        self._drain_into(heard)
        if result.verdict != "error":
            self.wait_for(lambda: self._is_whole(heard, result), seconds=self.timeout, every=0.001)
        bag = graph.staging(self.folder) / str(result.attempt)
        write_bag(bag, f"run_{scenario.run:06d}", self._dated(heard, result))
        if result.verdict != "pass":
            for name, printed in logs.read().items():
                (bag / name).write_bytes(printed)
        self.report(NodeStatus.FINISHED)

    def _tap_new_topics(self) -> None:
        """The user's topics once they exist, and those of ours that a stack reads: these cost only if subscribed."""
        wanted = [topic for topic in self._extra if topic not in self._taps]
        if self.campaign.external_stacks():
            offered = [*graph.FOR_OUTSIDERS, *self.campaign.simulator.sensor_topics]
            wanted += [it for it in offered if it not in self._taps and self._has_readers(it)]
        for topic in wanted:
            name = self.node.resolve_topic_name(topic)
            known = any(name == tap.subscription.topic_name for tap in self._taps.values())
            if not known and (writers := self.node.get_publishers_info_by_topic(name)):
                qos = qos_to_hear(writers, STREAM_DEPTH)
                self._taps[topic] = Inbox(self.node, message_class(writers[0].topic_type), topic, qos, raw=True)

    def _has_readers(self, topic: str) -> bool:
        return self.node.count_subscribers(self.node.resolve_topic_name(topic)) > 0

    def _drain_into(self, heard: Heard) -> None:
        """A DDS queue never gives its memory back, so none is left to fill with a long run's clouds."""
        for topic, tap in self._taps.items():
            heard.setdefault(topic, []).extend(tap.with_send_times())

    def _is_whole(self, heard: Heard, result: Any) -> bool:
        self._drain_into(heard)
        each_tick = [topic for topic in self._streams if topic not in graph.SENSOR_TOPICS.values()]
        if not all(heard[it] and _stamp(heard[it][-1][1]) >= wire.nanoseconds(result.end) for it in each_tick):
            return False
        # The simulator sends the rest after the ground truth, and the outcome may overtake a large cloud.
        latest_ticks = [when for when, _ in reversed(heard[graph.TRUTH])]
        periods = {topic: getattr(self.campaign.sensors, name).period for name, topic in graph.SENSOR_TOPICS.items()}
        self._flowing.update(topic for topic in graph.FOR_OUTSIDERS if heard.get(topic))
        later = self._flowing - {graph.CLOCK}  # CARLA's comes before
        return all(heard[it] and heard[it][-1][0] >= latest_ticks[: periods.get(it, 1)][-1] for it in later)

    def _dated(self, heard: Heard, result: Any) -> list[Stream]:
        """Each message takes the stamp of the tick during which it was sent. The warm-up is left out."""
        truths = heard[graph.TRUTH]
        start = next((n for n, (_, raw) in enumerate(truths) if deserialize_message(raw, GroundTruth).tick == 0), 0)
        clocks = {_stamp(raw): when for when, raw in reversed(heard.get(graph.CLOCK, []))}  # a tick begins with it
        sent = [min(when, clocks.get(_stamp(raw), when)) for when, raw in truths[start:]]
        stamps = [_stamp(raw) for _, raw in truths[start:]] or [wire.nanoseconds(self.request.not_before)]
        streams = [
            self._stream(graph.SCENARIO, [(stamps[0], serialize_message(self.request))]),
            self._stream(graph.OUTCOME, [(stamps[-1], serialize_message(result))]),
        ]
        for topic, messages in heard.items():
            ticks = [(bisect.bisect_right(sent, when) - 1, raw) for when, raw in messages]
            dated = [(stamps[max(tick, 0)], raw) for tick, raw in ticks if tick >= 0 or topic == ROSOUT]
            streams.append(Stream(self._taps[topic].subscription.topic_name, self._taps[topic].kind, dated))
        # What the simulator would have published had anyone listened, so that a failure's bag plays in RViz.
        clock = [(now, struct.pack("<4siI", b"\0\1\0\0", *divmod(now, 1_000_000_000))) for now in stamps]
        streams += [] if graph.CLOCK in heard else [self._stream(graph.CLOCK, clock)]
        if result.verdict != "pass" or self.campaign.record.for_rviz:
            decoded = [deserialize_message(raw, GroundTruth) for _, raw in truths[start:]]
            for topic in standard.VIEWS.keys() - heard.keys():
                with suppress(ImportError):
                    streams.append(self._stream(topic, [self._view(topic, truth) for truth in decoded]))
        return streams

    def _view(self, topic: str, truth: Any) -> tuple[int, bytes]:
        view = standard.VIEWS[topic](wire.actors_of(truth.actors), truth.header.stamp, self.campaign.sensors)
        return wire.nanoseconds(truth.header.stamp), serialize_message(view)

    def _stream(self, topic: str, messages: list[tuple[int, bytes]]) -> Stream:
        return Stream(self.node.resolve_topic_name(topic), message_class(graph.TYPES[topic]), messages)


def _stamp(raw: bytes) -> int:
    """Of the clock or of one of our messages, which begin with a stamp, after the four bytes that CDR begins with."""
    seconds, nanoseconds = struct.unpack_from("<iI", raw, 4)
    return seconds * 1_000_000_000 + nanoseconds
