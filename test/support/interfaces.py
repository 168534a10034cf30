"""Builds other projects' message packages, which have no wheels, so that tests meet the real types."""

import fcntl
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from platformdirs import user_cache_path

from support.paths import ROOT

SITE = f"lib/python{sysconfig.get_python_version()}/site-packages"
CMAKE = """cmake_minimum_required(VERSION 3.20)
project({name})
foreach(package ament_cmake rosidl_default_generators {needs})
  find_package(${{package}} REQUIRED)
endforeach()
include({wheels})
rosidl_generate_interfaces({name} {files} DEPENDENCIES {needs})
ament_package()
"""
MANIFEST = """<package format="3"><name>{name}</name><version>0.0.0</version><description>{name}</description>
<maintainer email="maintainers@closecall.invalid">closecall maintainers</maintainer><license>its own</license>
<member_of_group>rosidl_interface_packages</member_of_group><export><build_type>ament_cmake</build_type></export></package>
"""


def built(*packages: Path) -> dict[str, str]:
    """The environment variables that make these folders of definitions importable. Builds are cached by content."""
    prefixes = [_build(package) for package in packages]
    folders = {
        "PYTHONPATH": [prefix / SITE for prefix in prefixes],
        "LD_LIBRARY_PATH": [prefix / "lib" for prefix in prefixes],
        "AMENT_PREFIX_PATH": prefixes,
    }
    return {name: os.pathsep.join(filter(None, [*map(str, it), os.environ.get(name)])) for name, it in folders.items()}


def _build(package: Path) -> Path:
    files = sorted([*package.glob("msg/*.msg"), *package.glob("srv/*.srv")])
    text = "\n".join(file.read_text() for file in files)
    digest = hashlib.sha256(f"{text}{SITE}".encode()).hexdigest()[:12]
    home = user_cache_path("closecall-tests", ensure_exists=True) / f"{package.name}-{digest}"
    with home.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (home / "done").exists():
            shutil.rmtree(home, ignore_errors=True)
            for file in files:
                (home / "source" / file.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, home / "source" / file.parent.name / file.name)
            needs = {"builtin_interfaces", *re.findall(r"^(\w+)/\w+", text, re.MULTILINE)} - {package.name}
            _compile(package.name, home, needs, files)
            (home / "done").touch()
    return home / "install"


def _compile(name, home, needs, files):
    listed = " ".join(f"{file.parent.name}/{file.name}" for file in files)
    cmake = CMAKE.format(name=name, needs=" ".join(needs), files=listed, wheels=ROOT / "interfaces/wheels.cmake")
    (home / "source/CMakeLists.txt").write_text(cmake)
    (home / "source/package.xml").write_text(MANIFEST.format(name=name))
    environment = dict(os.environ)
    for variable, folder in ("AMENT_PREFIX_PATH", ""), ("CMAKE_PREFIX_PATH", ""), ("PATH", "bin"):
        environment[variable] = os.pathsep.join(filter(None, [str(Path(sys.prefix, folder)), os.environ.get(variable)]))
    options = [f"-DCMAKE_INSTALL_PREFIX={home}/install", f"-DPYTHON_INSTALL_DIR={SITE}", "-DBUILD_TESTING=OFF"]
    configure = ["cmake", "-S", "source", "-B", "build", "-GNinja", f"-DPython3_EXECUTABLE={sys.executable}", *options]
    for command in configure, ["cmake", "--build", "build", "--target", "install"]:
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    shutil.rmtree(home / "build")


if __name__ == "__main__":  # for users of the wheels: see docs/carla.md
    for variable, value in built(*map(Path, sys.argv[1:])).items():
        print(f"export {variable}={shlex.quote(value)}")
