"""What was tested: the version, the label, and the hash of every file."""

import ast
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from closecall import __version__
from closecall.campaign.settings import Campaign
from closecall.errors import BadInput
from closecall.pedestrian.settings import PedestrianSettings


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


def _hash(path: Path) -> str:
    """SHA-256 of a file, or of the hashes of a folder's files."""
    if path.is_dir():
        return hashlib.sha256("".join(_hash(entry) for entry in sorted(path.iterdir())).encode()).hexdigest()
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
