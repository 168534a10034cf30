"""One recorded run, saved again in each way that rosbag2 can, must give one score."""

import shutil
import sqlite3
from contextlib import closing

import pytest
import zstandard
from mcap.writer import IndexType
from mcap.writer import Writer as McapWriter
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from support.paths import ROOT

from closecall.bags.score import print_scores
from closecall.errors import BadInput

BAG = min((ROOT / "test/released/0.1/search/bags").iterdir())
FOREIGN = [  # a topic's type, the encoding of its definition, and that definition
    ("other/msg/Unknown", "unknown", ""),
    ("other/srv/Ask_Event", "ros2msg", "int32 a\n---\nint32 b"),
    ("other/msg/Partial", "ros2msg", "missing/Part part"),
    ("foxglove.Log", "jsonschema", "{}"),
]


@pytest.fixture(scope="module")
def messages():
    with AnyReader([BAG]) as reader:
        return [(it.topic, it.msgtype, it.msgdef.data, time, raw) for it, time, raw in reader.messages()]


@pytest.fixture
def score(capsys):
    def printed(bag):
        assert print_scores(bag, None)
        return capsys.readouterr().out

    return printed


def write_folder(folder, messages, storage=StoragePlugin.SQLITE3, compression=None):
    writer, connections = Writer(folder, version=9, storage_plugin=storage), {}
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    with writer:
        for topic, kind, definition, time, raw in messages:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, msgdef=definition, rihs01="RIHS01_" + "0" * 64)
            writer.write(connections[topic], time, raw)
    return next(file for file in folder.iterdir() if file.name != "metadata.yaml")


def write_mcap(file, messages, **options):
    """With foreign topics too."""
    with file.open("wb") as stream:
        writer, channels = McapWriter(stream, **options), {}
        writer.start(profile="ros2")
        schemas = [0, *(writer.register_schema(kind, encoding, text.encode()) for kind, encoding, text in FOREIGN)]
        for schema in schemas:
            writer.add_message(writer.register_channel(f"/other{schema}", "json", schema), 5, b"{}", 5)
        for topic, kind, definition, time, raw in messages:
            if topic not in channels:
                schema = writer.register_schema(kind, "ros2msg", definition.encode())
                channels[topic] = writer.register_channel(topic, "cdr", schema)
            writer.add_message(channels[topic], time, raw, time)
        writer.finish()
    return file


def listing(folder, *names):
    text = f"rosbag2_bagfile_information: {{storage_identifier: '', relative_file_paths: [{', '.join(names)}]}}"
    (folder / "metadata.yaml").write_text(text)


@pytest.mark.parametrize("storage", [StoragePlugin.SQLITE3, StoragePlugin.MCAP])
@pytest.mark.parametrize("compression", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
def test_a_folder_and_its_file_in_any_storage(tmp_path, messages, score, storage, compression):
    file = write_folder(tmp_path / "bag", messages, storage, compression)
    moved = shutil.copy(file, tmp_path / f"100% #1?{file.name}")
    assert score(file.parent) == score(file) == score(file.with_name("metadata.yaml")) == score(moved) == score(BAG)


@pytest.mark.parametrize(
    "options",
    [{}, {"use_chunking": False}, {"index_types": IndexType.NONE}, {"index_types": IndexType.CHUNK, "chunk_size": 999}],
)
def test_foreign_topics_in_an_mcap_file_do_not_matter(tmp_path, messages, score, options):
    assert score(write_mcap(tmp_path / "a.mcap", messages, **options)) == score(BAG)


def test_in_sqlite_only_our_own_definitions_matter(tmp_path, messages, score):
    file = write_folder(tmp_path / "bag", messages)
    spoil = "UPDATE message_definitions SET encoding = 'unknown', encoded_message_definition = '' WHERE topic_type "
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        assert db.execute(spoil + "NOT LIKE 'closecall%'").rowcount
        assert score(file.parent) == score(BAG)
        db.execute(spoil + "LIKE '%GroundTruth'")
    with pytest.raises(BadInput, match=r"lacks the \.msg definition of closecall_msgs/msg/GroundTruth"):
        score(file)


def test_a_named_file_is_scored_whatever_is_listed_beside_it(tmp_path, messages, score):
    write_mcap(tmp_path / "other.mcap", [])
    listing(tmp_path, "other.mcap")
    assert score(write_mcap(tmp_path / "named.mcap", messages)) == score(BAG)
    with pytest.raises(BadInput, match="holds no run"):
        score(tmp_path / "metadata.yaml")
    with pytest.raises(BadInput, match=r"holds named\.mcap, which its metadata\.yaml does not list"):
        score(tmp_path)


def test_a_split_bag_is_read_whole_or_not_at_all(tmp_path, messages, score):
    middle = len(messages) // 2
    first = write_mcap(tmp_path / "a_9.mcap", messages[:middle])
    write_mcap(tmp_path / "a_10.mcap", messages[middle:])
    assert score(tmp_path) == score(BAG)
    listing(tmp_path, "a_9.mcap", "a_10.mcap")
    assert score(tmp_path) == score(BAG)
    assert not print_scores(first, None)
    first.unlink()
    with pytest.raises(BadInput, match=r"lists a_9\.mcap, which is missing"):
        score(tmp_path)


def test_two_topics_that_tell_one_run_differently_are_refused(tmp_path, messages, score):
    _, kind, definition, time, raw = next(it for it in messages if it[0] == "/ground_truth")
    assert score(write_mcap(tmp_path / "a.mcap", [*messages, ("/copy", kind, definition, time, raw)])) == score(BAG)
    other = raw[:4] + bytes([raw[4] ^ 1]) + raw[5:]  # another stamp
    with pytest.raises(BadInput, match="/ground_truth and /copy disagree on tick 0"):
        score(write_mcap(tmp_path / "b.mcap", [*messages, ("/copy", kind, definition, time, other)]))


def test_every_refusal_has_its_reason(tmp_path, score):
    whole = next(BAG.glob("*.mcap")).read_bytes()
    contents = {
        "it is empty": b"",
        "neither an MCAP nor an SQLite": b"#ROSBAG V2.0\n",
        "its end is cut off": whole[:-100],
        "end is cut off": zstandard.compress(whole[:-100]),
    }
    for reason, content in contents.items():
        (tmp_path / "a").write_bytes(content)
        with pytest.raises(BadInput, match=reason):
            score(tmp_path / "a")
    for path, reason in (
        (tmp_path, "is not a bag"),
        (tmp_path / "b", "does not exist"),
        (tmp_path / ("b" * 300), "long"),
    ):
        with pytest.raises(BadInput, match=reason):
            score(path)
