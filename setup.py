"""Installs the Python package and builds interfaces/, which colcon does not look for inside another package."""

import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Distribution, find_packages, setup

HERE = Path(__file__).resolve().parent


# The messages are built for one distribution, and pip tells a build nothing of its extras, so a variable chooses.
DISTRIBUTION = os.environ.get("CLOSECALL_ROS_WHEELS") or "jazzy"
OWN_GENERATORS = {"jazzy": "python-cmake-module fastrtps-cmake-module", "kilted": "ament-cmake-ros-core"}
if DISTRIBUTION not in OWN_GENERATORS:
    sys.exit(f"CLOSECALL_ROS_WHEELS must be {' or '.join(OWN_GENERATORS)}, not {DISTRIBUTION}")


def wheels(names: str) -> list[str]:
    return [f"ros-{DISTRIBUTION}-{name}" for name in names.split()]


# The wheels do not declare all that they need.
GENERATORS = [
    *wheels("rosidl-default-generators rosidl-core-generators action-msgs std-msgs ament-package ament-cmake"),
    *wheels("ament-cmake-ros ament-cmake-include-directories ament-cmake-gmock ament-cmake-gtest ament-cmake-pytest"),
    *wheels(f"ament-cmake-gen-version-h rmw {OWN_GENERATORS[DISTRIBUTION]}"),
    *["catkin_pkg", "empy==3.3.4", "cmake", "ninja", "numpy"],
]
ROS = wheels(
    "rclpy[fastrtps] ament-index-python diagnostic-msgs geometry-msgs nav-msgs rosgraph-msgs sensor-msgs shape-msgs "
    "visualization-msgs"
)
HAS_COMPILER = shutil.which(os.environ.get("CXX", "c++")) is not None
HAS_WHEELS = (sys.platform, platform.machine()) == ("linux", "x86_64") and sys.version_info < (3, 15)


def ros_prefix() -> Path | None:
    """Where the interface generators are: a ROS install, this environment, or pip's build environment."""
    spec = importlib.util.find_spec("rosidl_adapter")
    if spec is None or spec.origin is None:
        return None
    return next((folder for folder in Path(spec.origin).parents if (folder / "share/rosidl_adapter").is_dir()), None)


def build_interfaces(destination: Path, prefix: Path) -> None:
    environment = dict(os.environ)
    for variable, folder in ("AMENT_PREFIX_PATH", prefix), ("CMAKE_PREFIX_PATH", prefix), ("PATH", prefix / "bin"):
        environment[variable] = os.pathsep.join(filter(None, [str(folder), environment.get(variable)]))
    with tempfile.TemporaryDirectory() as build:
        configure = ["cmake", "-S", str(HERE / "interfaces"), "-B", build, "-Wno-dev", "-DBUILD_TESTING=OFF"]
        configure += [f"-DCMAKE_INSTALL_PREFIX={destination}", f"-DPython3_EXECUTABLE={sys.executable}"]
        configure += [f"-DPYTHON_INSTALL_DIR=lib/python{sysconfig.get_python_version()}/site-packages"]
        configure += ["-DCMAKE_C_FLAGS=-O1", "-DCMAKE_INSTALL_RPATH=$ORIGIN;$ORIGIN/../../.."]
        configure += ["-GNinja"] if shutil.which("ninja", path=environment["PATH"]) else []
        for command in configure, ["cmake", "--build", build, "--parallel", "--target", "install"]:
            subprocess.run(command, env=environment, check=True)


class WithInterfaces(Distribution):
    def has_data(self) -> bool:
        return True  # or an editable install skips install_data

    def has_ext_modules(self) -> bool:
        return HAS_COMPILER and ros_prefix() is not None  # gives the wheel its platform tag

    def run_command(self, command: str) -> None:
        first_time = not self.have_run.get(command)
        super().run_command(command)
        prefix = ros_prefix()
        if command in ("install_data", "symlink_data") and first_time and HAS_COMPILER and prefix:
            build_interfaces(Path(self.get_command_obj(command).install_dir).resolve(), prefix)


def files_in(folder: str) -> list[Path]:
    found = sorted((HERE / folder).rglob("*"))
    return [path.relative_to(HERE) for path in found if path.is_file() and path.suffix != ".pyc"]


def shared(folder: str) -> list[tuple[str, list[str]]]:
    return [(f"share/closecall/{path.parent}", [str(path)]) for path in files_in(folder)]


setup(
    name="closecall",
    version="0.2.0",
    description="Find where a driver-assistance stack fails in simulation, and how often",
    license="Apache-2.0",
    python_requires=">=3.11",
    distclass=WithInterfaces,
    package_dir={"": "src"},
    packages=find_packages("src"),
    package_data={"closecall": [str(path.relative_to("src/closecall")) for path in files_in("src/closecall")]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/closecall"]),
        ("share/closecall", ["package.xml"]),
        ("lib/closecall", ["scripts/closecall"]),
        *shared("launch"),
        *shared("config"),
        *shared("examples"),
    ],
    entry_points={"console_scripts": ["closecall = closecall.cli:main"]},
    setup_requires=GENERATORS if HAS_COMPILER and HAS_WHEELS and ros_prefix() is None else [],
    install_requires=(HERE / "requirements.txt").read_text().split(),
    extras_require={
        "ros": ROS + GENERATORS,
        "ray": ["ray>=2.61,<2.62"],  # engines/ray/cluster.py relies on how this version starts
        "prosivic": ["cyclonedds>=0.10"],
        "dev": [
            "hypothesis",
            "import-linter",
            "jsonschema",
            "mypy",
            "playwright",
            "pytest",
            "pytest-timeout",
            "pytest-xdist",
            "ruff",
            "scenariogeneration>=0.16",
            "scenic>=3",
            "scikit-learn",
            "types-PyYAML",
        ],
    },
)
