"""Reads users' files within a limit."""

from pathlib import Path

from closecall.errors import BadInput


def read_limited(path: Path, limit: int) -> bytes:
    """A pipe or a device has no size to ask for, so the reading stops at the limit too."""
    try:
        with path.open("rb") as file:
            if path.stat().st_size > limit or len(content := file.read(limit + 1)) > limit:
                raise BadInput(f"{path}: larger than the limit of {limit:,} bytes")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    return content
