"""An estimate's plots, as Plotly figures in plain dicts by caption: the report has no time to import Plotly."""

import html
from typing import Any

import numpy as np

from closecall.arrays import Flags, Floats
from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.campaign.store import Store
from closecall.methods.base import Feedback
from closecall.methods.estimate.limit import is_from_release_0_1

Figures = dict[str, dict[str, Any]]
PLOTTED = 2000  # the first runs
COLOURS = {"pass": "#8fa3b8", "fail": "#d1342f", "error": "#e8a100", "untested": "#8250df"}
ACCENT = "#1f6feb"
FOR_ANY_SYSTEM, IF_COMPLETE = "95 % interval for any system", "if every failure region has been found"


def figures(results: Results) -> Figures:
    with Store(results.folder) as store:
        maps, runs = store.fact("findings", {}).get("maps"), store.between(0, PLOTTED)
    columns = {name: runs.column(name) for name in runs.input_names}
    return figures_of(results.summary, maps, columns, runs)


def figures_of(
    summary: dict[str, Any], maps: dict[str, Any] | None, inputs: dict[str, Floats], outcomes: Runs | Feedback
) -> Figures:
    if "estimate" not in summary:
        return {}
    drawn = {"The estimate against runs": _progress(summary)}
    if maps:
        verdicts = {"fail": outcomes.failed, "error": outcomes.errored, "untested": outcomes.untested}
        verdicts = {"pass": ~np.any(list(verdicts.values()), axis=0)} | verdicts
        shown = [inputs[name][:PLOTTED] for name in maps["axes"]]
        runs = [_runs(verdict, shown, rows[:PLOTTED]) for verdict, rows in verdicts.items() if rows.any()]
        drawn["The surrogate's chance of failure, with all runs projected onto it"] = _map(
            maps, maps["surrogate"], "#f0928e", runs
        )
        drawn |= {f"Acquisition: {name}": _map(maps, z, ACCENT, []) for name, z in maps["acquisitions"].items()}
    return drawn


def _progress(summary: dict[str, Any]) -> dict[str, Any]:
    history = summary["estimate"]["history"]
    x, y = ([row[key] for row in history] for key in ("runs", "probability"))
    traces = [{"x": x, "y": y, "mode": "lines+markers", "name": "estimate", "line": {"color": ACCENT}}]
    top = 3 * y[-1]
    if summary["interval"] != [0, 1]:
        name = "95 % interval of release 0.1, with its assumption" if is_from_release_0_1(summary) else FOR_ANY_SYSTEM
        # A sharp interval that was later withdrawn is not shown.
        sharp = _band(history, "interval_if_complete", IF_COMPLETE, 0.3) if "interval_if_complete" in summary else []
        traces = [*_band(history, "interval", name, 0.12), *sharp, *traces]
        highest = max(row["interval"][1] for row in history)
        top = max(min(top, 1.1 * highest), 1.3 * summary["interval"][1])  # the first intervals would flatten the rest
    layout = {
        "xaxis": {"title": {"text": "runs"}, "rangemode": "tozero"},
        "yaxis": {"title": {"text": "failure probability"}, "range": [0, min(top, 1.05)], "exponentformat": "e"},
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
    }
    return {"data": [{"type": "scatter", **trace} for trace in traces], "layout": layout}


def _band(history: list[dict[str, Any]], key: str, name: str, opacity: float) -> list[dict[str, Any]]:
    rows = [row for row in history if key in row]
    low, high = np.array([row[key] for row in rows]).T.tolist()
    edge = {"x": [row["runs"] for row in rows], "mode": "lines", "line": {"width": 0}, "name": name}
    fill = {"fill": "tonexty", "fillcolor": f"rgba(31, 111, 235, {opacity})"}
    return [edge | {"y": low, "showlegend": False}, edge | {"y": high} | fill]


def _runs(verdict: str, columns: list[Floats], rows: Flags) -> dict[str, Any]:
    x = columns[0][rows]
    y = columns[1][rows] if len(columns) > 1 else np.full(len(x), float(verdict != "pass"))
    marker = {"color": COLOURS[verdict], "size": 5, "line": {"color": "white", "width": 0.5}}
    return {"type": "scatter", "mode": "markers", "name": verdict, "x": x.tolist(), "y": y.tolist(), "marker": marker}


def _map(maps: dict[str, Any], z: list[list[float]], colour: str, runs: list[dict[str, Any]]) -> dict[str, Any]:
    names, axes = [html.escape(name) for name in maps["axes"]], list(maps["axes"].values())  # Plotly reads markup
    if len(axes) == 1:
        field = {"type": "scatter", "mode": "lines", "x": axes[0], "y": z[0], "line": {"color": colour}}
    else:
        field = {"type": "heatmap", "x": axes[0], "y": axes[1], "z": z, "zmin": 0, "zsmooth": "best"}
        field |= {"colorscale": [[0, "#ffffff"], [1, colour]], "colorbar": {"thickness": 10}}
    fixed = [f"{html.escape(name)} {value:.3g}" for name, value in maps["fixed"].items()]
    where = f"<br><sub>the plane at {', '.join(fixed[:4])}{', …' * (len(fixed) > 4)}</sub>" if fixed else ""
    layout = {
        "xaxis": {"title": {"text": names[0] + where}, "automargin": True},
        "yaxis": {"title": {"text": "".join(names[1:])}},
        "showlegend": bool(runs),
        "legend": {"orientation": "h", "y": 1.1},
    }
    return {"data": [field | {"showlegend": False}, *runs], "layout": layout}
