"""What was tested: the version, the label, and the hash of every file."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from closecall import __version__
from closecall.campaign.file_kinds import is_source
from closecall.campaign.settings import Campaign
from closecall.campaign.stack_files import StackFiles
from closecall.errors import BadInput, printable
from closecall.pedestrian.settings import PedestrianSettings

MOST_BYTES = 250_000_000  # of data that merely lies near the stack. The larger files go by their size and date
_BY_DATE, _LINK = "not taken: ", "of none: a link to "


def tested(campaign: Campaign, stack: StackFiles | None = None) -> dict[str, Any]:
    """All but the simulator's version, which is known only once it runs."""
    stack = stack or StackFiles(campaign)
    named = {*campaign.files(), *stack.named}
    nearby_data = {file: _size_of_data(file) for file in stack.files if file not in named and not is_source(file)}
    digests, total = {}, 0
    for file in sorted(nearby_data, key=nearby_data.__getitem__):
        total += nearby_data[file]
        with suppress(BadInput, OSError):  # it has gone since it was listed
            if nearby_data[file]:
                digests[file] = digest_of(file) if total <= MOST_BYTES else _size_and_date(file)
    files = dict.fromkeys([*campaign.files(), *stack.files])
    hashed = {str(it): digests.get(it) or digest_of(it) for it in files if it in digests or it not in nearby_data}
    return {
        "closecall": __version__,
        "label": campaign.label,
        "files": hashed | {str(link): _target_of(link) for link in stack.links},
        **({} if stack.is_complete else {"files_are_incomplete": True}),
        **({"own_scene": _outline(campaign)} if ":" in campaign.scene else {}),
    }


def _size_of_data(file: Path) -> int:
    """0 for a file that holds nothing for a stack to load: an empty one, or that which takes our own output."""
    with suppress(OSError, ValueError, AttributeError):
        if any(os.path.samestat(file.stat(), os.fstat(stream.fileno())) for stream in (sys.stdout, sys.stderr)):
            return 0
    return file.stat().st_size if file.exists() else 0


def changed_files(recorded: dict[str, Any]) -> list[str]:
    """Those that were `tested`, and now differ or are gone."""
    return [name for name, digest in recorded["files"].items() if not has_digest(Path(name), digest)]


def has_digest(path: Path, digest: str) -> bool:
    if digest.startswith(_LINK):
        return path.is_symlink() and digest == _target_of(path)
    return os.access(path, os.R_OK) and digest == (_size_and_date if digest.startswith(_BY_DATE) else digest_of)(path)


def _outline(campaign: Campaign) -> dict[str, Any]:
    """Enough of a user's scene to read its results without its file."""
    return {
        "pedestrian": isinstance(campaign, PedestrianSettings),
        "inputs": {name: [float(it.low), float(it.high), it.unit] for name, it in campaign.input_specs().items()},
        "controlled": campaign.control() is not None,
        "caveats": campaign.caveats(),
    }


def digest_of(path: Path, length: int = sys.maxsize) -> str:
    """SHA-256 of a file, or of its first `length` bytes, or of the hashes of a folder's files."""
    if path.is_dir():
        return hashlib.sha256("".join(digest_of(entry) for entry in sorted(path.iterdir())).encode()).hexdigest()
    digest = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(min(length, 1 << 18)):
                digest.update(block)
                length -= len(block)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    return digest.hexdigest()


def _target_of(link: Path) -> str:
    """From the link's own folder, so that a move of both is no change. The target has a hash of its own."""
    return _LINK + printable(os.path.relpath(os.path.realpath(link), link.parent))


def _size_and_date(file: Path) -> str:
    return f"{_BY_DATE}{file.stat().st_size} bytes, modified at {file.stat().st_mtime_ns} ns"
