"""In CI a skipped test fails, since a test that never runs proves nothing. conftest.py installs these hooks."""

import importlib.util
import os
import shutil

import pytest

NO_REGISTRY = "needs a program that no registry has: "  # begins the only reason that CI accepts

needs_launch = pytest.mark.skipif(
    not (importlib.util.find_spec("launch_ros") and shutil.which("ros2")), reason=f"{NO_REGISTRY}ros2 launch"
)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _failed_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _failed_if_skipped((yield))


def _failed_if_skipped(report):
    """An expected failure counts as a skip, as it does for pytest."""
    if report.skipped and os.environ.get("CI", "").lower() in ("true", "1"):
        is_xfail = hasattr(report, "wasxfail")
        reason = vars(report).pop("wasxfail") if is_xfail else report.longrepr[2].removeprefix("Skipped: ")
        if is_xfail or not reason.startswith(NO_REGISTRY):
            report.outcome, report.longrepr = "failed", f"CI allows no skip: {reason}"
    return report
