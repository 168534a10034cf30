"""Tells by its name what part a file can play in a user's stack, and lists a folder without what can play none."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

CODE = {".py", ".pyx", ".sh", ".bash", ".zsh", ".so", ".launch", ".lua", ".c", ".cc", ".cpp", ".cu", ".h", ".hpp"}
PARAMETERS = {".yaml", ".yml", ".xml", ".toml", ".ini", ".cfg", ".conf", ".env", ".param", ".params", ".urdf", ".xacro"}
WEIGHTS = {".pt", ".pth", ".onnx", ".engine", ".safetensors", ".h5", ".tflite", ".pb", ".ckpt", ".weights"}
# Logs, caches, recordings, documents and editors' leftovers.
_NEVER_LOADED = re.compile(r".*(\.(log(\.\d+)?|pid|pyc|nb[ic]|mcap|db3|md|rst|html|pdf|ipynb|sw[op]|bak)|~)|nohup\.out")
_SKIPPED_FOLDERS = {"__pycache__", "log", "logs", "node_modules"}
# A folder that holds one of these is a results folder, a virtual environment, or one that colcon builds in.
_MARKS = {"store.sqlite", ".store.sqlite.draft", "rerun.csv", "pyvenv.cfg", "conda-meta", ".built_by", "CACHEDIR.TAG"}


def is_code(file: Path) -> bool:
    return file.suffix in CODE or ".so." in file.name or (not file.suffix and os.access(file, os.X_OK))


def is_source(file: Path) -> bool:
    """Code or parameters, which people edit. Any other file is data, which a stack may just as well write."""
    return is_code(file) or file.suffix in PARAMETERS or file.name == ".env"


def contents(folder: Path, *, is_named: bool) -> Iterator[os.DirEntry[str]]:
    """The files and folders directly in it that a stack may load."""
    try:
        with os.scandir(folder) as found:
            entries = {entry.name: entry for entry in found}
    except OSError:
        return  # what we cannot list, the stack cannot either
    if _MARKS & entries.keys() or (folder.name in _SKIPPED_FOLDERS and not is_named and "__init__.py" not in entries):
        return
    for name in sorted(entries):
        if name == ".env" or not (name.startswith(".") or _NEVER_LOADED.fullmatch(name)):
            yield entries[name]
