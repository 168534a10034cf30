"""The files of one export."""

from datetime import datetime
from functools import cache
from pathlib import Path

import jinja2
import numpy as np

from closecall.export.staging import AXLE, Staging, at_origin
from closecall.report.junit import xml_safe

LANE = 3.5  # m
SPARE = 30.0  # m of road before and after the ego's way


def files_of(name: str, staging: Staging, date: datetime, *, witness: bool) -> dict[str, bytes]:
    """By file name: the OpenSCENARIO file and its road, and at a junction a Scenic program.

    The ego is left to the stack under test, unless it is to follow its path as a `witness`.
    """
    road = f"{staging.map.stem if staging.map else name}.xodr"
    moving = [mover for mover in staging.others if np.ptp(mover.path[:, 1:], axis=0).any() or mover.leaves]
    driven = [staging.ego, *moving] if witness else moving
    values = {"staging": staging, "road": road, "date": date, "driven": driven}
    files = {f"{name}.xosc": _render("scenario.xosc.j2", **values)}
    if staging.map is None:
        return files | {road: _render("straight.xodr.j2", **_straight_road(staging))}
    return files | {
        road: staging.map.read_bytes(),
        f"{name}.scenic": _render("program.scenic.j2", **values, witness=witness),
    }


def _straight_road(staging: Staging) -> dict[str, float]:
    """The ego is in the middle of the right lane, and the pavements reach as far as anything goes."""
    _, x, y, heading = staging.ego.path[0]
    start, forward = complex(x, y), np.exp(1j * heading)  # points as complex numbers: a product turns them
    paths = np.vstack([mover.path for mover in (staging.ego, *staging.others)])
    places = (paths[:, 1] + 1j * paths[:, 2] - start) / forward
    origin = start + forward * complex(places.real.min() - SPARE, LANE / 2)
    length, pavement = np.ptp(places.real) + 2 * SPARE, np.abs(places.imag).max() + 1
    return {
        "x": origin.real,
        "y": origin.imag,
        "heading": heading,
        "length": length,
        "lane": LANE,
        "pavement": pavement,
    }


def _render(template: str, **values: object) -> bytes:
    return xml_safe(_templates().get_template(template).render(values)).encode()


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=jinja2.select_autoescape(["xosc.j2", "xodr.j2"]),
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: round(float(value), 5) + 0.0 if isinstance(value, float) else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals |= {"at_origin": at_origin, "AXLE": AXLE}
    templates.filters["literal"] = repr
    return templates
