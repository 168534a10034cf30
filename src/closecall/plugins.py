"""Users' own classes, named as `module:Class` or `file.py:Class`."""

import importlib
import importlib.util
import sys
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from closecall.errors import BadInput
from closecall.settings import locate, source


def _resolved(reference: str, info: ValidationInfo) -> str:
    """A module beside the campaign file, or in the working folder, becomes the path of its file."""
    module, _, name = reference.rpartition(":")
    if not module or not name.isidentifier():
        raise ValueError(f"expected module:Class or file.py:Class, not {reference!r}")
    if source(info).stored:
        return reference
    relative = module if module.endswith(".py") else module.replace(".", "/") + ".py"
    for file in locate(relative, info), Path(relative).resolve():
        if file.is_file():
            return f"{file}:{name}"
    if module.endswith(".py") or source_of(reference) is None:
        raise ValueError(f"cannot find {module}: it is neither beside the campaign file nor importable")
    return reference


ClassReference = Annotated[str, AfterValidator(_resolved)]


def source_of(reference: str) -> Path | None:
    """The file that defines the class."""
    module = reference.rpartition(":")[0]
    if module.endswith(".py"):
        return Path(module)
    try:
        spec = importlib.util.find_spec(module)
    except ImportError:
        return None
    return Path(spec.origin) if spec and spec.origin else None


@cache
def load_class(reference: str) -> Any:
    module, _, name = reference.rpartition(":")
    try:
        return getattr(_import_file(Path(module)) if module.endswith(".py") else importlib.import_module(module), name)
    except Exception as error:
        raise BadInput(f"cannot load {reference}: {type(error).__name__}: {error}") from error


def _import_file(file: Path) -> Any:
    sys.path.append(str(file.parent))  # for its neighbours
    spec = importlib.util.spec_from_file_location(f"closecall_plugin_{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
