"""Finds the files, folders and packages that a word, a script or a module may refer to. Nothing is run to find them."""

import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import PathDistribution
from pathlib import Path

from closecall.plugins import find_module

LONGEST_TEXT = 300_000  # bytes that are searched in one file
OURS = ("closecall", "closecall_msgs")
_LIBRARY_FOLDERS = (*site.getsitepackages(), site.getusersitepackages())
_SYSTEM = (
    *_LIBRARY_FOLDERS,
    sysconfig.get_path("stdlib"),
    Path(__file__).parents[1],
    *("/opt/ros", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/share", "/usr/include", "/bin", "/lib", "/etc"),
    *("/dev", "/proc", "/sys", "/run", "/var/log", "/var/run"),
)
_SYSTEM_PREFIXES = tuple(f"{it}/" for it in _SYSTEM)
_SYSTEM_PARENTS = ("/usr", "/usr/local", "/usr/local/bin", "/usr/local/lib", "/opt", "/var", "/home", "/mnt", "/media")
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]+([\w., ]+))", re.MULTILINE)
_STARTED = re.compile(r"(?:python[\d.]*\s+(?:-\w+\s+)*-m|ros2\s+(?:run|launch))\s+[\"']?(\w+)")
_WORD = re.compile(r"[\w.~$/{}()+-]+")
# How a module reaches the folder above its own.
_ABOVE = re.compile(r"""\.parent\.parent|\.parents\[|dirname\([\w.]*dirname|["']\.\.["']""")
_QUOTED = re.compile(r"""["']([\w.~/+-]+)["']""")


def is_system(path: Path) -> bool:
    return f"{path}/".startswith(_SYSTEM_PREFIXES) or str(path) in _SYSTEM_PARENTS


def paths_named(word: str, bases: Sequence[Path]) -> Iterator[Path]:
    """What exists under that name, counted from any of `bases`."""
    for base in bases:
        with suppress(OSError, ValueError, RuntimeError):  # most words are no path at all
            if word.strip("/") and (path := base / Path(word).expanduser()).exists():
                yield path.resolve()


def packages_started(command: str) -> Iterator[Path]:
    """By `python -m`, `ros2 run` or `ros2 launch`, wherever they are installed."""
    for name in _STARTED.findall(command):
        yield from _python_package(name)
        yield from _ros_package(name)


def referred_to_by(file: Path, folders: Sequence[Path]) -> Iterator[Path]:
    """`folders` are those in which the stack may run. Of installed libraries, only the user's own count."""
    try:
        with file.open("rb") as opened:
            content = opened.read(LONGEST_TEXT)
    except OSError:
        return
    if b"\0" in content:
        return
    text, bases = content.decode(errors="replace"), [file.parent, *folders]
    yield from packages_started(text)
    if file.suffix == ".py" or "python" in text.partition("\n")[0]:
        words = set(_QUOTED.findall(text))
        bases += [file.parent.parent] if _ABOVE.search(text) else []
        imported = {it.split()[0] for pair in _IMPORT.findall(text) for it in ",".join(pair).split(",") if it.strip()}
        for name in sorted({it.partition(".")[0] for it in imported}):
            yield from (it for it in _python_package(name) if not is_system(it) or name in _installed_from_source())
    else:
        words = set(_WORD.findall(re.sub(r"(?m)^\s*#.*", "", text)))
    for word in sorted(words):
        if word.isidentifier():
            yield from (it for it in _ros_package(word) if not is_system(it))
        if (path := _without_variables(word)) not in (".", "..") or "/" in word:
            yield from (it for it in paths_named(path, bases) if not is_system(it))


def _without_variables(word: str) -> str:
    """A variable that is not ours to know mostly stands for the script's own folder, as in $HERE/../config."""
    word = os.path.expandvars(word.replace("$PWD", "$."))
    word = re.sub(r"^[^/]*[$)}][^/]*/", "", word)
    return re.sub(r"[^/]*\$.*", "", word)  # of ../nodes/${name}.py, the folder is known


def _python_package(name: str) -> list[Path]:
    spec = None if name in (*OURS, "__main__") or name in sys.stdlib_module_names else find_module(name)
    places = spec and (spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else []))
    return [Path(place).resolve() for place in places or () if place and Path(place).exists()]


def _ros_package(name: str) -> Iterator[Path]:
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(":")):
        if name not in OURS and os.access(f"{prefix}/share/ament_index/resource_index/packages/{name}", os.F_OK):
            for pattern in f"share/{name}", f"lib/{name}", f"lib/lib{name}*.so", f"lib/python*/*-packages/{name}":
                yield from (path.resolve() for path in Path(prefix).glob(pattern))
            if Path(prefix).name == name:  # colcon gives each package a prefix of its own, unless told to merge them
                yield Path(prefix).resolve()
            yield from _python_package(name)
            return


@cache
def _installed_from_source() -> set[str]:
    """The packages that pip took from a folder, a file or a repository rather than from an index."""
    notes = [note for folder in _LIBRARY_FOLDERS for note in Path(folder).glob("*.dist-info/direct_url.json")]
    # conda builds its packages from folders too.
    distributions = [it for note in notes if (it := PathDistribution(note.parent)).read_text("INSTALLER") != "conda"]
    records = [line for it in distributions for line in (it.read_text("RECORD") or "").splitlines()]
    return {re.split(r"[/.,]", line)[0] for line in records}
