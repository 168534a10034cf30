"""Finds the sockets on which a node, or a process that it has started, listens beyond loopback.

Settings alone prove nothing: a middleware may drop them, and a file in the working folder may overrule them.
"""

import ipaddress
import os
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from closecall.ros.middleware import RANGE, own_profile

CYCLONE = "Cyclone DDS listens on every interface, and has no setting against that"
ADVICE = (
    "To allow it, set engine.discovery=environment; "
    "ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST in your shell then keeps discovery on this machine"
)
_WAITING = {"tcp": "0A", "udp": "07"}  # the kernel's states for a listening socket, and for one without a peer


class Listener(NamedTuple):
    protocol: str
    address: str
    port: int
    inode: str


def ports_of(domain: int) -> range:
    """The UDP ports that DDS gives to a domain."""
    return range(7400 + 250 * domain, 7400 + 250 * (domain + 1))


class LoopbackCheck:
    """With `only_dds`, other ports are left alone, as those of a simulator's server must be."""

    def __init__(self, domain: int, *, only_dds: bool = False) -> None:
        self._dds_ports, self._only_dds = ports_of(domain), only_dds
        self._first_ephemeral = int(Path("/proc/sys/net/ipv4/ip_local_port_range").read_text().split()[0])
        self._of_others: set[Listener] = set()

    def fault(self) -> str:
        """Who listens where, and why; empty if nobody does. Processes are searched only when a new socket appears."""
        listeners = set(self._listeners())
        if new := {f"socket:[{it.inode}]": it for it in listeners - self._of_others}:
            ourselves = psutil.Process()
            for process in ourselves, *ourselves.children(recursive=True):
                if held := [new[name] for name in _open_files(process) if name in new]:
                    return self._explain(process, min(held))
        self._of_others = listeners
        return ""

    def _listeners(self) -> Iterator[Listener]:
        sockets = list(_sockets_off_loopback())
        udp_ports = {it.port for it in sockets if it.protocol == "udp"}
        for it in sockets:
            is_dds = it.protocol == "udp" and it.port in self._dds_ports
            if it.protocol == "udp" and it.port >= self._first_ephemeral:
                # Fast DDS sends from such ports, and never reads them. In the domains above 101 it also receives
                # there, but always on two ports in a row.
                if is_dds and it.port ^ 1 in udp_ports:
                    yield it
            elif is_dds or not self._only_dds:
                yield it

    def _explain(self, process: psutil.Process, listener: Listener) -> str:
        who, libraries, variables = f"process {process.pid}", "", dict[str, str]()
        with suppress(psutil.Error, OSError):
            words = " ".join(Path(word).name for word in process.cmdline()[:2])
            who = "it" if process.pid == os.getpid() else f"its stack's process `{words}`"
            libraries, variables = Path(f"/proc/{process.pid}/maps").read_text(errors="replace"), process.environ()
        if listener.protocol != "udp" or not re.search("libddsc|libfastrtps|libfastdds", libraries):
            cause = "Make it listen on 127.0.0.1"
        elif "libddsc" in libraries:
            cause = CYCLONE
        elif variables.get(RANGE) != "LOCALHOST":
            cause = f"Its start-up changes {RANGE}: leave that as closecall sets it"
        else:
            profile = own_profile(variables) or _default_file(process) or "Its start-up"
            cause = (
                f"{profile} replaces closecall's profile for Fast DDS: do without it, or give it a UDP transport "
                "with an interfaceWhiteList of 127.0.0.1"
            )
        where = f"{listener.protocol.upper()} port {listener.port} of {listener.address}"
        return f"{who} listens on {where}, but engine.discovery is localhost. {cause}. {ADVICE}"


def _sockets_off_loopback() -> Iterator[Listener]:
    """Of the whole machine. psutil would also read the open files of every process, which is slow."""
    for table in "tcp", "tcp6", "udp", "udp6":
        with suppress(FileNotFoundError):  # a machine may have no IPv6
            for fields in map(str.split, Path("/proc/net", table).read_text().splitlines()[1:]):
                if fields[3] == _WAITING[protocol := table[:3]]:
                    address, port = fields[1].split(":")
                    if not (ip := _ip_address(address)).is_loopback:
                        yield Listener(protocol, str(ip), int(port, 16), fields[9])


def _ip_address(digits: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """The kernel prints each 32 bits as a number in this machine's byte order."""
    packed = b"".join(struct.pack("=I", int(digits[at : at + 8], 16)) for at in range(0, len(digits), 8))
    ip = ipaddress.ip_address(packed)
    return getattr(ip, "ipv4_mapped", None) or ip


def _open_files(process: psutil.Process) -> Iterator[str]:
    with suppress(OSError):
        for descriptor in list(Path(f"/proc/{process.pid}/fd").iterdir()):
            with suppress(OSError):
                yield str(descriptor.readlink())


def _default_file(process: psutil.Process) -> Path | None:
    """The profile that Fast DDS reads unasked, from the working folder."""
    with suppress(psutil.Error):
        return next(Path(process.cwd()).glob("DEFAULT_FAST*_PROFILES.xml"), None)
    return None
