"""Runs a page's examples as a new user would: its `sh` blocks in order, then its `python` blocks."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from support.paths import ROOT


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def with_statuses(script):
    return re.sub(r"#.*exits 1$", "&& exit 9 || test $? = 1", script, flags=re.MULTILINE)


def run_examples(page, folder, env=None):
    """All that they print. They run in `folder`, beside a copy of config/ and examples/."""
    for name in "config", "examples":
        shutil.copytree(ROOT / name, folder / name)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    scripts = [["sh", "-ec", with_statuses(it)] for it in blocks(page, "sh")]
    scripts += [["python", "-c", it] for it in blocks(page, "python")]
    assert scripts
    return "".join(_run(script, folder, {**os.environ, "PATH": path, **(env or {})}) for script in scripts)


def _run(script, folder, env):
    """A script that fails may leave a job in the background, which is in the process group of `timeout`."""
    with tempfile.TemporaryFile("w+") as output:
        command = ["timeout", "-s", "KILL", "250", *script]
        with subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output, process_group=0) as guard:
            guard.wait()
        with suppress(ProcessLookupError):
            os.killpg(guard.pid, signal.SIGTERM)
        output.seek(0)
        printed = output.read()
    assert guard.returncode == 0, f"{script[-1]}\n{printed}"
    return printed
