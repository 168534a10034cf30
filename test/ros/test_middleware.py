"""Where the processes of a running graph listen."""

import os
import signal

import psutil
from support.command import command_line, until
from support.paths import CONFIG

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
