"""Reads the runs in a bag, ours or one that `ros2 bag record` made of the graph's topics."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from closecall import wire
from closecall.bags.storage import Stored, files_of, messages_in
from closecall.errors import BadInput
from closecall.scene.base import Trace

_SCENARIO, _TRUTH, _DETECTIONS = (f"closecall_msgs/msg/{name}" for name in ("Scenario", "GroundTruth", "Detections"))


@dataclass
class Recording:
    """One attempt's messages; the streams by tick."""

    request: Any = None  # None if the recorder missed it
    truths: dict[int, Any] = field(default_factory=dict)
    detections: dict[int, Any] = field(default_factory=dict)

    def trace(self) -> Trace:
        """As far as the bag goes without a gap."""
        trace = Trace()
        while (tick := len(trace.frames)) in self.truths:
            trace.frames.append(wire.frame_of(self.truths[tick]))
            trace.detections.append(wire.detections_of(self.detections[tick]) if tick in self.detections else None)
        return trace


def read_bag(path: Path) -> list[Recording]:
    """In the order in which they ran. Topics are found by type, so a namespace or a remapping does not matter."""
    attempts: dict[int, Recording] = defaultdict(Recording)
    sources: dict[tuple[int, str, int], tuple[str, int]] = {}  # the topic and the hash of each tick's message
    types = get_typestore(Stores.EMPTY)
    for file in files_of(path):
        try:
            for stored in messages_in(file, (_SCENARIO, _TRUTH, _DETECTIONS)):
                message = _decoded(stored, types)
                recording = attempts[message.attempt]
                if stored.type == _SCENARIO:
                    recording.request = message
                    continue
                stream = recording.truths if stored.type == _TRUTH else recording.detections
                stream[message.tick] = message
                source = stored.topic, hash(stored.data)
                topic, digest = sources.setdefault((message.attempt, stored.type, message.tick), source)
                if topic != stored.topic and digest != hash(stored.data):
                    raise ValueError(f"{topic} and {stored.topic} disagree on tick {message.tick} of one run")
        except Exception as error:  # a damaged file may break the reader, the decompressor or the decoder
            reason = str(error) or f"it is damaged ({type(error).__name__})"
            raise BadInput(f"{file} does not open as a bag: {reason}") from None
    recordings = list(attempts.values())
    if not any(recording.request for recording in recordings):
        raise BadInput(f"{path} holds no run: record the topics scenario, ground_truth and detections")
    return recordings


def _decoded(stored: Stored, types: Typestore) -> Any:
    """By the definition in the bag, which `types` keeps for later messages."""
    if stored.type not in types.fielddefs:
        if not stored.definition:
            advice = "Record with ROS 2 Iron or later, in a shell in which closecall_msgs is found"
            raise ValueError(f"it lacks the .msg definition of {stored.type}, the type of {stored.topic}. {advice}")
        types.register(get_types_from_msg(stored.definition, stored.type))
    return types.deserialize_cdr(stored.data, stored.type)


def read_trace(path: Path) -> Trace:
    """The ticks of the one run in one of our own bags."""
    return read_bag(path)[0].trace()
