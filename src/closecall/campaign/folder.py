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
from closecall.campaign.changes import MAY_CHANGE, refuse_changes
from closecall.campaign.file import RESOLVED_NAME, as_yaml
from closecall.campaign.plan import Plan
from closecall.campaign.provenance import tested
from closecall.campaign.store import Store
from closecall.errors import BadInput, CannotFinish

RERUN_NAME = "rerun.csv"  # the table that `closecall regress` puts in a new folder, before the store


def new_folder(parent: Path, stem: str) -> Path:
    """A folder that did not exist, named for the campaign and the time."""
    prefix = f"{stem}-{datetime.now():%Y%m%d-%H%M%S}"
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
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def prepare(plan: Plan, folder: Path, *, resume: bool) -> None:
    """Leave `folder` with a store and the resolved campaign, ready for the loop."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the results folder {folder}: {error.strerror}") from None
    resolved, under_test = plan.campaign.resolved(), tested(plan.campaign)
    with locked(folder):
        if resume and (folder / store.NAME).exists():
            with Store(folder, writable=True) as stored:
                before = stored.fact("campaign")
                refuse_changes(folder, before | stored.fact("tested"), resolved | under_test)
                if plan.runs is not None and plan.runs <= stored.last_run():
                    raise BadInput(f"cannot resume {folder}: it holds more runs than the budget of {plan.runs}")
                # Files may have moved. A new budget is noted only once the method has taken to it.
                stored.note(campaign=resolved | {key: before[key] for key in MAY_CHANGE}, tested=under_test)
        elif any(not entry.name.endswith(".draft") and entry.name != RERUN_NAME for entry in folder.iterdir()):
            advice = "resume it, or choose another" if (folder / store.NAME).exists() else "choose another"
            raise BadInput(f"{folder} is not empty, and results are never overwritten: {advice}")
        else:
            names = {"inputs": plan.input_names, "values": plan.scene.values, "objectives": plan.scene.objectives}
            Store.create(folder, {"campaign": resolved, "tested": under_test, **names})
        write_resolved(folder, resolved)


def write_resolved(folder: Path, resolved: dict[str, Any]) -> None:
    """Only if it differs, since the disk may be full."""
    path, text = folder / RESOLVED_NAME, as_yaml(resolved)
    try:
        if not path.exists() or path.read_bytes() != text.encode():
            with replacing(path) as file:
                file.write(text)
    except OSError as error:
        raise CannotFinish(f"cannot write in {folder}: {error.strerror}") from None
