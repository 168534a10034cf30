"""closecall score"""

from pathlib import Path
from typing import Annotated

import typer


def score(
    bag: Annotated[Path, typer.Argument(metavar="BAG")],
    campaign: Annotated[Path | None, typer.Option(help="Judge by this campaign, not the one in the bag.")] = None,
) -> None:
    """Print the objectives of each run in a rosbag, as CSV. Exit 3 if a run is not whole."""
    from closecall.bags.score import print_scores

    raise typer.Exit(0 if print_scores(bag, campaign) else 3)
