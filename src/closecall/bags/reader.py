"""Reads the runs in a bag, ours or one that `ros2 bag record` made of the graph's topics."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader

from closecall import wire
from closecall.errors import BadInput
from closecall.scene.base import Trace

_WANTED = ("closecall_msgs/msg/Scenario", "closecall_msgs/msg/GroundTruth", "closecall_msgs/msg/Detections")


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
    bag = path.parent if path.is_file() and (path.parent / "metadata.yaml").exists() else path
    try:
        with AnyReader([bag]) as reader:
            wanted = [connection for connection in reader.connections if connection.msgtype in _WANTED]
            for connection, _, raw in reader.messages(wanted) if wanted else ():
                message: Any = reader.deserialize(raw, connection.msgtype)
                recording = attempts[message.attempt]
                if connection.msgtype.endswith("Scenario"):
                    recording.request = message
                else:
                    stream = recording.truths if connection.msgtype.endswith("GroundTruth") else recording.detections
                    stream[message.tick] = message
    except Exception as error:  # a damaged file may break the reader, the decompressor or the decoder
        raise BadInput(f"{path} does not open as a bag: {error}") from None
    recordings = [recording for _, recording in sorted(attempts.items())]
    if not any(recording.request for recording in recordings):
        raise BadInput(f"{path} holds no run: record the topics scenario, ground_truth and detections")
    return recordings


def read_trace(path: Path) -> Trace:
    """The ticks of the one run in one of our own bags."""
    return read_bag(path)[0].trace()
