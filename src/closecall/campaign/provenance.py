"""What was tested: recorded with the results, and held fixed by a resume."""

import ast
import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from closecall import __version__
from closecall.campaign.settings import Campaign
from closecall.errors import BadInput
from closecall.pedestrian.settings import PedestrianSettings

MAY_CHANGE = ("budget", "engine")


def tested(campaign: Campaign) -> dict[str, Any]:
    """All but the simulator's version, which is known only once it runs."""
    return {
        "closecall": __version__,
        "label": campaign.label,
        "files": {str(path): _hash(path) for path in files_of(campaign)},
        **({"own_scene": _outline(campaign)} if ":" in campaign.scene else {}),
    }


def files_of(campaign: Campaign) -> list[Path]:
    """The files and folders that it names, and the modules that its Python files import from beside them."""
    files = list(dict.fromkeys(campaign.files()))
    for root, file in (pending := [(file.parent, file) for file in files if file.suffix == ".py"]):
        for module in _imported_by(file, root):
            if module not in files:
                files.append(module)
                pending.append((root, module))
    return files


def _imported_by(file: Path, root: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError):
        return  # whatever loads it says what is wrong
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, package = getattr(node, "level", 0), getattr(node, "module", None) or ""
            for alias in node.names:
                place = file.joinpath(*[".."] * level).resolve() if level else root
                for part in filter(None, f"{package}.{alias.name}".split(".")):
                    place /= part
                    yield from filter(Path.is_file, (place / "__init__.py", place.with_suffix(".py")))


def changed_files(recorded: dict[str, Any]) -> list[str]:
    """Those that were `tested`, and now differ or are gone."""
    files = recorded["files"].items()
    return [name for name, digest in files if not os.access(name, os.R_OK) or _hash(Path(name)) != digest]


def _outline(campaign: Campaign) -> dict[str, Any]:
    """Enough of a user's scene to read its results without its file."""
    return {
        "pedestrian": isinstance(campaign, PedestrianSettings),
        "inputs": {name: [float(it.low), float(it.high), it.unit] for name, it in campaign.input_specs().items()},
        "controlled": campaign.control() is not None,
        "caveats": campaign.caveats(),
    }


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


def differences(old: Any, new: Any, place: str = "") -> Iterator[tuple[str, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from differences(old.get(key), new.get(key), f"{place}.{key}" if place else key)
    elif old != new:
        yield place, repr(old), repr(new)


def _hash(path: Path) -> str:
    """SHA-256 of a file, or of the hashes of a folder's files."""
    if path.is_dir():
        return hashlib.sha256("".join(_hash(entry) for entry in sorted(path.iterdir())).encode()).hexdigest()
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
