"""The messages of some types in a rosbag2, as bytes. Other topics are never looked at, so they can be of any sort."""

import re
import sqlite3
import tempfile
from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import yaml
import zstandard
from mcap.reader import make_reader

from closecall.errors import BadInput
from closecall.files import full_path, read_limited

METADATA = "metadata.yaml"
MAX_METADATA_BYTES = 50_000_000
_MCAP, _SQLITE = b"\x89MCAP0\r\n", b"SQLite format 3\0"  # how such files begin; an MCAP file also ends so


class Stored(NamedTuple):
    topic: str
    type: str
    definition: str  # the .msg text with those of the types that it uses; empty if the file lacks it
    data: bytes  # CDR


def files_of(bag: Path) -> list[Path]:
    """A file that is named stands for itself. A folder stands for all the files of its recording, in their order."""
    if not full_path(bag).exists():
        raise BadInput(f"{bag} does not exist")
    if bag.name == METADATA:
        return _listed_in(bag)
    if not bag.is_dir():
        return [bag]
    files = [file for file in bag.iterdir() if _unpacked_name(file).endswith((".mcap", ".db3"))]
    if (bag / METADATA).exists():
        listed = _listed_in(bag / METADATA)
        if others := sorted(set(map(_unpacked_name, files)) - set(map(_unpacked_name, listed))):
            raise BadInput(f"{bag} holds {others[0]}, which its {METADATA} does not list: name one of the two itself")
        return listed
    if not files:
        raise BadInput(f"{bag} is not a bag: it has no {METADATA}, and no .mcap or .db3 file")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name))


def messages_in(file: Path, types: Collection[str]) -> Iterator[Stored]:
    """rosbag2 may have compressed the whole file, each message, or the chunks of an MCAP file."""
    with file.open("rb") as stream:
        start = stream.read(len(_SQLITE))
    if start.startswith(zstandard.FRAME_HEADER):
        with file.open("rb") as packed, tempfile.NamedTemporaryFile() as plain:
            zstandard.ZstdDecompressor().copy_stream(packed, plain)
            plain.flush()
            yield from messages_in(Path(plain.name), types)
        return
    if not start.startswith((_MCAP, _SQLITE)):
        raise ValueError("it is neither an MCAP nor an SQLite file" if start else "it is empty")
    for stored in (_in_sqlite if start == _SQLITE else _in_mcap)(file, types):
        if stored.data.startswith(zstandard.FRAME_HEADER):  # CDR never begins so
            stored = stored._replace(data=zstandard.ZstdDecompressor().decompressobj().decompress(stored.data))
        yield stored


def _unpacked_name(file: Path) -> str:
    return file.name.removesuffix(".zstd")


def _listed_in(metadata: Path) -> list[Path]:
    try:
        information = yaml.load(read_limited(metadata, MAX_METADATA_BYTES), yaml.CSafeLoader)
        names = information["rosbag2_bagfile_information"]["relative_file_paths"]
        files = [metadata.parent / Path(name).name for name in names]
    except (yaml.YAMLError, KeyError, TypeError):
        files = []
    if not files:
        raise BadInput(f"{metadata} is damaged, or lists no files: name a .mcap or .db3 file itself")
    if missing := [file for file in files if not full_path(file).exists()]:
        raise BadInput(f"{metadata} lists {missing[0].name}, which is missing: restore it, or name another file itself")
    return files


def _in_mcap(file: Path, types: Collection[str]) -> Iterator[Stored]:
    with file.open("rb") as stream:
        stream.seek(-len(_MCAP), 2)
        if stream.read() != _MCAP:
            raise ValueError("its end is cut off, as when the recorder is killed; `mcap recover` saves the rest")
        stream.seek(0)
        reader, topics = make_reader(stream, validate_crcs=True), None
        if (summary := reader.get_summary()) and summary.schemas:  # its index spares us the chunks of other topics
            wanted = {schema.id for schema in summary.schemas.values() if schema.name in types}
            topics = [channel.topic for channel in summary.channels.values() if channel.schema_id in wanted]
        for schema, channel, message in reader.iter_messages(topics, log_time_order=False):
            if schema and schema.name in types:
                definition = schema.data.decode() if schema.encoding == "ros2msg" else ""
                yield Stored(channel.topic, schema.name, definition, message.data)


def _in_sqlite(file: Path, types: Collection[str]) -> Iterator[Stored]:
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as db:
        definitions = {}
        if db.execute("PRAGMA table_info(message_definitions)").fetchall():  # since Iron
            query = "SELECT topic_type, encoded_message_definition FROM message_definitions WHERE encoding = 'ros2msg'"
            definitions = dict(db.execute(query))
        query = f"""SELECT name, type, data FROM messages JOIN topics ON topics.id = topic_id
            WHERE type IN ({", ".join("?" * len(types))}) ORDER BY messages.id"""
        for topic, kind, data in db.execute(query, list(types)):
            yield Stored(topic, kind, definitions.get(kind, ""), data)
