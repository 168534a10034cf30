"""Users' own classes, named as `module:Class` or `file.py:Class`."""

import importlib
import importlib.util
import sys
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from closecall import guard
from closecall.errors import BadInput, CannotFinish, describe
from closecall.settings import locate, source
from closecall.signals import ForcedExit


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
    """The file that defines the class. None of the user's code is run to find it."""
    module = reference.rpartition(":")[0]
    if module.endswith(".py"):
        return Path(module)
    spec = find_module(module)
    return Path(spec.origin) if spec and spec.origin else None


def find_module(name: str) -> ModuleSpec | None:
    """As importlib.util.find_spec, which would import the packages on the way."""
    top, *parts = name.split(".")
    try:
        spec = importlib.util.find_spec(top)
    except (ImportError, ValueError):
        return None
    for part in parts:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    return spec


def package_of(file: Path) -> Path:
    """The outermost package that holds a module, or else its file."""
    while file.with_name("__init__.py").is_file() and file.parent.name:
        file = file.parent
    return file


@cache
def load_class(reference: str) -> Any:
    module, _, name = reference.rpartition(":")
    is_users = module.endswith(".py") or not module.startswith("closecall.")
    if is_users:
        guard.watch(package_of(source_of(reference) or Path(module)))
    try:
        found = getattr(_import_file(Path(module)) if module.endswith(".py") else importlib.import_module(module), name)
    except Exception as error:
        raise BadInput(f"cannot load {reference}: {type(error).__name__}: {error}") from error
    except (SystemExit, KeyboardInterrupt) as error:
        if guard.came_from_users_code(error) and not isinstance(error, ForcedExit):
            raise CannotFinish(f"the import of {module} ended the program: {describe(error)}") from None
        raise
    for base in getattr(found, "__mro__", ()) if is_users else ():  # its methods may come from other packages
        if not base.__module__.startswith(("closecall.", "pydantic")) and (file := _file_of(base)):
            guard.watch(Path(file))
    return found


def _file_of(kind: type) -> str | None:
    is_standard = kind.__module__.partition(".")[0] in sys.stdlib_module_names
    return None if is_standard else getattr(sys.modules.get(kind.__module__), "__file__", None)


def _import_file(file: Path) -> Any:
    top = package_of(file).parent
    sys.path += [str(file.parent), str(top)]  # for its neighbours, and for its own package
    # A name inside the package makes relative imports work.
    name = ".".join([*file.parent.relative_to(top).parts, file.stem])
    if source_of(f"{name}:") != file:  # its own name, by which a process pool finds it again, is another module's
        name = name.removesuffix(file.stem) + f"closecall_plugin_{file.stem}"
    spec = importlib.util.spec_from_file_location(name, file, submodule_search_locations=None)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
