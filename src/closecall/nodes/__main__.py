"""python -m closecall.nodes NAME FOLDER [OPTIONS] --ros-args ...: one node of the graph."""

import argparse
import ctypes
import gc
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from closecall.signals import SIGNALS

PR_SET_PDEATHSIG = 1


def main() -> NoReturn:
    split = sys.argv.index("--ros-args") if "--ros-args" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--serve", action="store_true", help="the coordinator waits for goals")
    parser.add_argument("--fail-on-failure", action="store_true")
    given, ros_arguments = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    _end_with_parent()
    if given.name != "coordinator":
        sys.exit(_work(given.name, given.folder, ros_arguments))
    from closecall.conduct import report_breakdown
    from closecall.entry import run_program
    from closecall.nodes.coordinator import launched

    options = {"serve": given.serve, "fail_on_failure": given.fail_on_failure}
    run_program(lambda: launched(given.folder.absolute(), **options), report_breakdown)


def _end_with_parent() -> None:
    """Even one that is killed outright, or `ros2 launch` after SIGTERM, which leaves its nodes running."""
    import psutil

    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    launcher = int(os.environ.get("CLOSECALL_LAUNCHER", os.getppid()))
    if launcher not in (ancestor.pid for ancestor in psutil.Process().parents()):
        sys.exit(3)  # it ended while Python was starting


def _work(name: str, folder: Path, ros_arguments: list[str]) -> int:
    def leave(*_: object) -> None:
        for number in SIGNALS:
            signal.signal(number, signal.SIG_IGN)  # let the clean-up finish
        raise SystemExit(0)

    signal.signal(signal.SIGINT, leave)
    signal.signal(signal.SIGTERM, leave)

    from closecall.campaign.file import RESOLVED_NAME, load_campaign
    from closecall.nodes.loopback import on_loopback
    from closecall.plugins import load_class
    from closecall.ros import graph
    from closecall.ros.link import Link, ros_node
    from closecall.ros.middleware import make_room_for_large_messages, roomy_stack

    campaign = load_campaign(folder / RESOLVED_NAME)
    spec = next(node for node in graph.workers(campaign) if node.name == name)
    if name == "simulator" and graph.has_large_messages(campaign):
        make_room_for_large_messages()
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNALS)  # a participant that is half made leaves its shared memory
    with ros_node(name, ros_arguments) as node:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, SIGNALS)
        if name != "simulator" and campaign.external_stacks():
            os.environ.update(roomy_stack(os.environ))  # for the stack: this node has read its own settings by now
        link, kind = Link(node), load_class(spec.implementation)
        if campaign.graph_settings().discovery == "localhost":
            kind = on_loopback(kind)
        worker = kind(link, spec, campaign, folder)
        gc.freeze()  # the collector need not walk the imports again at every tick
        try:
            worker.serve()
        finally:
            link.close()
    return 0


main()
