import subprocess
import sys
import uuid

import pytest
from support.command import until

from closecall.ros.shared_memory import FOLDER as SHARED_MEMORY

# It holds a segment as Fast DDS does, until it is killed.
OWNER = """
import fcntl, pathlib, sys, time
from closecall.ros.janitor import NODES, janitor
segment, scratch = sys.argv[1:]
with janitor(NODES, pathlib.Path(scratch)):
    lock = open(segment + "_el", "w")
    fcntl.flock(lock, fcntl.LOCK_EX)
    pathlib.Path(segment).touch()
    ballast = b"x" * 200_000_000  # so that it takes a while to die
    time.sleep(1.5)
    print(flush=True)
    time.sleep(100)
"""


@pytest.fixture
def segments():
    made = [SHARED_MEMORY / f"fastrtps_{uuid.uuid4().hex[:16]}" for _ in range(2)]
    yield made
    for segment in made:
        segment.unlink(missing_ok=True)
        segment.with_name(f"{segment.name}_el").unlink(missing_ok=True)


def test_it_removes_the_segments_of_its_own_dead_and_no_others(tmp_path, segments):
    ours, strangers = segments
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen([sys.executable, "-c", OWNER, ours, scratch], stdout=subprocess.PIPE) as owner:
        strangers.touch()
        strangers.with_name(f"{strangers.name}_el").touch()
        owner.stdout.readline()
        assert ours.exists()
        owner.kill()
    until(lambda: not scratch.exists())
    assert not list(SHARED_MEMORY.glob(f"{ours.name}*"))
    assert strangers.exists()
