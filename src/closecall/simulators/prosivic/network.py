"""Joins a Cyclone DDS domain without multicast, and on loopback unless the other side is elsewhere."""

import ipaddress
import os
import socket
from typing import Any

import psutil
from cyclonedds.domain import Domain, DomainParticipant

from closecall.errors import Unavailable

_CONFIG = """<CycloneDDS><Domain>
<General><Interfaces><NetworkInterface address="{own}"/></Interfaces><AllowMulticast>false</AllowMulticast></General>
<Discovery><Tag>{tag}</Tag><ParticipantIndex>auto</ParticipantIndex><MaxAutoParticipantIndex>30</MaxAutoParticipantIndex>
<Peers><Peer address="{peer}"/></Peers></Discovery>
</Domain></CycloneDDS>"""


def join(domain_id: int, host: str = "127.0.0.1", tag: str = "") -> Any:
    """A participant that looks for its peers on `host`. CYCLONEDDS_URI, if set, decides for a host that is not local.

    Only participants with the same `tag` meet, which keeps two rehearsals on one machine apart.
    """
    own, peer = _route_to(host)
    is_local = ipaddress.ip_address(peer).is_loopback
    if "CYCLONEDDS_URI" in os.environ and not is_local:
        return DomainParticipant(domain_id)
    others = _wildcard_sockets()
    domain = Domain(domain_id, _CONFIG.format(own=own, peer=peer, tag=tag))
    if is_local:
        for descriptor in _wildcard_sockets() - others:
            _confine(descriptor, own)
    participant: Any = DomainParticipant(domain_id)
    participant.configured_domain = domain  # which ends when nothing refers to it
    return participant


def _route_to(host: str) -> tuple[str, str]:
    """Our address on the way to `host`, and its own."""
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect((host, 9))  # any port will do, for this sends nothing
            return probe.getsockname()[0], probe.getpeername()[0]
    except OSError as error:
        raise Unavailable(f"Pro-SiVIC's host {host} cannot be reached: {error.strerror}") from None


def _wildcard_sockets() -> set[int]:
    return {it.fd for it in psutil.Process().net_connections("udp4") if it.laddr.ip == "0.0.0.0"}


def _confine(descriptor: int, loopback: str) -> None:
    """Cyclone DDS receives on every interface, and has no setting against that.

    Linux moves a connected socket to the address that leads to its peer, and takes the peer's port 0 for any.
    """
    with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_DGRAM) as same_socket:
        same_socket.connect((loopback, 0))
