"""Whom the processes of a graph find, and whether large messages reach them."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from night.campaign import in_namespaces
from support.command import closecall
from support.network import CHAIN, assert_it_braked, chain, isolated, needs_a_network, one_run

from closecall.ros.middleware import PROFILES, loopback_environment

MEETING = """
import time
from closecall.ros.link import ros_node
with ros_node("a", []) as a, ros_node("b", []):
    while "b" not in a.get_node_names():
        time.sleep(0.02)
"""


def test_the_last_processes_of_a_large_stack_find_each_other():
    domain, earlier_processes = 13, 60
    with ExitStack() as taken:
        for offset in range(10, 10 + 2 * earlier_processes):
            port = taken.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            port.bind(("127.0.0.1", 7400 + 250 * domain + offset))
        environment = os.environ | loopback_environment() | {"ROS_DOMAIN_ID": str(domain)}
        command = ["timeout", "-s", "KILL", "60", sys.executable, "-c", MEETING]
        assert subprocess.run(command, env=environment).returncode == 0


def test_the_profiles_for_fast_dds_3_differ_only_by_the_renamed_element():
    old, new = ({file.name: file.read_text() for file in (PROFILES / version).iterdir()} for version in "23")
    assert old and new == {name: text.replace("heartbeatPeriod", "heartbeat_period") for name, text in old.items()}


@needs_a_network
@pytest.mark.parametrize("discovery", ["localhost", "environment"])
def test_a_stack_of_several_processes_passes_a_large_cloud_along(tmp_path, discovery):
    done = isolated(tmp_path, one_run(tmp_path, chain(), "sensors.lidar.channels=64", f"engine.discovery={discovery}"))
    assert done.returncode == 0, done.stdout + done.stderr
    assert_it_braked(tmp_path)


def test_so_does_one_that_is_started_by_hand_as_the_manual_says(tmp_path):
    script = 'eval "$("$0" -m closecall.ros.middleware)"; exec "$0" "$1"'
    command = ["timeout", "-s", "KILL", "200", "sh", "-ec", script, sys.executable, CHAIN]
    domain = {"ROS_DOMAIN_ID": "215", "XDG_STATE_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=os.environ | domain, process_group=0) as stack:
        try:
            closecall(*one_run(tmp_path, chain(None), "sensors.lidar.channels=64"), env=domain)
        finally:
            os.killpg(stack.pid, signal.SIGINT)
    assert_it_braked(tmp_path)


CYCLONE = """
import os, psutil, socket
from closecall.ros.middleware import roomy_stack
os.environ.update(roomy_stack(os.environ))
from cyclonedds.domain import DomainParticipant
participant = DomainParticipant(3)
sockets = [socket.fromfd(it.fd, it.family, it.type) for it in psutil.Process().net_connections()]
print(max(it.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF) for it in sockets))
"""


@needs_a_network
@pytest.mark.parametrize(("own", "asked"), [("", 2**24), ("64KiB", 2**16)])
def test_cyclone_gets_the_largest_buffer_that_linux_allows_unless_the_user_chooses(tmp_path, own, asked):
    uri = own and f'<Internal><SocketReceiveBufferSize max="{own}"/></Internal>'
    done = isolated(tmp_path, ["-c", CYCLONE], env={"CYCLONEDDS_URI": uri}, program=[sys.executable])
    allowed = int(Path("/proc/sys/net/core/rmem_max").read_text())
    assert done.stdout.split() == [str(2 * min(asked, allowed))], done.stderr  # Linux doubles it


@needs_a_network
@pytest.mark.parametrize(("size", "words"), [("8m", "/dev/shm (8 MB) is too small"), ("64m", "none")])
def test_a_shortage_of_shared_memory_is_noticed(size, words):
    script = "from closecall.ros.shared_memory import shortage; print(shortage() or 'none')"
    small = in_namespaces(f"mount -t tmpfs -o size={size} tmpfs /dev/shm")
    assert subprocess.check_output([*small, sys.executable, "-c", script], text=True).startswith(words)
