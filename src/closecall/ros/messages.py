"""Builds other projects' message packages, which the ROS wheels lack. Builds are cached by content."""

import fcntl
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path

from platformdirs import user_cache_path

from closecall.errors import BadInput, CannotFinish
from closecall.ros.middleware import manifest_of

SITE = f"lib/python{sysconfig.get_python_version()}/site-packages"
# A package's own build files would do with a ROS install, but not with the wheels.
CMAKE = """cmake_minimum_required(VERSION 3.20)
project({name})
foreach(package ament_cmake rosidl_default_generators {needs})
  find_package(${{package}} REQUIRED)
endforeach()
include(wheels.cmake)
rosidl_generate_interfaces({name} {files} DEPENDENCIES {needs})
ament_package()
"""
MANIFEST = """<package format="3"><name>{name}</name><version>0.0.0</version><description>{name}</description>
<maintainer email="maintainers@closecall.invalid">closecall maintainers</maintainer><license>its own</license>
<member_of_group>rosidl_interface_packages</member_of_group><export><build_type>ament_cmake</build_type></export></package>
"""


def built(*folders: Path) -> dict[str, str]:
    """The environment variables that make these packages importable. Each may use those before it."""
    packages = [(_name_of(folder), _definitions_in(folder)) for folder in folders]
    prefixes: list[Path] = []
    for name, definitions in packages:
        prefixes.append(_install_prefix(name, definitions, prefixes))
    return _prepended(
        PYTHONPATH=[prefix / SITE for prefix in prefixes],
        LD_LIBRARY_PATH=[prefix / "lib" for prefix in prefixes],
        AMENT_PREFIX_PATH=prefixes,
    )


def _name_of(folder: Path) -> str:
    """A repository is often named otherwise than its package."""
    manifest = folder / "package.xml"
    stated = manifest.is_file() and re.search(r"<name>\s*(.*?)\s*</name>", manifest.read_text("utf-8", "replace"))
    name = stated[1] if stated else folder.resolve().name
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise BadInput(f"{folder}: '{name}' is not a ROS package's name; name the folder as the package")
    return name


def _definitions_in(folder: Path) -> dict[str, str]:
    """The text of each, by its path in the package."""
    files = sorted([*folder.glob("msg/[A-Z]*.msg"), *folder.glob("srv/[A-Z]*.srv")])
    if not files:
        raise BadInput(f"{folder} holds no msg/*.msg or srv/*.srv: name the folder of one message package")
    if odd := [file for file in files if not file.stem.isalnum()]:
        raise BadInput(f"{odd[0]}: a type's name has only letters and digits")
    return {str(file.relative_to(folder)): file.read_text("utf-8-sig", "replace") for file in files}


def _install_prefix(name: str, definitions: Mapping[str, str], earlier: Sequence[Path]) -> Path:
    generator = manifest_of("rosidl_generator_c")  # what one ROS distribution has built does not load in another
    digest = hashlib.sha256(repr((definitions, SITE, generator)).encode()).hexdigest()[:12]
    home = user_cache_path("closecall/messages", ensure_exists=True) / f"{name}-{digest}"
    with home.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (home / "done").exists():
            shutil.rmtree(home, ignore_errors=True)
            _write_sources(name, definitions, home / "source")
            _compile(name, home, earlier)
            (home / "done").touch()
    return home / "install"


def _write_sources(name: str, definitions: Mapping[str, str], source: Path) -> None:
    used = re.findall(r"^\s*(\w+)/\w+", "\n".join(definitions.values()), re.MULTILINE)
    needs = sorted({"builtin_interfaces", *used} - {name})
    build_files = {
        "CMakeLists.txt": CMAKE.format(name=name, needs=" ".join(needs), files=" ".join(definitions)),
        "package.xml": MANIFEST.format(name=name),
        "wheels.cmake": Path(__file__).with_name("wheels.cmake").read_text("utf-8"),
    }
    for path, text in {**definitions, **build_files}.items():
        (source / path).parent.mkdir(parents=True, exist_ok=True)
        (source / path).write_text(text, "utf-8")


def _compile(name: str, home: Path, earlier: Sequence[Path]) -> None:
    prefixes = [*earlier, Path(sys.prefix)]
    found_in = _prepended(AMENT_PREFIX_PATH=prefixes, CMAKE_PREFIX_PATH=prefixes, PATH=[Path(sys.prefix, "bin")])
    if not (importlib.util.find_spec("rosidl_adapter") and shutil.which("cmake", path=found_in["PATH"])):
        raise CannotFinish(f"building {name} needs ROS's generators: run `pip install '.[ros]'` in the checkout")
    print(f"Building {name}", file=sys.stderr, flush=True)
    configure = ["cmake", "-S", "source", "-B", "build", "-GNinja", "-Wno-dev", "-DBUILD_TESTING=OFF"]
    configure += [f"-DCMAKE_INSTALL_PREFIX={home}/install", f"-DPYTHON_INSTALL_DIR={SITE}"]
    configure += [f"-DPython3_EXECUTABLE={sys.executable}"]
    log = home / "build.log"
    with log.open("w") as output:
        for command in configure, ["cmake", "--build", "build", "--target", "install"]:
            if subprocess.call(command, cwd=home, env=os.environ | found_in, stdout=output, stderr=output):
                raise CannotFinish(f"{name} did not build: {_first_error(log)} (see {log})")
    shutil.rmtree(home / "build")


def _first_error(log: Path) -> str:
    """CMake indents a message under its heading."""
    found = re.search(r"(?m)^(?:CMake )?Error.*(?:\n  .*)*", log.read_text("utf-8", "replace"))
    return " ".join(found[0].split()) if found else "the compiler failed"


def _prepended(**folders: Sequence[Path]) -> dict[str, str]:
    """These search paths, each with the folders in front of what it holds."""
    return {name: os.pathsep.join(filter(None, [*map(str, it), os.environ.get(name)])) for name, it in folders.items()}
