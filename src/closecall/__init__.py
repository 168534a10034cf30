"""Test a driver-assistance stack in simulation. `search` and `estimate` take any black box."""

import importlib
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that the command line starts without NumPy.
_EXPORTS = {
    "BadInput": "errors",
    "Input": "methods.base",
    "estimate": "api.estimate",
    "search": "api.search",
}
__all__ = ["BadInput", "Input", "estimate", "search"]


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'closecall' has no attribute {name!r}")
    return getattr(importlib.import_module(f"closecall.{_EXPORTS[name]}"), name)
