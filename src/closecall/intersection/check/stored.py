"""Proves the cases in a file or a folder, after finding their maps and parents."""

from collections.abc import Iterator
from pathlib import Path

from closecall.errors import BadInput
from closecall.intersection.case import Case, Reference, load_case, load_cases
from closecall.intersection.check.proof import Checker, Proof
from closecall.intersection.roads.junction import junction_of


def check(place: Path, map: Path | None = None, parent: Path | None = None) -> Iterator[tuple[Path, Case, Proof]]:
    """Each case against its parent. `map` and `parent` are for files that have moved."""
    cases = load_cases(place)
    by_hash = {case.digest(): case for case in cases.values()}
    checkers: dict[tuple[str, str], Checker] = {}
    for file, case in cases.items():
        key = case.frame.map.file, case.frame.junction
        checkers[key] = checkers.get(key) or Checker(junction_of(case.frame, map))
        earlier = (by_hash.get(case.parent.sha256) or _parent(file, case.parent, parent)) if case.parent else None
        yield file, case, checkers[key].prove(case, earlier)


def _parent(child: Path, reference: Reference, given: Path | None) -> Case:
    file = given or Path(reference.file)
    if not file.is_file():
        raise BadInput(f"{child}: its parent is not at {file}. Say where it is with --parent")
    return load_case(file)
