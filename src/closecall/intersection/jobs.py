"""From files to files: what `new`, `extend`, `ladder` and `check` do."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from closecall.documents import load_yaml
from closecall.errors import BadInput, CannotFinish
from closecall.intersection.case import Case, Reference, load_case, load_cases, refuse_to_overwrite, save_case
from closecall.intersection.check.proof import Checker, Proof
from closecall.intersection.config import Extension, FirstCase, empty_case
from closecall.intersection.roads.junction import Junction
from closecall.intersection.roads.network import Network, find_map

if TYPE_CHECKING:
    from closecall.intersection.generate.search import Found


def new(config: Path, output: Path) -> "Found":
    settings = load_yaml(config, FirstCase)
    refuse_to_overwrite(output)
    junction = Junction(Network(find_map(settings.map, config.parent)), settings.junction)
    empty = empty_case(junction, settings.rules, settings.ego, settings.horizon, settings.stop_signs)
    found = _add_cars(junction, empty, settings)
    save_step(found.case, output, None)
    return found


def extend(input: Path, config: Path, output: Path, map: Path | None = None) -> "Found":
    parent, settings = load_case(input), load_yaml(config, Extension)
    refuse_to_overwrite(output)
    junction = junction_of(parent, map)
    if junction.network.sha256 != parent.frame.map.sha256:
        raise BadInput(f"{junction.network.file} is not the map that {input} was made on: the hashes differ")
    found = _add_cars(junction, parent, settings)
    save_step(found.case, output, input)
    return found


def _add_cars(junction: Junction, parent: Case, settings: Extension) -> "Found":
    from closecall.intersection.generate.search import Addition, Generator  # `check` must not import a solver

    additions = [Addition(car.place(name, junction), tuple(car.exempt)) for name, car in settings.cars.items()]
    began = time.monotonic()
    found = Generator(junction, parent).extend(
        parent, additions, settings.constraints, seed=settings.seed, deadline=began + settings.time_limit
    )
    if found is None:
        raise CannotFinish(
            f"none found in {time.monotonic() - began:.1f} s, with a time_limit of {settings.time_limit:g} s. "
            "The search does not try everything: other routes, spawns, limits, constraints or horizons may do"
        )
    return found


def save_step(case: Case, file: Path, parent_file: Path | None) -> None:
    if case.parent and parent_file:
        case = case.model_copy(update={"parent": Reference(file=str(parent_file.resolve()), sha256=case.parent.sha256)})
    save_case(case, file)


def junction_of(case: Case, map: Path | None = None) -> Junction:
    try:
        file = find_map(map or case.frame.map.file)
    except BadInput as error:
        if map:
            raise
        raise BadInput(f"the case's map is no longer at {case.frame.map.file}: say where it is with --map") from error
    return Junction(Network(file), case.frame.junction)


def check(place: Path, map: Path | None = None, parent: Path | None = None) -> Iterator[tuple[Path, Case, Proof]]:
    """Proves a case, or each in a folder, against its parent."""
    cases = load_cases(place)
    by_hash = {case.digest(): case for case in cases.values()}
    checkers: dict[tuple[str, str], Checker] = {}
    for file, case in cases.items():
        key = case.frame.map.file, case.frame.junction
        checkers[key] = checkers.get(key) or Checker(junction_of(case, map))
        earlier = (by_hash.get(case.parent.sha256) or _parent(file, case.parent, parent)) if case.parent else None
        yield file, case, checkers[key].prove(case, earlier)


def _parent(child: Path, reference: Reference, given: Path | None) -> Case:
    file = given or Path(reference.file)
    if not file.is_file():
        raise BadInput(f"{child}: its parent is not at {file}. Say where it is with --parent")
    return load_case(file)
