"""With `discovery: localhost`, nothing listens beyond loopback, or the campaign stops and says who does."""

import pytest
from support.command import closecall, rows
from support.network import CHAIN, assert_it_braked, chain, isolated, needs_a_network, one_run
from support.paths import ROOT
from support.skips import needs_launch

from closecall.ros.middleware import PROFILES

pytestmark = needs_a_network
OPEN_PROFILE = """<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
<participant profile_name="mine" is_default_profile="true"><rtps><name>mine</name></rtps></participant></profiles>"""
CYCLONE = """from cyclonedds.domain import Domain, DomainParticipant
index = "<Discovery><ParticipantIndex>auto</ParticipantIndex></Discovery>"
domain, participant = Domain(3, index), DomainParticipant(3)"""


def assert_refused(done, folder, *words):
    said = " ".join((done.stdout + done.stderr).split())
    assert done.returncode == 3 and "Traceback" not in said, said
    assert said.count("engine.discovery is localhost") == 1 and all(it in said for it in words), said
    assert not (folder / "out/runs.csv").exists() or {row["verdict"] for row in rows(folder / "out")} <= {"error"}


def test_a_graph_and_its_stack_listen_on_loopback_alone_whatever_the_shell_says(tmp_path):
    shell = {"ROS_DISCOVERY_SERVER": "192.0.2.1:11811", "FASTDDS_BUILTIN_TRANSPORTS": "LARGE_DATA"}
    done = isolated(tmp_path, one_run(tmp_path, chain(), "record=all"), env=shell)
    assert (done.returncode, done.addresses) == (0, ["127.0.0.1"]), done.stderr
    assert_it_braked(tmp_path)


@pytest.mark.parametrize(
    ("name", "is_named", "sets"),
    [("mine.xml", True, []), ("mine.xml", True, ["engine.domain=150"]), ("DEFAULT_FASTRTPS_PROFILES.xml", False, [])],
    ids=["variable", "high-domain", "default-file"],
)
def test_a_profile_that_opens_the_graph_is_named(tmp_path, name, is_named, sets):
    (profile := tmp_path / name).write_text(OPEN_PROFILE)
    done = isolated(tmp_path, one_run(tmp_path, *sets), env={"FASTRTPS_DEFAULT_PROFILES_FILE": is_named and profile})
    assert_refused(done, tmp_path, "of 0.0.0.0", name, "interfaceWhiteList")


def test_a_profile_that_keeps_to_loopback_is_accepted(tmp_path):
    (profile := tmp_path / "mine.xml").write_text((PROFILES / "2/loopback.xml").read_text())
    done = isolated(tmp_path, one_run(tmp_path), env={"FASTRTPS_DEFAULT_PROFILES_FILE": profile})
    assert (done.returncode, done.addresses) == (0, ["127.0.0.1"]), done.stderr


def test_discovery_environment_allows_any_profile(tmp_path):
    (tmp_path / "DEFAULT_FASTRTPS_PROFILES.xml").write_text(OPEN_PROFILE)
    done = isolated(tmp_path, one_run(tmp_path, "engine.discovery=environment"))
    assert done.returncode == 0 and "0.0.0.0" in done.addresses, done.stderr


@pytest.mark.parametrize(
    ("first", "words"),
    [
        ("import os; os.environ['FASTRTPS_DEFAULT_PROFILES_FILE'] = 'mine.xml'", "interfaceWhiteList"),
        ("import socket; server = socket.create_server(('', 8765))", "TCP port 8765 of 0.0.0.0"),
        (CYCLONE, "Cyclone DDS listens on every interface"),
    ],
    ids=["profile", "server", "cyclone"],
)
def test_a_stack_that_listens_beyond_loopback_is_named(tmp_path, first, words):
    (tmp_path / "mine.xml").write_text(OPEN_PROFILE)
    start = f"{first}\nimport subprocess, sys\nsubprocess.run([sys.executable, '{CHAIN}'])"
    (tmp_path / "start.py").write_text(start)
    done = isolated(tmp_path, one_run(tmp_path, chain(["python", "start.py"], folder=str(tmp_path))))
    assert_refused(done, tmp_path, "its stack's process", words)


def test_cyclone_as_the_graphs_middleware_is_refused_before_a_node_starts(tmp_path):
    done = closecall(*one_run(tmp_path), env={"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"}, status=3)
    assert_refused(done, tmp_path, "Cyclone DDS listens on every interface")
    assert not list(tmp_path.glob("out/logs/*"))


@needs_launch
@pytest.mark.parametrize("engine", ["ros", "local"])
def test_a_launched_graph_is_checked_too(tmp_path, engine):
    (tmp_path / "DEFAULT_FASTRTPS_PROFILES.xml").write_text(OPEN_PROFILE)
    arguments = ["launch", ROOT / "launch/campaign.launch.py", f"out:={tmp_path}/out", f"engine.name:={engine}"]
    done = isolated(tmp_path, arguments, program=["ros2"])
    assert done.returncode == 1 and "DEFAULT_FASTRTPS_PROFILES.xml" in done.stdout
