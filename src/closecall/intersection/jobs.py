"""From files to files: what `new` and `extend` do."""

import time
from pathlib import Path

from closecall.documents import load_yaml
from closecall.errors import BadInput, CannotFinish
from closecall.intersection.case import Case, Reference, load_case, refuse_to_overwrite, save_case
from closecall.intersection.config import Extension, FirstCase, empty_case, map_reference
from closecall.intersection.generate.request import Addition, Request
from closecall.intersection.generate.search import Found, Generator
from closecall.intersection.roads.junction import Junction, junction_of
from closecall.intersection.roads.network import Network, find_map


def new(config: Path, output: Path) -> Found:
    settings = load_yaml(config, FirstCase)
    refuse_to_overwrite(output)
    junction = Junction(Network(find_map(settings.map, config.parent)), settings.junction)
    empty = empty_case(junction, settings.rules, settings.ego, settings.horizon, settings.stop_signs)
    found = _add_cars(junction, empty, settings)
    save_step(found.case, output, None)
    return found


def extend(input: Path, config: Path, output: Path, map: Path | None = None) -> Found:
    parent, settings = load_case(input), load_yaml(config, Extension)
    refuse_to_overwrite(output)
    junction = junction_of(parent.frame, map)
    if junction.network.sha256 != parent.frame.map.sha256:
        raise BadInput(f"{junction.network.file} is not the map that {input} was made on: the hashes differ")
    frame = parent.frame.model_copy(update={"map": map_reference(junction.network)})  # where the map is now
    found = _add_cars(junction, parent.model_copy(update={"frame": frame}), settings)
    save_step(found.case, output, input)
    return found


def _add_cars(junction: Junction, parent: Case, settings: Extension) -> Found:
    additions = [Addition(car.place(name, junction), tuple(car.exempt)) for name, car in settings.cars.items()]
    began = time.monotonic()
    found = Generator(junction, parent).extend(
        parent, Request(additions, settings.constraints), seed=settings.seed, deadline=began + settings.time_limit
    )
    if found is None:
        raise CannotFinish(
            f"none found in {time.monotonic() - began:.1f} s, with a time_limit of {settings.time_limit:g} s. "
            "The search does not try everything: other routes, spawns, limits, constraints or horizons may do"
        )
    return found


def save_step(case: Case, file: Path, parent_file: Path | None) -> None:
    """Saves a case with the name of its parent's file, which the generator does not know."""
    if case.parent and parent_file:
        case = case.model_copy(update={"parent": Reference(file=str(parent_file.resolve()), sha256=case.parent.sha256)})
    save_case(case, file)
