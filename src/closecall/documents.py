"""YAML files that users write: read within limits, checked against a model, refused with the place and the cause."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import (
    BaseModel,
    ValidationError,
)
from pydantic_core import ErrorDetails

from closecall.errors import BadInput
from closecall.files import read_limited
from closecall.settings import Source, WrittenFloat, cause_of
from closecall.units import MAYBE_THOUSANDS

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 100_000  # with aliases expanded

Place = tuple[str | int, ...]


Model = TypeVar("Model", bound=BaseModel)


class _Loader(yaml.CSafeLoader):
    """YAML 1.1 reads 010 as 8, 8:00 as 480, and a date as no text. Here they stay as they are written."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        tag = super().resolve(kind, value, implicit)
        is_odd_number = tag.endswith((":int", ":float")) and re.fullmatch(r"[-+]?0[\d_]+|.*:.*|.{100,}", value)
        return self.DEFAULT_SCALAR_TAG if is_odd_number or tag.endswith((":timestamp", ":value")) else tag

    def construct_float(self, node: yaml.ScalarNode) -> float:
        number = self.construct_yaml_float(node)
        if MAYBE_THOUSANDS.fullmatch(node.value):
            number = WrittenFloat(number)
            number.text = node.value
        return number


_Loader.add_constructor("tag:yaml.org,2002:float", _Loader.construct_float)


class Document:
    """The values of one YAML file, and the line or override that each came from."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._origins: dict[Place, str] = {}
        self._own_paths: set[Path] = set()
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
            holder, folded = self.values, _folded(place)
            for key in parents:
                key = _spelt_as_in(holder, key)
                if not isinstance(holder.get(key), dict):
                    holder[key] = {"name": holder[key]} if isinstance(holder.get(key), str) else {}
                holder = holder[key]
            for depth in range(1, len(place)):
                self._origins.setdefault(folded[:depth], f"override {assignment}")
            self._origins = {it: origin for it, origin in self._origins.items() if it[: len(place)] != folded}
            value = self._parse(text, f"override {assignment}", place)
            last = _spelt_as_in(holder, last)
            if last.lower() == "name" and str(holder.get(last, value)).lower() != str(value).lower():
                holder.clear()
            holder[last] = value

    def refuse(self, place: Place, cause: str) -> BadInput:
        """The error for the value at `place`, which names its file and line or its override."""
        folded = _folded(place)
        known = next((folded[:n] for n in range(len(place), 0, -1) if folded[:n] in self._origins), ())
        key = ".".join(map(str, place))
        return BadInput(f"{self._origins.get(known, self.path)}: {key + ': ' if key else ''}{cause}")

    def validate(self, model: type[Model], *, stored: bool = False, confined_to: Path | None = None) -> Model:
        """The values as `model`. Source explains the options."""
        source = Source(self.path.parent, self._own_paths, self._overridden_paths, stored, confined_to)
        try:
            return model.model_validate(self.values, context=source)
        except ValidationError as error:
            first = error.errors()[0]
            raise self.refuse(self._place_of(first), cause_of(first)) from None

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
        except (yaml.YAMLError, UnicodeError):
            raise BadInput(f"{origin}: not UTF-8 text, or it holds a control character") from None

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
            self._origins[_folded(place)] = origin if root else f"{origin}, line {line + 1}"
            if isinstance(node, yaml.SequenceNode):
                pending += [((*place, n), item, item.start_mark.line) for n, item in enumerate(node.value)]
            elif isinstance(node, yaml.MappingNode):
                seen = set()
                _refuse_split_number(node, origin if root else f"{origin}, line {node.start_mark.line + 1}")
                for key, item in node.value:
                    if not isinstance(key, yaml.ScalarNode):
                        raise BadInput(f"{origin}, line {key.start_mark.line + 1}: a key must be a plain word")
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


def _refuse_split_number(mapping: yaml.MappingNode, origin: str) -> None:
    """YAML reads {min: 1,5} as a min of 1, and a key 5 that has no value."""
    for (key, value), (next_key, next_value) in pairwise(mapping.value):
        are_scalars = all(isinstance(node, yaml.ScalarNode) for node in (key, value, next_key))
        text = f"{value.value},{next_key.value}" if are_scalars else ""
        if mapping.flow_style and next_value.value == "" and re.fullmatch(r"[-+]?[\d.]+,\d[\d.eE+-]*", text):
            advice = "Write a decimal point, and no separators of thousands"
            raise BadInput(f"{origin}: {key.value}: the comma in {text} would split the number in two. {advice}")


def _folded(place: Place) -> Place:
    """Keys may be written in any letter case."""
    return tuple(step.lower() if isinstance(step, str) else step for step in place)


def _spelt_as_in(mapping: dict[Any, Any], key: str) -> str:
    return next((known for known in mapping if str(known).lower() == key.lower()), key)


def load_yaml(path: Path, model: type[Model], overrides: Sequence[str] = ()) -> Model:
    """Read `path` as `model`, or raise BadInput."""
    document = Document(path)
    document.override(overrides)
    return document.validate(model)
