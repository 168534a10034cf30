"""watch_sockets.py NOTES COMMAND...: runs the command, and notes each address that anyone listens on meanwhile."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

FIRST_EPHEMERAL_PORT = 32768  # Fast DDS sends from such ports, and never reads them


def watch(notes, command):
    addresses = set()
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            addresses |= {it.laddr.ip for it in psutil.net_connections() if it.laddr.port < FIRST_EPHEMERAL_PORT}
            time.sleep(0.2)
    Path(notes).write_text(json.dumps(sorted(addresses)))
    return process.returncode


if __name__ == "__main__":
    sys.exit(watch(sys.argv[1], sys.argv[2:]))
