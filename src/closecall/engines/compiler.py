"""Compiles a scene's loop with Numba, and caches it by the content of every step module."""

import hashlib
import inspect
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
from numba.extending import register_jitable
from platformdirs import user_cache_path


@cache
def compile_loop(loop: Callable[..., None], step_modules: Sequence[ModuleType]) -> Callable[..., None]:
    """The step functions themselves stay plain Python: Numba only learns that it may compile them."""
    modules = [*step_modules, sys.modules[loop.__module__]]
    for module in modules:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and function is not loop:
                register_jitable(error_model="numpy", forceinline=True)(function)
    # Numba notices edits to the loop's own file only, so each version of the steps gets its own folder.
    sources = [Path(inspect.getfile(module)).read_bytes() for module in [*modules, sys.modules[__name__]]]
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(user_cache_path("closecall") / _digest(sources))
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy")(loop)
    finally:
        config.CACHE_DIR = usual


def _digest(sources: list[bytes]) -> str:
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]
