"""Where a graph lives: on loopback, in a ROS domain that no other campaign uses."""

import importlib.util
import os
import random
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from closecall.campaign.settings import Campaign
from closecall.errors import CannotFinish
from closecall.ros.janitor import NODES, janitor
from closecall.ros.middleware import loopback_environment

PRIVATE_DOMAINS = range(20, 102)  # above 101 the ports are ephemeral; people choose low numbers for themselves


def require_ros() -> None:
    if not importlib.util.find_spec("rclpy"):
        raise CannotFinish(
            "engine ros needs ROS 2 Jazzy: source your ROS install, or run `pip install '.[ros]'` in the checkout. "
            "Or do without: --set engine.name=local"
        )
    if not importlib.util.find_spec("closecall_msgs"):
        raise CannotFinish("closecall's messages were not built: install a C++ compiler, then install closecall again")


@contextmanager
def claimed_network(campaign: Campaign, *, shared: bool = False, wait: bool = False) -> Iterator[dict[str, str]]:
    """Hold a domain, and yield the environment variables that put a node in it. `shared` keeps the caller's.

    No node outlives the block for long. With `wait`, it ends only when they and their shared memory are gone.
    """
    settings = campaign.graph_settings()
    environment = loopback_environment() if settings.discovery == "localhost" else {}
    prefixes = [*filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)), sys.prefix]
    environment["AMENT_PREFIX_PATH"] = os.pathsep.join(dict.fromkeys(prefixes))
    with ExitStack() as claims:
        # With the Ray engine, the coordinator alone lives here, and a fixed domain is for a worker to claim.
        fixed = campaign.engine.name != "ray" and (settings.domain is not None or campaign.meets_outsiders())
        if fixed or shared:
            domain = int(os.environ.get("ROS_DOMAIN_ID") or 0) if settings.domain is None else settings.domain
            # A namespace keeps campaigns apart, but a stack follows the one /clock of its domain.
            share = "" if campaign.external_stacks() else settings.namespace or ""
            if not _claim(claims, domain, share):
                raise CannotFinish(f"another campaign is running in ROS domain {domain}; set engine.domain to another")
        else:
            # At random, to keep clear of the last campaign's ports in shared memory, which may still be closing.
            shuffled = random.sample(PRIVATE_DOMAINS, len(PRIVATE_DOMAINS))
            domain = next((n for n in shuffled if _is_quiet(n) and _claim(claims, n, "")), -1)
            if domain < 0:
                raise CannotFinish("every ROS domain from 20 to 101 is in use on this machine")
        claims.enter_context(janitor(NODES, wait=wait))
        yield {**environment, "ROS_DOMAIN_ID": str(domain), "CLOSECALL_LAUNCHER": str(os.getpid())}


def _claim(claims: ExitStack, domain: int, share: str) -> bool:
    """A name in the abstract socket namespace, which the kernel frees when this process ends."""
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(f"\0closecall-domain-{domain}{share}"[:100])
    except OSError:
        lock.close()
        return False
    claims.enter_context(lock)
    return True


def _is_quiet(domain: int) -> bool:
    """Whether no DDS participant on this machine holds the domain's first discovery ports."""
    first = 7400 + 250 * domain
    try:
        for port in (first, *range(first + 10, first + 30, 2)):
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
                probe.bind(("127.0.0.1", port))
    except OSError:
        return False
    return True
