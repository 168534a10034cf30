"""closecall examples, closecall schema"""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from closecall.errors import BadInput, CannotFinish


def examples(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy the example campaigns and stacks into a new folder."""
    prefixes: list[Path | str] = [
        *Path(__file__).parents,
        *os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep),
        sys.prefix,
    ]
    share = next((it for prefix in prefixes if (it := Path(prefix, "share/closecall")).is_dir()), None)
    if share is None:
        raise CannotFinish("closecall is not installed here; the examples are in its checkout, in config/")
    if folder.exists():
        raise BadInput(f"{folder} exists; name a new folder")
    for name in "config", "examples":
        shutil.copytree(share / name, folder / name)
    print(f"Try: closecall run {folder / 'config/aeb.yaml'}")


def schema() -> None:
    """Print the JSON Schema of campaign files, for editors."""
    from closecall.campaign.schema import campaign_schema

    print(json.dumps(campaign_schema(), indent=1))
