"""The results folder: made new or checked for a resume, never overwritten, and written by one process at a time."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from closecall.campaign import store
from closecall.campaign.changes import MAY_CHANGE, new_places, refusal, refuse_changes, refuse_other_version
from closecall.campaign.file import RESOLVED_NAME, as_yaml
from closecall.campaign.file_kinds import is_source
from closecall.campaign.plan import Plan
from closecall.campaign.provenance import has_digest, tested
from closecall.campaign.stack_files import StackFiles
from closecall.campaign.store import Store
from closecall.campaign.watch import pattern_of
from closecall.errors import BadInput, CannotFinish, require_utf8
from closecall.guard import from_start

RERUN_NAME = "rerun.csv"  # the table that `closecall regress` puts in a new folder, before the store


def new_folder(parent: Path, stem: str) -> Path:
    """A folder that did not exist, named for the campaign and the time."""
    parent, prefix = from_start(parent), f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
    require_utf8(parent / prefix)
    try:
        parent.mkdir(parents=True, exist_ok=True)
        (parent / prefix).mkdir()
    except FileExistsError:
        return Path(tempfile.mkdtemp(prefix=f"{prefix}-", dir=parent))
    except OSError as error:
        raise BadInput(f"cannot make a results folder in {parent}: {error.strerror}") from None
    return parent / prefix


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The kernel drops the lock when its process ends, however it ends."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BadInput(f"another campaign is writing {folder}") from None
        yield
    finally:
        os.close(handle)


@contextmanager
def replacing(path: Path) -> Iterator[IO[str]]:
    """A text file that takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def prepare(plan: Plan, folder: Path, *, resume: bool) -> None:
    """Leave `folder` with a store and the resolved campaign, ready for the loop."""
    require_utf8(folder, *plan.campaign.files())
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the results folder {folder}: {error.strerror}") from None
    resolved, stack = plan.campaign.resolved(), StackFiles(plan.campaign)
    under_test = tested(plan.campaign, stack)
    with locked(folder):
        if resume and (folder / store.NAME).exists():
            with Store(folder) as stored:  # not yet writable, so that a refusal leaves the file as it is
                before, recorded = stored.fact("campaign"), stored.fact("tested")
                refuse_other_version(folder, recorded["closecall"])
                stored.check()
                places = new_places(recorded["files"], under_test["files"])
                _refuse_edits(stored, places, under_test["files"], stack)
                refuse_changes(folder, before | recorded, resolved | under_test, places)
                if plan.runs is not None and plan.runs <= stored.last_run():
                    raise BadInput(f"cannot resume {folder}: it holds more runs than the budget of {plan.runs}")
            # Files may have moved. A new budget is noted only once the method has taken to it.
            under_test["files"] = {places.get(file, file): digest for file, digest in recorded["files"].items()}
            with Store(folder, writable=True) as stored:
                stored.note(campaign=resolved | {key: before[key] for key in MAY_CHANGE}, tested=under_test)
        elif any(not entry.name.endswith(".draft") and entry.name != RERUN_NAME for entry in folder.iterdir()):
            advice = "resume it, or choose another" if (folder / store.NAME).exists() else "choose another"
            raise BadInput(f"{folder} is not empty, and results are never overwritten: {advice}")
        else:
            names = {"inputs": plan.input_names, "values": plan.scene.values, "objectives": plan.scene.objectives}
            Store.create(folder, {"campaign": resolved, "tested": under_test, **names})
        write_resolved(folder, resolved)


def _refuse_edits(stored: Store, places: dict[str, str], files: dict[str, str], stack: StackFiles) -> None:
    """`files` are the digests now, and `places` says which of them each recorded file has become."""
    folder = stored.path.parent
    for file, digest in stored.fact("tested")["files"].items():
        place = places.get(file, file)
        if files.get(place) != digest and not has_digest(Path(place), digest):
            raise refusal(folder, f"{place} has changed" if Path(place).exists() else f"{file} is gone")
    if not stack.is_complete:
        return  # a file that seems new may only have been beyond the limit before
    outputs = set(stored.fact("stack_writes", []))
    for file in sorted(files.keys() - places.values()):
        may_be_loaded = is_source(Path(file)) or any(map(Path(file).is_relative_to, stack.named))
        if may_be_loaded and pattern_of(file) not in outputs:
            raise refusal(folder, f"{file} is new, and the stack may load it")


def write_resolved(folder: Path, resolved: dict[str, Any]) -> None:
    """Only if it differs, since the disk may be full."""
    path, text = folder / RESOLVED_NAME, as_yaml(resolved)
    try:
        if not path.exists() or path.read_bytes() != text.encode():
            with replacing(path) as file:
                file.write(text)
    except OSError as error:
        raise CannotFinish(f"cannot write in {folder}: {error.strerror}") from None
