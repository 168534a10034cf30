import os
import sys

from support.skips import pytest_make_collect_report, pytest_runtest_makereport  # noqa: F401

# For the tests' own nodes; closecall sets these for its nodes itself.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side, and would fight over the cores
os.environ["PATH"] = f"{sys.prefix}/bin{os.pathsep}{os.environ['PATH']}"  # start scripts call `python`
os.environ.setdefault("AMENT_PREFIX_PATH", sys.prefix)
