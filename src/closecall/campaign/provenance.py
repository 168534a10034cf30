"""What was tested: recorded with the results, and held fixed by a resume."""

import hashlib
import os
from collections.abc import Iterator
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
        "files": {str(path): _hash(path) for path in campaign.files()},
        **({"own_scene": _outline(campaign)} if ":" in campaign.scene else {}),
    }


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
    """Both are a campaign's resolved settings with what was `tested` beside them."""
    for key, old, new in differences({**before, **dict.fromkeys(MAY_CHANGE)}, {**now, **dict.fromkeys(MAY_CHANGE)}):
        change = (
            f"{key.removeprefix('files.')} has changed" if key.startswith("files.") else f"{key} was {old}, not {new}"
        )
        raise BadInput(f"cannot resume {folder}: {change}. Only the budget and the engine may differ")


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
