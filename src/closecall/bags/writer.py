"""Writes a rosbag2 folder with MCAP storage and embedded definitions."""

import re
from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from ament_index_python import get_package_share_path
from mcap.writer import Writer

METADATA_VERSION = 8  # Iron and later read it


class Stream(NamedTuple):
    topic: str
    kind: Any  # the message class
    messages: list[tuple[int, bytes]]  # ns, CDR


def write_bag(folder: Path, stem: str, streams: Sequence[Stream]) -> None:
    streams = [stream for stream in streams if stream.messages]
    folder.mkdir(parents=True)
    file_name, messages = f"{stem}_0.mcap", []
    with (folder / file_name).open("wb") as file:
        writer = Writer(file)
        writer.start(profile="ros2", library="closecall")
        for stream in streams:
            name = _type_name(stream.kind)
            schema = writer.register_schema(name, "ros2msg", _definition(name).encode())
            channel = writer.register_channel(stream.topic, "cdr", schema, {"offered_qos_profiles": ""})
            messages += [(time, channel, data) for time, data in stream.messages]
        messages.sort(key=itemgetter(0))
        for time, channel, data in messages:
            writer.add_message(channel, time, data, time)
        writer.finish()
    extent = {
        "starting_time": {"nanoseconds_since_epoch": messages[0][0]},
        "duration": {"nanoseconds": messages[-1][0] - messages[0][0]},
        "message_count": len(messages),
    }
    information = {
        "version": METADATA_VERSION,
        "storage_identifier": "mcap",
        **extent,
        "topics_with_message_count": [
            {"topic_metadata": _topic_metadata(stream), "message_count": len(stream.messages)} for stream in streams
        ],
        "compression_format": "",
        "compression_mode": "",
        "relative_file_paths": [file_name],
        "files": [{"path": file_name, **extent}],
        "custom_data": {},
        "ros_distro": "jazzy",
    }
    # JSON is YAML, and PyYAML would take a quarter of the time that a bag takes.
    text = orjson.dumps({"rosbag2_bagfile_information": information}, option=orjson.OPT_INDENT_2)
    (folder / "metadata.yaml").write_bytes(text)


def _topic_metadata(stream: Stream) -> dict[str, str]:
    return {
        "name": stream.topic,
        "type": _type_name(stream.kind),
        "serialization_format": "cdr",
        "offered_qos_profiles": "",
        "type_description_hash": "",
    }


def _type_name(kind: Any) -> str:
    return f"{kind.__module__.split('.')[0]}/msg/{kind.__name__}"


@cache
def _definition(type_name: str) -> str:
    """The .msg text, then that of every type that it uses, as rosbag2 joins them."""
    names = [type_name.replace("/msg/", "/")]
    texts: list[str] = []
    for name in names:
        package, short = name.split("/")
        text = (get_package_share_path(package) / "msg" / f"{short}.msg").read_text(encoding="utf-8")
        texts.append(f"{'=' * 80}\nMSG: {name}\n{text}" if texts else text)
        for other_package, used in re.findall(r"^\s*(?:(\w+)/)?([A-Z]\w*)[\s\[]", text, re.MULTILINE):
            if (full := f"{other_package or package}/{used}") not in names:
                names.append(full)
    return "\n".join(texts)
