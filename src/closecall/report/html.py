"""report.html: one file, which asks nothing of the network."""

import importlib.util
import math
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import numpy as np
import orjson

from closecall.campaign.cells import BINS, first_in_cell
from closecall.campaign.file import RESOLVED_NAME
from closecall.campaign.folder import replacing
from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.report import estimate
from closecall.report.films import Projector
from closecall.report.matrix import ncap_matrix
from closecall.report.objections import objections
from closecall.report.plots import PLOTTED, plot_data, units_of
from closecall.report.regions import LEAST, Regions
from closecall.report.survey import Survey
from closecall.report.text import counted, findings, replay_command

if TYPE_CHECKING:
    from closecall.report.ladder import Ladder

PAGE = Path(__file__).parent / "page"
CASES = 6
TITLE_LENGTH = 50
NOTED = ("margin", "impact_speed", "warning_time", "clearance")


def write_html(results: Results, surveyed: Survey, regions: Regions | None) -> None:
    ladder, projector = _ladder(results), Projector(results)
    shown = ladder.shown if ladder else _worst_cases(results, surveyed)
    data = plot_data(results, surveyed) | {
        "films": [projector.film(shown, row) for row in range(len(shown))],
        "roads": ladder.roads if ladder else None,
        "figures": estimate.figures(results),
        "replay": replay_command(results, 0).removesuffix("0"),
    }
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PAGE), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    templates.filters |= {"counted": counted, "thousands": "{:,}".format}
    page = templates.get_template("report.html.j2").stream(
        summary=results.summary,
        campaign=results.campaign,
        settings=(results.folder / RESOLVED_NAME).read_text("utf-8"),
        titles=_titles(results),
        tiles=_tiles(results),
        objections=objections(results),
        findings=findings(results),
        estimated=results.campaign.method.describe(results.summary) if results.summary["method"] == "estimate" else [],
        regions=regions,
        cases=[_case(results, shown, row) for row in range(len(shown))],
        matrix=ncap_matrix(results),
        ladder=ladder,
        limits={"least": LEAST, "plotted": PLOTTED, "bins": BINS},
        data=data,
        # With no "<" in it, no text in the data can end its element.
        json=orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c"),
        style=(PAGE / "report.css").read_text("utf-8"),
        scripts=[script.read_text("utf-8") for script in (PAGE / "player.js", _plotly(), PAGE / "plots.js")],
    )
    with replacing(results.folder / "report.html") as file:
        file.writelines(page)


def _titles(results: Results) -> list[str]:
    """The verdict in words: the headline, and then what is shown beside it."""
    summary, titles = results.summary, [objection.title for objection in objections(results)]
    if summary["failures"]:
        titles.append(f"{counted(summary['failures'], 'failure')} found")
    if results.brakes_too_readily:
        titles.append("Too many false alarms")
    if results.misses_limit:
        titles.append(f"A failure probability above {summary['max_probability']:g} is not ruled out")
    return titles or ["No failure found" if results.is_whole else "No verdict"]


def _tiles(results: Results) -> dict[str, str]:
    """The counts in the header, by their captions."""
    summary, keys = results.summary, ["runs", "distinct_failures", "avoidable", "false_alarms"]
    if results.campaign.scene == "intersection":
        keys.remove("distinct_failures")
    tiles = {key: "unknown" if key in results.unknown_counts else f"{summary[key]:,}" for key in keys if key in summary}
    if summary.get("avoidability_unknown") and "avoidable" not in results.unknown_counts:
        tiles["avoidable"] += f" to {summary['avoidable'] + summary['avoidability_unknown']:,}"
    return {key.replace("_", " "): text for key, text in tiles.items()}


def _worst_cases(results: Results, surveyed: Survey) -> Runs:
    """Up to half are kept for avoidable failures, which say the most. With no failure, the closest distinct passes."""
    if len(results.worst):
        avoidable = np.flatnonzero(results.worst.column("avoidable") == 1)[: CASES // 2].tolist()
        rows = dict.fromkeys([*avoidable, *range(min(len(results.worst), CASES))])
        return results.worst[sorted(list(rows)[:CASES])]
    return surveyed.closest[first_in_cell(surveyed.closest, results.campaign.ranges())[:CASES]]


def _case(results: Results, runs: Runs, row: int) -> dict[str, Any]:
    values, units = runs.values_of(row), units_of(results)
    hit_obstacle = values.get("hit_obstacle") == 1  # `detection` and `warning_time` are about the pedestrian alone
    notes = {
        "never detected": values.get("detection") == 0 and results.campaign.perception() and not hit_obstacle,
        "never slowed": values.get("braked") == 0,
        "false alarm": values.get("false_alarm") == 1,
        "avoidable": values.get("avoidable") == 1,
        "unavoidable": values.get("avoidable") == 0,
    }
    numbers = runs.inputs_of(row) | {name: values[name] for name in NOTED if not math.isnan(values.get(name, math.nan))}
    if hit_obstacle:
        numbers.pop("warning_time", None)
    return {
        "run": runs.run[row],
        "verdict": runs[row : row + 1].verdicts[0],
        "title": _title(results, runs, row),
        "reason": runs.reason[row],
        "notes": [note for note, applies in notes.items() if applies],
        "numbers": {name: f"{number:.3g} {units.get(name, '')}" for name, number in numbers.items()},
        "command": replay_command(results, runs.run[row]),
    }


def _title(results: Results, runs: Runs, row: int) -> str:
    values = runs.values_of(row)
    if values.get("collision") == 1 and not math.isnan(values.get("impact_speed", math.nan)):
        what = "an obstacle " if values.get("hit_obstacle") == 1 else ""
        return f"Hit {what}at {values['impact_speed']:.1f} m/s"
    step = f"Step {runs.column('step')[row]:g}. " if results.campaign.scene == "intersection" else ""
    reason = runs.reason[row] or f"Margin {values['margin']:.2f} {units_of(results).get('margin', '')}"
    return textwrap.shorten(step + reason, TITLE_LENGTH, placeholder=" …")


def _ladder(results: Results) -> "Ladder | None":
    if results.campaign.scene != "intersection":
        return None
    from closecall.report.ladder import ladder_of

    return ladder_of(results)


def _plotly() -> Path:
    """Plotly's script, found without the cost of importing it."""
    spec = importlib.util.find_spec("plotly")
    assert spec and spec.origin
    return Path(spec.origin).parent / "package_data/plotly.min.js"
