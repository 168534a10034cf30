"""Runs the manual's examples as a new user would: the `sh` and `python` blocks of each page, in order."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUN_HERE = ["README.md", "campaigns.md", "your-stack.md", "results.md", "regression.md", "export.md", "probability.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def with_statuses(script):
    return re.sub(r"#.*exits 1$", "&& exit 9 || test $? = 1", script, flags=re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if page.name in RUN_HERE], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    for folder in "config", "examples":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    scripts = [["sh", "-ec", with_statuses(it)] for it in blocks(page, "sh")] + [
        ["python", "-c", it] for it in blocks(page, "python")
    ]
    assert scripts
    for script in scripts:
        command = ["timeout", "-s", "KILL", "250", *script]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{script[-1]}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", it).lower().replace(" ", "-") for it in headings]
