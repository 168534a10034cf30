"""What all settings are built on: a strict model, the files that it names, and the wording of its refusals."""

import difflib
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from closecall.files import full_path
from closecall.units import MAYBE_THOUSANDS


@dataclass(frozen=True)
class Source:
    """Where settings were written, which decides what the paths in them mean. It is pydantic's validation context."""

    folder: Path = Path()  # of the file
    in_file: Set[Path] = frozenset()  # the file's values, any of which may be a path
    overridden: Set[Path] = frozenset()  # those of overrides likewise
    stored: bool = False  # kept with results, so the files that they name may be gone
    confined_to: Path | None = None  # the only folder in which an override may name files


class WrittenFloat(float):
    """A number from a file, such as 1.000, with its text. Where a whole number is due, it may mean a thousand."""

    text: str


def source(info: ValidationInfo) -> Source:
    return info.context or Source()


def suggest(word: str, known: Sequence[str]) -> str:
    """The end of a message about a word that is not among the known ones."""
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"known here: {', '.join(known) or 'none'}"


class Settings(BaseModel):
    """Frozen settings that refuse unknown keys and NaN. Keys and fixed words may come in any letter case."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True, coerce_numbers_to_str=True
    )

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        matched = {}
        for key, value in given.items():
            name = key if key in fields else str(key).lower()
            if name not in fields:
                context = {"key": str(key), "hint": suggest(name, list(fields))}
                raise PydanticCustomError("unknown_key", "unknown key; {hint}", context)
            kind = fields[name].annotation
            value = _checked_number(str(key), value, kind)
            matched[name] = value.lower() if isinstance(value, str) and value.lower() in _words(kind) else value
        return matched

    def files(self) -> Iterator[Path]:
        """Every file or folder that these settings name. Results record their hashes."""
        for _, value in self:
            yield from _files_in(value)


def _checked_number(key: str, value: Any, kind: Any) -> Any:
    """Refuses what pydantic would turn into a number that the user may not have meant. Reads 1e3 as a whole number."""
    if isinstance(value, list) and get_origin(kind) in (list, tuple):
        return [_checked_number(key, item, kind) for item in value]
    if not isinstance(value, bool | str | WrittenFloat):
        return value
    types = _types(kind)
    if not types & {int, float} or types & {bool, str, Any}:
        return value
    if isinstance(value, bool):
        raise PydanticCustomError("not_a_number", "expected a number, not yes or no", {"key": key})
    if float in types:
        return value
    text = value.text if isinstance(value, WrittenFloat) else value.strip()
    if MAYBE_THOUSANDS.fullmatch(text):
        small, large = float(text.replace(",", ".")), text[:-4] + text[-3:]
        raise at(key, f"{text} is ambiguous: {small:g} or {large}? Write it without a point or a comma")
    return float(text) if re.fullmatch(r"\d{1,3}(\.\d{1,6})?[eE]\+?\d", text) else value


def _types(kind: Any) -> set[Any]:
    """The plain types in an annotation, through its unions and lists."""
    parts = get_args(kind)[:1] if get_origin(kind) is Annotated else get_args(kind)
    return {found for part in parts for found in _types(part)} if parts else {kind}


def _words(kind: Any) -> tuple[Any, ...]:
    """The fixed words that an annotation allows."""
    parts = get_args(kind)
    return parts if get_origin(kind) is Literal else tuple(word for part in parts for word in _words(part))


def _files_in(value: Any) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, Settings):
        yield from value.files()
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _files_in(item)


def named(default: str) -> BeforeValidator:
    """For a union told apart by `name`: a bare word stands for {name: word}, and no name for the default."""

    def complete(given: Any) -> Any:
        if isinstance(given, str):
            given = {"name": given}
        if not isinstance(given, dict):
            return given
        options = {str(key).lower(): value for key, value in given.items()}
        return {**options, "name": str(options.get("name", default)).lower()}

    return BeforeValidator(complete)


def locate(path: Path | str, info: ValidationInfo) -> Path:
    """A path in a file counts from that file's folder; one in an override, from the working folder."""
    base = Path() if Path(path) in source(info).overridden else source(info).folder
    return full_path(path, base)


def _existing(path: Path, info: ValidationInfo) -> Path:
    found, written = locate(path, info), source(info)
    if (root := written.confined_to) and not (path.is_absolute() and path in written.in_file):
        found = full_path(path, root)
        if not found.is_relative_to(root):
            raise ValueError(f"must lie inside {root}")
    if not found.exists() and not written.stored:
        raise ValueError(f"{found} does not exist")
    return found


NamedFile = Annotated[Path, AfterValidator(_existing)]


def at(key: str, cause: str) -> PydanticCustomError:
    """For a model's validator: an error that points at a dotted key below that model."""
    return PydanticCustomError("at_key", "{cause}", {"key": key, "cause": cause})


def cause_of(error: ErrorDetails) -> str:
    """One of pydantic's errors, in words for the user."""
    context = error.get("ctx", {})
    if error["type"] == "union_tag_invalid":
        known = [tag.strip(" '") for tag in context["expected_tags"].split(",")]
        return f"unknown name '{context['tag']}'; {suggest(context['tag'], known)}"
    if error["type"] == "missing":
        return "is required"
    if error["type"] in ("model_type", "model_attributes_type", "dict_type"):
        return f"expected keys with values, not {error['input']!r}"
    cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    own_words = error["type"] == "value_error" or isinstance(error["input"], dict | list)
    return cause if own_words else f"{cause}, not {error['input']!r}"


def explain(error: ValidationError) -> str:
    """The first fault of settings that came from Python rather than from a file."""
    first = error.errors()[0]
    place = ".".join(map(str, [*first["loc"], *filter(None, [first.get("ctx", {}).get("key")])]))
    return f"{place}: {cause_of(first)}" if place else cause_of(first)
