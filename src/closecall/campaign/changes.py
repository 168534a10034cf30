"""How two resolved campaigns differ, and which differences a resume allows. A file that has only moved is none."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from closecall import __version__
from closecall.errors import BadInput

MAY_CHANGE = ("budget", "engine")


def differences(old: Any, new: Any, place: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from differences(old.get(key), new.get(key), f"{place}.{key}" if place else key)
    elif old != new:
        yield place, repr(old), repr(new)


def refuse_other_version(folder: Path, version: str) -> None:
    if version != __version__:
        raise BadInput(
            f"cannot resume {folder}: closecall {version} made it, and this is {__version__}. "
            "`closecall report` still reads it, and `closecall regress` runs its cases again"
        )


def refuse_changes(folder: Path, before: dict[str, Any], now: dict[str, Any], moves: dict[str, str]) -> None:
    """Both are a campaign's resolved settings with what was `tested` beside them. `moves` gives files' new places."""
    ignored = dict.fromkeys([*MAY_CHANGE, "files", "files_are_incomplete"])
    for key, old, new in differences(with_paths_moved(before | ignored, moves), now | ignored):
        if key == "method.max_probability" and new == "None":
            raise BadInput(f"cannot resume {folder} without its limit: give --max-probability {old} again, or another")
        if key == "method.max_probability" or (key == "method.precision" and _stops_later(old, new)):
            continue  # neither changes a run
        if key.endswith(".folder") and _is_moved_folder(old.strip("'"), new.strip("'"), moves):
            continue
        if key.partition(".")[0] not in before:
            raise BadInput(f"cannot resume {folder}: it was made before the setting {key.partition('.')[0]} existed")
        raise refusal(folder, f"{key} was {old}, not {new}")


def _stops_later(old: str, new: str) -> bool:
    return new == "None" or (old != "None" and float(new) < float(old))


def refusal(folder: Path, change: str) -> BadInput:
    return BadInput(f"cannot resume {folder}: {change}. A resume may add runs, but not change what is tested")


def new_places(before: dict[str, str], now: dict[str, str]) -> dict[str, str]:
    """Where each file is now. Both give digests by path. A file that cannot be found is left out."""
    by_name, by_digest = defaultdict(list), {}
    for file in now.keys() - before.keys():
        by_name[Path(file).name].append(file)
        by_digest[now[file]] = file
    places = {}
    for file, digest in before.items():
        namesakes = [file] if file in now else by_name[Path(file).name]
        if place := max(namesakes, key=partial(_shared_ending, file), default=by_digest.get(digest)):
            places[file] = place
    return places


def _shared_ending(one: str, other: str) -> int:
    """How many names two paths have in common at their ends."""
    return len(list(takewhile(bool, map(str.__eq__, reversed(one.split("/")), reversed(other.split("/"))))))


def _is_moved_folder(old: str, new: str, moves: dict[str, str]) -> bool:
    """A stack's working folder has no hash. It counts as moved if it is gone, or if its files went along."""
    went_along = (os.path.relpath(was, old) == os.path.relpath(now, new) for was, now in moves.items())
    return not Path(old).exists() or any(went_along)


def with_paths_moved(settings: Any, moves: Mapping[str, str]) -> Any:
    """Resolved settings with new places for files and their folders: alone, in `file.py:Class` or `option=file`."""
    moves = {
        str(was): str(now)
        for old, new in moves.items()
        for was, now in islice(zip(Path(old).parents, Path(new).parents, strict=False), _shared_ending(old, new) or 1)
    } | dict(moves)

    def moved(text: str) -> str:
        option, equals, value = text.rpartition("=")
        file, colon, name = text.rpartition(":")
        if text in moves:
            return moves[text]
        return option + equals + moves[value] if value in moves else moves.get(file, file) + colon + name

    return _with_texts(settings, moved)


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _with_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
