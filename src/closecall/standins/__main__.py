"""python -m closecall.standins carla|prosivic: a stand-in, until Ctrl-C."""

import argparse
import os
import signal
import sys
from pathlib import Path

from closecall.errors import BadInput, RunError
from closecall.ros.middleware import loopback_environment
from closecall.standins import carla, prosivic
from closecall.standins.faults import Faults


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m closecall.standins", description=__doc__)
    choices = parser.add_subparsers(dest="simulator", required=True)

    def choice(name: str, faults: dict[str, str]) -> argparse.ArgumentParser:
        listed = "\n".join(f"  {fault:16}{meaning}" for fault, meaning in faults.items())
        chosen = choices.add_parser(name, epilog=f"faults:\n{listed}", formatter_class=argparse.RawTextHelpFormatter)
        chosen.add_argument("--fault", action="append", default=[], metavar="NAME[@RUN]", help="runs count from 1")
        return chosen

    bridge = choice("carla", carla.FAULTS)
    bridge.add_argument("--town", default="Town01", help="a name, or an .xodr file; the ground is flat either way")
    bridge.add_argument("--wait-for-control", action="store_true", help="the bridge's wait for a vehicle control")
    bridge.add_argument("--step", type=float, default=0.05, help="fixed_delta_seconds")
    bridge.add_argument("--first-id", type=int, default=24, help="of the first actor")
    sivic = choice("prosivic", prosivic.FAULTS)
    sivic.add_argument("--port", type=int, default=4444, help="on loopback")
    sivic.add_argument("--domain", type=int, default=15)
    sivic.add_argument("--tag", default="", help="a Cyclone DDS domain tag")
    return parser


def _carla(given: argparse.Namespace) -> None:
    if "CLOSECALL_LAUNCHER" not in os.environ:  # or a graph has started it, in the graph's own network
        os.environ.update(loopback_environment())
    os.environ["AMENT_PREFIX_PATH"] = os.environ.get("AMENT_PREFIX_PATH") or sys.prefix
    from closecall.standins.carla.bridge import serve
    from closecall.standins.carla.server import Server

    server = Server(given.town, given.step, Faults(given.fault, carla.FAULTS), given.first_id)
    server.opendrive = Path(given.town).read_text() if given.town.endswith(".xodr") else ""
    serve(server, waits_for_control=given.wait_for_control)


def _prosivic(given: argparse.Namespace) -> None:
    from closecall.standins.prosivic.server import serve

    serve(given.port, given.domain, given.tag, Faults(given.fault, prosivic.FAULTS))


def main() -> int:
    given = _parser().parse_args()
    signal.signal(signal.SIGINT, lambda *_: sys.exit(0))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        (_carla if given.simulator == "carla" else _prosivic)(given)
    except (BadInput, RunError, OSError, ModuleNotFoundError) as error:
        print(f"closecall: the stand-in cannot start: {error}", file=sys.stderr)
        return 2
    return 0


sys.exit(main())
