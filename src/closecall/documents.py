"""YAML files that users write: read within limits, checked against a model, refused with the place and the cause."""

import difflib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import yaml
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

from closecall.errors import BadInput
from closecall.files import read_limited

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 100_000  # with aliases expanded

Place = tuple[str | int, ...]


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
            if isinstance(value, bool) and kind in (int, float, int | None, float | None):
                raise PydanticCustomError("not_a_number", "expected a number, not yes or no", {"key": str(key)})
            matched[name] = value.lower() if isinstance(value, str) and value.lower() in _words(kind) else value
        return matched

    def files(self) -> Iterator[Path]:
        """Every file or folder that these settings name. Results record their hashes."""
        for _, value in self:
            yield from _files_in(value)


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
    context = info.context or {}
    in_file = Path(path) not in context.get("overridden_paths", ())
    return ((context.get("folder", Path()) if in_file else Path()) / Path(path).expanduser()).resolve()


def _existing(path: Path, info: ValidationInfo) -> Path:
    found, context = locate(path, info), info.context or {}
    if (root := context.get("confined_to")) and not (path.is_absolute() and path in context["own_paths"]):
        found = (root / path).resolve()
        if not found.is_relative_to(root):
            raise ValueError(f"must lie inside {root}")
    if not found.exists() and not context.get("stored"):
        raise ValueError(f"{found} does not exist")
    return found


NamedFile = Annotated[Path, AfterValidator(_existing)]
Model = TypeVar("Model", bound=BaseModel)


class _Loader(yaml.CSafeLoader):
    """YAML 1.1 reads 010 as 8, 8:00 as 480, and a date as no text. Here they stay as they are written."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        tag = super().resolve(kind, value, implicit)
        is_odd_number = tag.endswith((":int", ":float")) and re.fullmatch(r"[-+]?0[\d_]+|.*:.*|.{100,}", value)
        return self.DEFAULT_SCALAR_TAG if is_odd_number or tag.endswith((":timestamp", ":value")) else tag


class Document:
    """The values of one YAML file, and the line or override that each came from."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._origins: dict[Place, str] = {}
        self._own_paths: set[Path] = set()  # the file's values, any of which may be a path
        self._overridden_paths: set[Path] = set()
        self.values = self._parse(read_limited(path, MAX_BYTES), str(path), ()) or {}
        if not isinstance(self.values, dict):
            raise BadInput(f"{path}: expected lines of `key: value`")

    def override(self, assignments: Sequence[str]) -> None:
        """Apply `dotted.key=value` texts. A new `name` drops the options of the old one, so names go first."""
        for assignment in sorted(assignments, key=lambda text: not text.partition("=")[0].endswith(".name")):
            dotted, equals, text = assignment.partition("=")
            if not equals or not dotted:
                raise BadInput(f"override {assignment}: expected KEY=VALUE, such as budget.runs=500")
            *parents, last = place = tuple(dotted.strip().split("."))
            holder = self.values
            for key in parents:
                key = _spelt_as_in(holder, key)
                if not isinstance(holder.get(key), dict):
                    holder[key] = {"name": holder[key]} if isinstance(holder.get(key), str) else {}
                holder = holder[key]
            for depth in range(1, len(place)):
                self._origins.setdefault(place[:depth], f"override {assignment}")
            self._origins = {known: origin for known, origin in self._origins.items() if known[: len(place)] != place}
            value = self._parse(text, f"override {assignment}", place)
            last = _spelt_as_in(holder, last)
            if last.lower() == "name" and str(holder.get(last, value)).lower() != str(value).lower():
                holder.clear()
            holder[last] = value

    def refuse(self, place: Place, cause: str) -> BadInput:
        """The error for the value at `place`, which names its file and line or its override."""
        known = next((place[:n] for n in range(len(place), 0, -1) if place[:n] in self._origins), ())
        key = ".".join(map(str, place))
        return BadInput(f"{self._origins.get(known, self.path)}: {key + ': ' if key else ''}{cause}")

    def validate(self, model: type[Model], *, stored: bool = False, confined_to: Path | None = None) -> Model:
        """The values as `model`.

        A `stored` document opens even if the files that it names are gone. With `confined_to`, overrides may name
        only files in that folder.
        """
        context = {"folder": self.path.parent, "overridden_paths": self._overridden_paths, "stored": stored}
        context |= {"confined_to": confined_to, "own_paths": self._own_paths}
        try:
            return model.model_validate(self.values, context=context)
        except ValidationError as error:
            first = error.errors()[0]
            raise self.refuse(self._place_of(first), _cause(first)) from None

    def _place_of(self, error: ErrorDetails) -> Place:
        """Pydantic's location, less the tags of unions, which the user did not write."""
        context = error.get("ctx", {})
        place: list[str | int] = []
        value: Any = self.values
        for step in error["loc"]:
            key = _spelt_as_in(value, step) if isinstance(value, dict) and isinstance(step, str) else step
            if (isinstance(value, dict) and key in value) or (isinstance(value, list) and isinstance(key, int)):
                place.append(key)
                value = value[key]  # type: ignore[index]
        if error["type"] == "missing":
            place.append(error["loc"][-1])
        return (*place, *context["key"].split(".")) if "key" in context else tuple(place)

    def _parse(self, source: bytes | str, origin: str, root: Place) -> Any:
        try:
            self._check_depth(source, origin)
            loader = _Loader(source)
            node = loader.get_single_node()
            if node is None:
                return None
            self._index(node, origin, root)
            return loader.construct_document(node)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark and not root else ""
            has_tabs = isinstance(source, bytes) and re.search(rb"^ *\t", source, re.MULTILINE)
            hint = ". Indent with spaces, not tabs" if has_tabs else ""
            raise BadInput(f"{origin}{line}: not valid YAML: {error.problem}{hint}") from None
        except yaml.YAMLError:
            raise BadInput(f"{origin}: not UTF-8 text") from None

    @staticmethod
    def _check_depth(source: bytes | str, origin: str) -> None:
        depth = 0
        for event in yaml.parse(source, yaml.CSafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise BadInput(f"{origin}: nested deeper than the limit of {MAX_DEPTH}")

    def _index(self, top: yaml.Node, origin: str, root: Place) -> None:
        pending: list[tuple[Place, yaml.Node, int]] = [(root, top, top.start_mark.line)]
        for place, node, line in pending:
            if len(pending) > MAX_VALUES or len(place) > MAX_DEPTH:
                raise BadInput(f"{origin}: more than {MAX_VALUES:,} values or {MAX_DEPTH} levels, aliases included")
            self._origins[place] = origin if root else f"{origin}, line {line + 1}"
            if isinstance(node, yaml.SequenceNode):
                pending += [((*place, n), item, item.start_mark.line) for n, item in enumerate(node.value)]
            elif isinstance(node, yaml.MappingNode):
                seen = set()
                for key, item in node.value:
                    if str(key.value).lower() in seen:
                        raise BadInput(f"{origin}, line {key.start_mark.line + 1}: {key.value} is given twice")
                    seen.add(str(key.value).lower())
                    pending.append(((*place, str(key.value)), item, key.start_mark.line))
            elif [str(key).lower() for key in place] == ["label"]:
                node.tag = _Loader.DEFAULT_SCALAR_TAG  # version 1.10 is not 1.1
            elif not root:
                self._own_paths.add(Path(node.value))
            else:
                self._overridden_paths |= {Path(node.value), Path(node.value.rpartition(":")[0])} - {Path()}


def _spelt_as_in(mapping: dict[Any, Any], key: str) -> str:
    return next((known for known in mapping if str(known).lower() == key.lower()), key)


def at(key: str, cause: str) -> PydanticCustomError:
    """For a model's validator: an error that points at a dotted key below that model."""
    return PydanticCustomError("at_key", "{cause}", {"key": key, "cause": cause})


def _cause(error: ErrorDetails) -> str:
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


def load_yaml(path: Path, model: type[Model], overrides: Sequence[str] = ()) -> Model:
    """Read `path` as `model`, or raise BadInput."""
    document = Document(path)
    document.override(overrides)
    return document.validate(model)


def explain(error: ValidationError) -> str:
    """The first fault of settings that came from Python rather than from a file."""
    first = error.errors()[0]
    place = ".".join(map(str, [*first["loc"], *filter(None, [first.get("ctx", {}).get("key")])]))
    return f"{place}: {_cause(first)}" if place else _cause(first)
