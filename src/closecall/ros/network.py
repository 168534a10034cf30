"""Where a graph lives: on loopback, in a ROS domain that no other campaign uses."""

import hashlib
import importlib.util
import os
import random
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from closecall.campaign.settings import Campaign
from closecall.errors import BadInput, CannotFinish
from closecall.ros.janitor import NODES, janitor
from closecall.ros.listeners import ADVICE, CYCLONE, ports_of
from closecall.ros.middleware import ament_prefixes, loopback_environment

LAST_DOMAIN = 232
PRIVATE_DOMAINS = range(20, 102)  # above 101 the ports are ephemeral; people choose low numbers for themselves


def require_ros() -> None:
    if not importlib.util.find_spec("rclpy"):
        raise CannotFinish(
            "engine ros needs ROS 2: source your ROS install, or run `pip install '.[ros]'` in the checkout. "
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
    environment = {"AMENT_PREFIX_PATH": os.pathsep.join(ament_prefixes())}
    if settings.discovery == "localhost":
        if "cyclonedds" in os.environ.get("RMW_IMPLEMENTATION", ""):
            raise CannotFinish(f"engine.discovery is localhost, but RMW_IMPLEMENTATION's {CYCLONE}. {ADVICE}")
        environment |= loopback_environment()
    with ExitStack() as claims:
        # With the Ray engine, the coordinator alone lives here, and a fixed domain is for a worker to claim.
        fixed = campaign.engine.name != "ray" and (settings.domain is not None or campaign.meets_outsiders())
        if fixed or shared:
            domain = _callers_domain() if settings.domain is None else settings.domain
            if not _claim(claims, domain, _own_namespace(campaign)):
                raise CannotFinish(f"another campaign is running in ROS domain {domain}; set engine.domain to another")
        else:
            # At random, to keep clear of the last campaign's ports in shared memory, which may still be closing.
            shuffled = random.sample(PRIVATE_DOMAINS, len(PRIVATE_DOMAINS))
            domain = next((n for n in shuffled if _is_quiet(n) and _claim(claims, n)), -1)
            if domain < 0:
                raise CannotFinish("every ROS domain from 20 to 101 is in use on this machine")
        claims.enter_context(janitor(NODES, wait=wait))
        yield {**environment, "ROS_DOMAIN_ID": str(domain), "CLOSECALL_LAUNCHER": str(os.getpid())}


def _callers_domain() -> int:
    given = os.environ.get("ROS_DOMAIN_ID", "").strip() or "0"
    if not (given.isdecimal() and int(given) <= LAST_DOMAIN):
        raise BadInput(f"ROS_DOMAIN_ID must be a whole number from 0 to {LAST_DOMAIN}, not '{given}'")
    return int(given)


def _own_namespace(campaign: Campaign) -> str | None:
    """The namespace that holds all that the campaign reads; None if it needs the whole domain.

    A stack follows the one /clock and /tf of its domain, and a simulator's topics have fixed names. A remapped or a
    recorded topic may be anywhere.
    """
    settings = campaign.graph_settings()
    if campaign.external_stacks() or campaign.simulator.name != "builtin" or settings.remap or campaign.record.topics:
        return None
    return (settings.namespace or "").strip("/")


def _claim(claims: ExitStack, domain: int, namespace: str | None = None) -> bool:
    """Claim a namespace in the domain, or else the whole domain.

    A claim is the name of an abstract socket, which the kernel frees when this process ends. It is made before the
    look for rivals, so that of two campaigns that start at once, at least one sees the other.
    """
    whole = f"closecall-domain-{domain}"
    name = whole if namespace is None else f"{whole}/{hashlib.sha256(namespace.encode()).hexdigest()}"
    with ExitStack() as attempt:
        try:
            attempt.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0{name}")
        except OSError:
            return False
        rival = f" @{whole}/" if namespace is None else f" @{whole}\n"
        if rival.encode() in Path("/proc/net/unix").read_bytes():
            return False
        claims.enter_context(attempt.pop_all())
    return True


def _is_quiet(domain: int) -> bool:
    """Whether no DDS participant on this machine holds the domain's first discovery ports."""
    first = ports_of(domain).start
    try:
        for port in (first, *range(first + 10, first + 30, 2)):
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
                probe.bind(("127.0.0.1", port))
    except OSError:
        return False
    return True
