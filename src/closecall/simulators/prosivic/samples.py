"""Pro-SiVIC's DDS topics, read in lockstep: the sample that is due, or an error."""

import dataclasses
import re
import time
from pathlib import Path
from typing import Any

from closecall.errors import RunError, Unavailable
from closecall.settings import suggest
from closecall.simulators.prosivic.commands import SLICE, Wait, plain_wait
from closecall.simulators.prosivic.network import join
from closecall.simulators.prosivic.settings import STEP, Source

STAND_IN_TYPES = "standin::"  # how the stand-in's type names begin
DEPTH = 32  # more than one tick brings
SLICE_NS = int(SLICE * 1e9)
MATCHING = 0.2  # s
LOOKUP_NS = 2_000_000_000


def field(sample: Any, path: str) -> Any:
    """`path` is such as position.x, or values[15]."""
    for part in re.findall(r"\w+", path):
        sample = sample[int(part)] if part.isdigit() else getattr(sample, part)
    return sample


def field_paths(kind: Any, prefix: str = "") -> list[str]:
    """Every field of a sample type, with [0] for any element of an array or a sequence."""
    while type(kind).__name__ == "typedef" or hasattr(kind, "__metadata__"):
        inner = kind.__metadata__[-1] if hasattr(kind, "__metadata__") else kind.subtype
        if isinstance(inner, str):  # a plain number's name
            break
        kind = inner
    if dataclasses.is_dataclass(kind):
        members = dataclasses.fields(kind)
        return [path for it in members for path in field_paths(it.type, f"{prefix}.{it.name}".lstrip("."))]
    return [prefix, *field_paths(kind.subtype, f"{prefix}[0]")] if hasattr(kind, "subtype") else [prefix]


class Bus:
    """The DDS domain in which Pro-SiVIC publishes."""

    def __init__(
        self, domain: int = 15, host: str = "127.0.0.1", idl: Path | None = None, wait: Wait = plain_wait, tag: str = ""
    ) -> None:
        self._participant = join(domain, host, tag)
        from cyclonedds.builtin import BuiltinDataReader, BuiltinTopicDcpsPublication

        self.where, self._idl, self._wait = f"DDS domain {domain}", idl, wait
        self._announcements = _Reader(
            BuiltinDataReader(self._participant, BuiltinTopicDcpsPublication), self._participant
        )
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
        from cyclonedds.core import DDSException
        from cyclonedds.dynamic import get_types_for_typeid

        from closecall.simulators.prosivic.idl import type_in

        if self._idl:
            return type_in(self._idl, offer.type_name)
        try:
            if offer.type_id:
                return get_types_for_typeid(self._participant, offer.type_id, LOOKUP_NS)[0]
        except DDSException:
            pass
        raise Unavailable(f"Pro-SiVIC does not describe {offer.type_name}: give its IDL file as simulator.idl")

    def checked_type(self, key: str, source: Source, offer: Any) -> Any:
        kind = self.type_of(offer)
        known = field_paths(kind)
        for name, path in source.paths().items():
            if re.sub(r"\[\d+\]", "[0]", path) not in known:
                cause = f"{offer.type_name} has no field {path}; {suggest(path, known)}"
                raise Unavailable(f"simulator.topics.{key}.{name}: Pro-SiVIC's {cause}")
        return kind

    def stream(self, key: str, source: Source, seconds: float, timestamps_per_second: float = 1e6) -> "Stream":
        """`seconds` is the patience for the topic to appear, and then for each sample."""
        from cyclonedds.qos import Policy, Qos
        from cyclonedds.sub import DataReader, Subscriber
        from cyclonedds.topic import Topic

        offer = self.offer(source.topic, seconds)
        topic = Topic(self._participant, source.topic, self.checked_type(key, source, offer))
        # As the writer has them, for a reader that asks for more, or in another partition, hears nothing.
        subscriber = Subscriber(self._participant, Qos(*(it for it in offer.qos if isinstance(it, Policy.Partition))))
        same = [it for it in offer.qos if it.__scope__ in ("Reliability", "Ownership")]
        reader = DataReader(subscriber, topic, Qos(*same, Policy.History.KeepLast(DEPTH)))
        self._wait(lambda: time.sleep(SLICE), seconds=MATCHING)  # nothing tells a reader that the writer has found it
        return Stream(_Reader(reader, self._participant), source, self._wait, seconds, timestamps_per_second * STEP)


class _Reader:
    def __init__(self, reader: Any, participant: Any) -> None:
        from cyclonedds.core import InstanceState, ReadCondition, SampleState, ViewState, WaitSet

        self.reader, self._wait_set = reader, WaitSet(participant)
        self._condition = ReadCondition(reader, SampleState.Any | ViewState.Any | InstanceState.Any)
        self._wait_set.attach(self._condition)

    def take(self, patience: int = SLICE_NS) -> list[Any]:
        self._wait_set.wait(patience)
        return [it for it in self.reader.take(DEPTH) if it.sample_info.valid_data]


class Stream:
    """Time counts in Pro-SiVIC's steps since the scene was loaded."""

    def __init__(self, reader: _Reader, source: Source, wait: Wait, timeout: float, per_step: float) -> None:
        self._reader, self.source, self._wait, self._timeout, self._per_step = reader, source, wait, timeout, per_step
        self._period = round(source.period / STEP)
        self._heard: dict[int, Any] = {}

    def begin(self) -> None:
        """After a scene is loaded."""
        while self._reader.take(0):
            pass
        self._heard = {}

    def due(self, step: int) -> int:
        """When the latest sample up to `step` was taken."""
        return step - step % self._period

    def at(self, step: int, seconds: float | None = None) -> Any:
        """That sample and no other, so one that is lost or repeated cannot change a result."""
        due, topic = self.due(step), self.source.topic

        def has_come() -> bool:
            for sample in self._reader.take(0 if due in self._heard else SLICE_NS):
                taken = round(field(sample, self.source.timestamp) / self._per_step)
                first = self._heard.setdefault(taken, sample)
                if taken and first is not sample and first.serialize() != sample.serialize():  # 0: nothing yet
                    raise RunError(f"Pro-SiVIC sent two different samples on {topic} for {taken * STEP:g} s")
                if taken > step:
                    raise RunError(
                        f"Pro-SiVIC sent a sample on {topic} for {taken * STEP:g} s at {step * STEP:g} s: "
                        "it must be paused, and its timestamps must count from the load"
                    )
            return due in self._heard

        if not self._wait(has_come, seconds=seconds or self._timeout):
            latest = f"the latest was for {max(self._heard) * STEP:g} s" if self._heard else "none came before it"
            raise RunError(f"Pro-SiVIC's sample on {topic} for {due * STEP:g} s was lost; {latest}")
        self._heard = {due: self._heard[due]}
        return self._heard[due]
