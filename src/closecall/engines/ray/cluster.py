"""Joins the user's Ray cluster, or starts a private one that stays on loopback."""

import logging
import os
import secrets
import signal
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from closecall.errors import CannotFinish
from closecall.ros.janitor import janitor
from closecall.signals import SIGNALS

OBJECT_STORE_BYTES = 200_000_000  # for outcomes and bags on their way; larger ones spill to disk
# Ray reads these when it is imported.
PRIVATE = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this is what keeps Ray on loopback
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_EXPERIMENTAL_NOSET_CUDA_VISIBLE_DEVICES": "1",  # a stack sees the GPUs that it sees without Ray
    "RAY_AUTH_MODE": "token",  # other users of this machine can reach loopback
}


@contextmanager
def joined(address: str | None, cpus: float) -> Iterator[None]:
    """Ray is connected within the block. `cpus` are those that a private cluster offers."""
    with ExitStack() as stack:
        try:
            options = {"address": _reachable(address)} if address else stack.enter_context(_private(cpus))
            import ray

            stack.callback(ray.shutdown)
            handlers = {number: signal.getsignal(number) for number in SIGNALS}
            try:
                ray.init(logging_level=logging.CRITICAL, log_to_driver=False, **options)
            finally:
                for number, handler in handlers.items():  # Ray's own would end the campaign without its reports
                    signal.signal(number, handler)
        except ImportError:
            raise CannotFinish("engine ray needs Ray: run `pip install '.[ray]'` in the checkout") from None
        except Exception as error:  # Ray raises many kinds
            goal = f"join the Ray cluster at {address}" if address else "start Ray"
            raise CannotFinish(f"cannot {goal}: {' '.join(str(error).split())}") from None
        yield


@contextmanager
def without_api_server() -> Iterator[None]:
    """Even with no dashboard and no usage statistics, that process asks cloud metadata addresses where it runs."""
    with patch("ray._private.node.Node.start_api_server"):
        yield


@contextmanager
def _private(cpus: float) -> Iterator[dict[str, Any]]:
    scratch = Path(tempfile.mkdtemp(prefix="ray"))  # short, since sockets go in it
    environment = PRIVATE | {"RAY_AUTH_TOKEN": secrets.token_hex()}
    with janitor(str(scratch), scratch), patch.dict(os.environ, environment), without_api_server():
        yield {
            "address": "local",
            "num_cpus": int(cpus + 0.999),
            "resources": {"TPU": 0},  # Ray would ask a metadata address about any that it found
            "include_dashboard": False,
            "object_store_memory": OBJECT_STORE_BYTES,
            "_temp_dir": str(scratch),
        }


def _reachable(address: str) -> str:
    """Ray itself keeps trying a dead address for many minutes."""
    host, _, port = address.removeprefix("ray://").rpartition(":")
    if port.isdigit():
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    return address
