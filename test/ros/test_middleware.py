"""Where the processes of a graph listen, and whom they find."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
from support.command import command_line, until
from support.paths import CONFIG

from closecall.ros.middleware import loopback_environment

FIRST_EPHEMERAL_PORT = 32768  # Fast DDS sends from such ports, and never reads them


def listening_on(folder):
    command = command_line("run", CONFIG / "pedestrian.yaml", "--out", folder, sets=["budget.runs=9999", "record=all"])
    open_shell = os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}
    with psutil.Popen(["timeout", "-s", "KILL", "200", *command], env=open_shell) as guard:
        try:
            until(lambda: list(folder.glob("bags/*")))
            sockets = [it.laddr for process in guard.children(recursive=True) for it in process.net_connections()]
        finally:
            guard.children()[0].send_signal(signal.SIGINT)
    return {address.ip for address in sockets if address.port < FIRST_EPHEMERAL_PORT}


def test_a_graph_listens_on_loopback_alone_whatever_the_shell_says(tmp_path):
    assert listening_on(tmp_path) == {"127.0.0.1"}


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
