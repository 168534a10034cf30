"""The fields of a DDS sample, by paths such as position.x or values[15]."""

import dataclasses
import re
from typing import Any


def field(sample: Any, path: str) -> Any:
    for part in re.findall(r"\w+", path):
        sample = sample[int(part)] if part.isdigit() else getattr(sample, part)
    return sample


def field_paths(kind: Any, prefix: str = "") -> list[str]:
    """Every field of a sample type, with [0] for any element of an array or a sequence."""
    kind = _without_aliases(kind)
    if dataclasses.is_dataclass(kind):
        members = dataclasses.fields(kind)
        return [path for it in members for path in field_paths(it.type, f"{prefix}.{it.name}".lstrip("."))]
    return [prefix, *field_paths(kind.subtype, f"{prefix}[0]")] if hasattr(kind, "subtype") else [prefix]


def _without_aliases(kind: Any) -> Any:
    """Cyclone DDS wraps typedefs, arrays and sequences in `Annotated`."""
    while type(kind).__name__ == "typedef" or hasattr(kind, "__metadata__"):
        inner = kind.__metadata__[-1] if hasattr(kind, "__metadata__") else kind.subtype
        if isinstance(inner, str):  # a plain number's name
            break
        kind = inner
    return kind
