"""What Pro-SiVIC's DDS domain offers, and readers for it."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from cyclonedds.builtin import BuiltinDataReader, BuiltinTopicDcpsPublication
from cyclonedds.core import DDSException, InstanceState, ReadCondition, SampleState, ViewState, WaitSet
from cyclonedds.dynamic import get_types_for_typeid
from cyclonedds.qos import Policy, Qos
from cyclonedds.sub import DataReader, Subscriber
from cyclonedds.topic import Topic
from cyclonedds.util import duration

from closecall.errors import Unavailable
from closecall.settings import suggest
from closecall.simulators.prosivic.commands import SLICE, Wait, plain_wait
from closecall.simulators.prosivic.fields import field_paths
from closecall.simulators.prosivic.idl import type_in
from closecall.simulators.prosivic.network import join
from closecall.simulators.prosivic.settings import STEP, Source
from closecall.simulators.prosivic.stream import Stream

DEPTH = 32  # samples; more than one tick brings
MATCHING, TYPE_LOOKUP = 0.2, 2.0  # s


class Bus:
    """The DDS domain in which Pro-SiVIC publishes."""

    def __init__(
        self, domain: int = 15, host: str = "127.0.0.1", idl: Path | None = None, wait: Wait = plain_wait, tag: str = ""
    ) -> None:
        self._participant = join(domain, host, tag)
        self.where, self._idl, self._wait = f"DDS domain {domain}", idl, wait
        announcements = BuiltinDataReader(self._participant, BuiltinTopicDcpsPublication)
        self._announcements = _Reader(announcements, self._participant)
        self._offers: dict[str, Any] = {}

    def offers(self) -> dict[str, Any]:
        """The writers heard of so far, by topic."""
        self._offers |= {it.topic_name: it for it in self._announcements.take() if it.topic_name}
        return self._offers

    def offer(self, topic: str, seconds: float) -> Any:
        if found := self._wait(lambda: self.offers().get(topic), seconds=seconds):
            return found
        hint = suggest(topic, list(self._offers)) if self._offers else "is its DDS transport set to RTPS?"
        raise Unavailable(f"Pro-SiVIC published no {topic} in {self.where} for {seconds:g} s; {hint}")

    def type_of(self, offer: Any) -> Any:
        if self._idl:
            return type_in(self._idl, offer.type_name)
        if offer.type_id:
            with suppress(DDSException):
                return get_types_for_typeid(self._participant, offer.type_id, duration(seconds=TYPE_LOOKUP))[0]
        raise Unavailable(f"Pro-SiVIC does not describe {offer.type_name}: give its IDL file as simulator.idl")

    def checked_type(self, key: str, source: Source, offer: Any) -> Any:
        """The offer's type, which has every field that `simulator.topics.<key>` names."""
        kind = self.type_of(offer)
        known = field_paths(kind)
        for name, path in source.paths().items():
            if re.sub(r"\[\d+\]", "[0]", path) not in known:
                cause = f"{offer.type_name} has no field {path}; {suggest(path, known)}"
                raise Unavailable(f"simulator.topics.{key}.{name}: Pro-SiVIC's {cause}")
        return kind

    def stream(self, key: str, source: Source, seconds: float, timestamps_per_second: float = 1e6) -> Stream:
        """`seconds` is the patience for the topic to appear, and then for each sample."""
        offer = self.offer(source.topic, seconds)
        topic = Topic(self._participant, source.topic, self.checked_type(key, source, offer))
        # As the writer has them, for a reader that asks for more, or in another partition, hears nothing.
        subscriber = Subscriber(self._participant, Qos(*(it for it in offer.qos if isinstance(it, Policy.Partition))))
        same = [it for it in offer.qos if it.__scope__ in ("Reliability", "Ownership")]
        reader = DataReader(subscriber, topic, Qos(*same, Policy.History.KeepLast(DEPTH)))
        self._wait(lambda: time.sleep(SLICE), seconds=MATCHING)  # nothing tells a reader that the writer has found it
        return Stream(
            _Reader(reader, self._participant).take, source, self._wait, seconds, timestamps_per_second * STEP
        )


class _Reader:
    def __init__(self, reader: Any, participant: Any) -> None:
        self._reader, self._wait_set = reader, WaitSet(participant)
        self._condition = ReadCondition(reader, SampleState.Any | ViewState.Any | InstanceState.Any)
        self._wait_set.attach(self._condition)

    def take(self, seconds: float = SLICE) -> list[Any]:
        self._wait_set.wait(duration(seconds=seconds))
        return [it for it in self._reader.take(DEPTH) if it.sample_info.valid_data]
