"""Sample types from the user's IDL file. The IDL compiler in Cyclone's wheel crashes, so rosbags parses it."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from cyclonedds.idl import make_idl_struct, types
from rosbags.interfaces import Nodetype
from rosbags.typesys import TypesysError, get_types_from_idl

from closecall.errors import Unavailable

_PLAIN = {"string": str, "bool": bool, "byte": types.uint8}


def type_in(file: Path, type_name: str) -> Any:
    """The struct `module::Name`, as a class that Cyclone DDS can read."""
    text = re.sub(r"//.*|/\*[\s\S]*?\*/", "", file.read_text(encoding="utf-8-sig", errors="replace"))
    # The parser knows neither enums nor directives, and forgets keys, without which a reader does not match.
    keys = re.findall(r'DCPS_DATA_KEY\s+"(?:\w*::)*(\w+)\s+(\w+)', text)
    for name, body in re.findall(r"struct\s+(\w+)\s*\{([^}]*)", text):
        keys += [(name, field) for field in re.findall(r"@key\b[^;]*?(\w+)\s*(?:\[[^;]*)?;", body)]
    text = re.sub(r"enum\s+(\w+)\s*\{[^}]*\}", r"typedef long \1", re.sub(r"(?m)^\s*#.*", "", text))
    try:
        structs = get_types_from_idl(text.strip())
    except (TypesysError, AssertionError, KeyError):
        raise Unavailable(f"{file} does not read as IDL of modules, structs, enums and typedefs") from None

    @cache
    def struct(name: str) -> Any:
        if name not in structs:
            known = ", ".join(structs).replace("/", "::")
            raise Unavailable(f"{file} lacks the struct {name.replace('/', '::')}; it has {known}")
        short = name.rpartition("/")[2]
        fields = {field: member(*kind) for field, kind in structs[name][1]}
        marks = {field: {"key": True} for owner, field in keys if owner == short}
        return make_idl_struct(short, name.replace("/", "::"), fields, field_annotations=marks)

    def member(kind: Nodetype, detail: Any) -> Any:
        if kind == Nodetype.NAME:
            return struct(detail)
        inner, size = detail
        if kind == Nodetype.BASE:
            return _PLAIN.get(inner) or getattr(types, inner)
        holder: Any = types.array if kind == Nodetype.ARRAY else types.sequence
        return holder[member(*inner), size] if size else holder[member(*inner)]

    return struct(type_name.strip(":").replace("::", "/"))
