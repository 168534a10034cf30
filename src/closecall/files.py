"""Finds users' files, and reads them within a limit."""

import os
from pathlib import Path

from closecall.errors import BadInput


def full_path(path: Path | str, base: Path = Path()) -> Path:
    """With ~ and links resolved, counted from `base`. It need not exist, but it must be a name that a file can have."""
    shown = repr(text if len(text := str(path)) <= 200 else f"{text[:60]}...")
    try:
        found = Path(os.path.realpath(base / Path(path).expanduser()))
        found.exists()  # raises for a name that is too long, and for a folder that may not be entered
    except RuntimeError:
        raise BadInput(f"{shown} begins with the home folder of a user who does not exist") from None
    except ValueError:
        raise BadInput(f"{shown} holds a character that no path can have") from None
    except OSError as error:
        raise BadInput(f"{shown}: {error.strerror}") from None
    return found


def read_limited(path: Path, limit: int) -> bytes:
    """A pipe or a device has no size to ask for, so the reading stops at the limit too."""
    try:
        with path.open("rb") as file:
            if path.stat().st_size > limit or len(content := file.read(limit + 1)) > limit:
                raise BadInput(f"{path}: larger than the limit of {limit:,} bytes")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    return content
