"""Joins a Cyclone DDS domain without multicast, and on loopback unless the other side is elsewhere."""

import ipaddress
import os
import socket
from typing import Any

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
    try:
        from cyclonedds.domain import Domain, DomainParticipant
    except ImportError:
        raise Unavailable("Pro-SiVIC needs Cyclone DDS: run `pip install '.[prosivic]'` in the checkout") from None
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect((host, 9))  # sends nothing: it only picks the interface
            own, peer = probe.getsockname()[0], probe.getpeername()[0]
    except OSError as error:
        raise Unavailable(f"Pro-SiVIC's host {host} cannot be reached: {error.strerror}") from None
    is_users = "CYCLONEDDS_URI" in os.environ and not ipaddress.ip_address(peer).is_loopback
    domain = None if is_users else Domain(domain_id, _CONFIG.format(own=own, peer=peer, tag=tag))
    participant: Any = DomainParticipant(domain_id)
    participant.configured_domain = domain  # which ends when nothing refers to it
    return participant
