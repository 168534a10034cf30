"""How two resolved campaigns differ, and which differences a resume allows. A file that has only moved is none."""

import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from closecall.errors import BadInput

MAY_CHANGE = ("budget", "engine")


def differences(old: Any, new: Any, place: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from differences(old.get(key), new.get(key), f"{place}.{key}" if place else key)
    elif old != new:
        yield place, repr(old), repr(new)


def refuse_changes(folder: Path, before: dict[str, Any], now: dict[str, Any]) -> None:
    """Both are a campaign's resolved settings with what was `tested` beside them. Files may have moved."""
    moves = dict(zip(before["files"], now["files"], strict=False)) if len(before["files"]) == len(now["files"]) else {}
    before = with_paths_moved({**before, "files": None}, moves) | {
        "files": {moves.get(path, path): digest for path, digest in before["files"].items()}
    }
    for key, old, new in differences({**before, **dict.fromkeys(MAY_CHANGE)}, {**now, **dict.fromkeys(MAY_CHANGE)}):
        if key.endswith(".folder") and _is_moved_folder(old.strip("'"), new.strip("'"), moves):
            continue
        change = (
            f"{key.removeprefix('files.')} has changed" if key.startswith("files.") else f"{key} was {old}, not {new}"
        )
        raise BadInput(f"cannot resume {folder}: {change}. Only the budget and the engine may differ")


def _is_moved_folder(old: str, new: str, moves: dict[str, str]) -> bool:
    """A stack's working folder has no hash. It counts as moved if it is gone, or if its files went along."""
    went_along = (os.path.relpath(was, old) == os.path.relpath(now, new) for was, now in moves.items())
    return not Path(old).exists() or any(went_along)


def with_paths_moved(settings: Any, moves: Mapping[str, str]) -> Any:
    """Resolved settings with new places for files and their folders: alone, in `file.py:Class` or `option=file`."""
    moves = {str(Path(old).parent): str(Path(new).parent) for old, new in moves.items()} | dict(moves)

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
