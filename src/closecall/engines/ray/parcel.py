"""Files on their way between machines that share no folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from closecall.campaign.changes import with_paths_moved
from closecall.campaign.file_kinds import is_source
from closecall.campaign.references import is_system
from closecall.campaign.settings import Campaign
from closecall.campaign.stack_files import StackFiles
from closecall.errors import BadInput

MAX_BYTES = 1_000_000_000

Files = dict[str, tuple[bytes, int]]  # content and mode, by path


def pack(paths: Iterable[Path], root: Path) -> Files:
    return {str(path.relative_to(root)): (path.read_bytes(), path.stat().st_mode) for path in paths}


def unpack(files: Files, root: Path) -> None:
    for name, (content, mode) in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
        (root / name).chmod(mode)


def files_in(path: Path) -> list[Path]:
    return [file for file in path.rglob("*") if file.is_file()] if path.is_dir() else [path]


@dataclass(frozen=True)
class Parcel:
    """The files that a campaign names, and the code and parameters of its stack."""

    named: list[str]
    files: Files

    @classmethod
    def of(cls, campaign: Campaign) -> "Parcel":
        sources = [file for file in StackFiles(campaign).files if is_source(file) and not is_system(file)]
        named = list(dict.fromkeys([*campaign.files(), *sources]))
        files = [file for path in named for file in files_in(path)]
        if sum(file.stat().st_size for file in files) > MAX_BYTES:
            raise BadInput(f"the files that the campaign names pass the limit of {MAX_BYTES:,} bytes for a cluster")
        return cls([str(path) for path in named], pack(files, Path("/")))

    def opened(self, settings: dict[str, Any], root: Path) -> dict[str, Any]:
        """`settings` for this machine. Unless it has all the files in their own places, they go below `root`."""
        if all(_holds(Path("/", name), content) for name, (content, _) in self.files.items()):
            unpacked = {}
        else:
            unpack(self.files, root)
            unpacked = {path: f"{root}{path}" for path in self.named}
        for stack in settings.values():
            if isinstance(stack, dict) and isinstance(stack.get("folder"), str):
                folder = Path(f"{root}{stack['folder']}")
                if folder.exists() or not Path(stack["folder"]).exists():
                    folder.mkdir(parents=True, exist_ok=True)
                    unpacked[stack["folder"]] = str(folder)
        return with_paths_moved(settings, unpacked)


def _holds(file: Path, content: bytes) -> bool:
    try:
        return file.read_bytes() == content
    except OSError:
        return False
