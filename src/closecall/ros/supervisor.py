"""Starts a graph's nodes without `ros2 launch`, starts again any that ends, and ends them all."""

import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from closecall.campaign.settings import Campaign
from closecall.ros import graph, logs
from closecall.ros.janitor import GRACE
from closecall.ros.network import claimed_network, require_ros

RESPAWN_DELAY = 0.5  # s


@contextmanager
def running_workers(campaign: Campaign, folder: Path) -> Iterator[None]:
    """The nodes beside the coordinator. This process joins their network for as long as they run."""
    require_ros()
    ending = threading.Event()
    with claimed_network(campaign, wait=True) as environment, patch.dict(os.environ, environment):
        keeper = threading.Thread(target=_keep, args=(campaign, folder, ending), name="supervisor")
        keeper.start()
        try:
            yield
        finally:
            ending.set()
            keeper.join()


def _keep(campaign: Campaign, folder: Path, ending: threading.Event) -> None:
    """One thread starts them all, since a node ends with the thread that started it."""
    processes = {node.name: _spawn(node.name, campaign, folder) for node in graph.workers(campaign)}
    try:
        while not ending.wait(RESPAWN_DELAY):
            for name, process in processes.items():
                if process.poll() is not None:
                    processes[name] = _spawn(name, campaign, folder)
    finally:
        deadline = time.monotonic() + GRACE
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))
            process.kill()
            process.wait()


def _spawn(name: str, campaign: Campaign, folder: Path) -> subprocess.Popen[bytes]:
    with (logs.folder_in(folder) / f"{name}.log").open("ab") as log:
        return subprocess.Popen(
            [*graph.command(name, folder), "--ros-args", *graph.ros_arguments(campaign)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # a terminal's Ctrl-C is for the coordinator, which ends the nodes in good order
        )
