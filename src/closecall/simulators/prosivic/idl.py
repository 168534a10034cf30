"""Sample types from the user's IDL file. The IDL compiler in Cyclone's wheel crashes, so rosbags parses it.

That parser knows neither enums nor directives, and forgets annotations. What would change a sample's layout unseen is
refused, for the sample would be misread.
"""

import bisect
import keyword
import re
from functools import cache
from pathlib import Path
from typing import Any

from cyclonedds.idl import make_idl_struct, types
from rosbags.interfaces import Nodetype
from rosbags.typesys import TypesysError, get_types_from_idl

from closecall.errors import Unavailable
from closecall.files import read_limited

MAX_BYTES = 100_000
QUOTED = 120  # characters of a declaration, in a message
_PLAIN = {"string": str, "bool": bool, "byte": types.uint8}
_COMMENT_OR_STRING = r'//.*|/\*[\s\S]*?\*/|("[^"\n]*")'
_INCLUDE_GUARD = r"#[ \t]*ifndef[ \t]+(\w+)(\s+)#[ \t]*define[ \t]+\1\b"
_RUN_OF_STRUCTS = r"(struct\s+\w+\s*\{[^{}]*\}\s*;\s*)+"
_UNSUPPORTED = (
    r"#[ \t]*(if|ifdef|ifndef|elif|else)\b|\b(wchar|wstring|long\s+double)\b"
    r"|@(optional|external|appendable|mutable|bit_bound|extensibility(?!\s*\(\s*FINAL))\b"
)
# Each keeps the line breaks, so that a message can name a line.
_FOR_THE_PARSER = (
    (r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\d+)[ \t]*$", r"const long \1 = \2;"),
    (r"(?m)^[ \t]*#.*", ""),
    (r"\benum(\s+\w+)(\s*\{[^}]*\})", lambda it: f"typedef long{it[1]}{_line_breaks(it[2])}"),
    (r">(?=\w)", "> "),
    (r'"[^"\n]*"', '""'),
)


def type_in(file: Path, type_name: str) -> Any:
    """The struct `module::Name`, as a class that Cyclone DDS can read."""
    structs, keys = _parsed(file, read_limited(file, MAX_BYTES).decode("utf-8-sig", "replace"))

    @cache
    def struct(name: str) -> Any:
        scoped, short = name.replace("/", "::"), name.rpartition("/")[2]
        if name not in structs:
            known = ", ".join(structs).replace("/", "::") or "none"
            raise Unavailable(f"{file} lacks the struct {scoped}; it has {known} (#include is not followed)")
        fields = {_attribute(field): member(*kind) for field, kind in structs[name][1]}
        marks = {_attribute(field): {"key": True} for field, _ in structs[name][1] if (short, field) in keys}
        return make_idl_struct(short, scoped, fields, field_annotations=marks)

    def member(kind: Nodetype, detail: Any) -> Any:
        if kind == Nodetype.NAME:
            return struct(detail)
        inner, size = detail
        if kind == Nodetype.BASE:
            return _PLAIN.get(inner) or getattr(types, inner)
        holder: Any = types.array if kind == Nodetype.ARRAY else types.sequence
        return holder[member(*inner), size] if size else holder[member(*inner)]

    try:
        return struct(type_name.strip(":").replace("::", "/"))
    except RecursionError:
        raise Unavailable(f"{file}: a struct in {type_name} contains itself, which is not supported") from None


@cache
def _parsed(file: Path, content: str) -> tuple[dict[str, Any], set[tuple[str, str]]]:
    """The structs by their paths, and the keys."""
    text = re.sub(_COMMENT_OR_STRING, lambda it: it[1] or f" {_line_breaks(it[0])}", "\n".join(content.splitlines()))
    text = re.sub(_INCLUDE_GUARD, r"\2", text)
    keys = _keys_in(text)
    if found := re.search(_UNSUPPORTED, re.sub(r'"[^"\n]*"', "", text)):
        line = found.string.count("\n", 0, found.start()) + 1
        raise Unavailable(f"{file}, line {line}: {found[0]} is not supported, and samples would be misread")
    for pattern, replacement in _FOR_THE_PARSER:
        text = re.sub(pattern, replacement, text)
    if (structs := _structs_in(text)) is None:
        raise Unavailable(
            f"{file}, {_first_bad_declaration(text)}; "
            "modules, constants, enums, typedefs and plain structs are supported, with arrays of one dimension"
        )
    return structs, keys


def _keys_in(text: str) -> set[tuple[str, str]]:
    """Pairs of a struct and a field, in each of three notations. A reader without them does not match its writer."""
    keys = set(re.findall(r'DCPS_DATA_KEY\s+"(?:\w*::)*(\w+)\s+(\w+)', text))
    for name, listed in re.findall(r"pragma[ \t]+keylist[ \t]+(?:\w*::)*(\w+)(.*)", text):
        keys |= {(name, field) for field in re.findall(r"(\w+)[\w.]*", listed)}
    for name, body in re.findall(r"struct\s+(\w+)\s*\{([^}]*)", text):
        for members in re.findall(r"@key\b(?!\s*\(\s*FALSE)([^;]*;)", body):
            keys |= {(name, field) for field in re.findall(r"(\w+)\s*(?:\[[^\]]*\]\s*)?[,;]", members)}
    return keys


def _structs_in(text: str) -> dict[str, Any] | None:
    """None if the text does not parse."""
    try:
        return get_types_from_idl(text.strip()) if text.strip() else {}
    except (TypesysError, AssertionError, KeyError):
        return None


def _first_bad_declaration(text: str) -> str:
    """The parser names only the outermost module, so this seeks the shortest beginning that fails once it is closed."""
    good = 0

    def fails(end: int) -> bool:
        nonlocal good
        # The parser is slow, and structs that it has taken once need not be read again.
        abridged = re.sub(_RUN_OF_STRUCTS, "struct S { long s; };", text[:good]) + text[good:end]
        if _structs_in(abridged + "};" * (abridged.count("{") - abridged.count("}"))) is None:
            return True
        good = end
        return False

    ends = [it.end() for it in re.finditer(";", text)]
    first = bisect.bisect_left(ends, True, key=fails)
    start, end = [0, *ends, len(text.rstrip())][first : first + 2]
    line = text.count("\n", 0, end - len(text[start:end].lstrip())) + 1
    return f"line {line}: cannot read {' '.join(text[start:end].split())[:QUOTED]!r}"


def _attribute(field: str) -> str:
    return f"{field}_" if keyword.iskeyword(field) else field


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")
