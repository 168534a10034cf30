"""Runs a page's examples as a new user would: its `sh` blocks in order, then its `python` blocks."""

import os
import re
import shutil
import subprocess
import sys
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
    printed = ""
    for script in scripts:
        command, environment = ["timeout", "-s", "KILL", "250", *script], {**os.environ, "PATH": path, **(env or {})}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{script[-1]}\n{done.stdout}\n{done.stderr}"
        printed += done.stdout + done.stderr
    return printed
