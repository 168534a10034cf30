"""The rule that a skipped test fails CI, on a small suite that has our conftest.py."""

import os
import shutil
import subprocess
import sys

import pytest
from support.paths import ROOT
from support.skips import NO_REGISTRY

WAYS = f"""
import pytest

@pytest.fixture
def absent():
    pytest.skip("by fixture")

def test_passes(): pass
@pytest.mark.skipif(True, reason="by mark")
def test_mark(): pass
def test_call(): pytest.skip("by call")
def test_import(): pytest.importorskip("no_such_module")
def test_fixture(absent): pass
def test_expected_failure(): pytest.xfail("by xfail")
@pytest.mark.parametrize("case", [])
def test_no_cases(case): pass
@pytest.mark.skip(reason="{NO_REGISTRY}a player")
def test_allowed(): pass
"""
SUITE = {
    "test_ways.py": WAYS,
    "test_module.py": "import pytest\npytest.importorskip('no_such_module')",
    "test_allowed_module.py": f"import pytest\npytest.importorskip('no_such_module', reason='{NO_REGISTRY}a player')",
}


@pytest.mark.parametrize(
    ("ci", "options", "status", "closing"),
    [
        ("true", ["--continue-on-collection-errors"], 1, "3 failed, 1 passed, 2 skipped, 4 errors"),
        ("true", ["-n", "1"], 1, "3 failed, 1 passed, 2 skipped, 4 errors"),
        ("true", ["-n", "1", "test_module.py", "test_allowed_module.py"], 1, "1 skipped, 1 error"),
        ("", [], 0, "1 passed, 8 skipped, 1 xfailed"),
    ],
    ids=["ci", "xdist", "xdist-module-alone", "no-ci"],
)
def test_each_way_to_skip_fails_in_ci_alone(tmp_path, ci, options, status, closing):
    shutil.copy(ROOT / "test/conftest.py", tmp_path)
    for name, text in SUITE.items():
        (tmp_path / name).write_text(text)
    env = os.environ | {"CI": ci, "PYTHONPATH": str(ROOT / "test")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *options], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.splitlines()[-1].rpartition(" in ")[0]) == (status, closing), done.stdout
