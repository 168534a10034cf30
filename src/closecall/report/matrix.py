"""The results of a Euro NCAP grid, as speed against impact location."""

from dataclasses import dataclass

import numpy as np

from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.campaign.store import Store
from closecall.pedestrian.ncap import KMH, NcapSettings


@dataclass(frozen=True)
class Cell:
    """The worst of the runs at one point of the grid."""

    verdict: str  # a run's, or missing
    text: str
    run: int | None = None


@dataclass(frozen=True)
class Matrix:
    locations: dict[int, str]  # per cent: standard or extended
    rows: dict[int, list[Cell]]  # by km/h


def ncap_matrix(results: Results) -> Matrix | None:
    """None unless the campaign ran a table with points of a grid."""
    scene = results.campaign
    if not isinstance(scene, NcapSettings) or scene.method.name != "table":
        return None
    locations = dict(
        sorted((dict.fromkeys(scene.standard, "standard") | dict.fromkeys(scene.extended, "extended")).items())
    )
    with Store(results.folder) as store:
        runs = store.runs()
    places = runs.columns(["car_speed", "impact_location"])
    rows = {
        speed: [_cell(runs[np.isclose(places, [speed * KMH, at], atol=0.005).all(axis=1)]) for at in locations]
        for speed in scene.speeds
    }
    return Matrix(locations, rows) if any(cell.run is not None for row in rows.values() for cell in row) else None


def _cell(runs: Runs) -> Cell:
    if not len(runs):
        return Cell("missing", "not run")
    if runs.errored.any():
        return Cell("error", "error", int(runs.run[runs.errored][0]))
    impacts = runs.column("impact_speed")
    worst = np.lexsort([runs.column("margin"), -impacts, ~runs.untested, ~runs.failed])[0]
    text = f"hit at {impacts[worst] / KMH:.0f} km/h" if runs.column("collision")[worst] else "no contact"
    text = "cut short" if runs.untested[worst] else text
    text += ", false alarm" * bool(runs.column("false_alarm").any())
    repeats = f" ({runs.failed.sum()} of {len(runs)} fail)" if len(runs) > 1 else ""
    return Cell(runs.verdicts[worst], text + repeats, int(runs.run[worst]))
