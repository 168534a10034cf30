"""closecall messages"""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def messages(folders: Annotated[list[Path], typer.Argument(metavar="PACKAGE...", help="Folders with msg/")]) -> None:
    """Build message packages for the ROS wheels. Use as: eval "$(closecall messages PACKAGE...)"."""
    from closecall.ros.messages import built

    for variable, value in built(*folders).items():
        print(f"export {variable}={shlex.quote(value)}")
