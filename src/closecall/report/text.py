"""The closing summary, for a terminal or a log."""

import math
import shlex

from closecall.campaign.results import FEWEST_CHANCES, Results
from closecall.pedestrian.settings import PedestrianSettings
from closecall.report.objections import objections
from closecall.report.steps import step_table

SHOWN = 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def headline(results: Results) -> str:
    summary = results.summary
    counts = [counted(summary["failures"], "failure"), counted(summary["errors"], "error")]
    if summary["untested"]:
        counts.append(f"{summary['untested']:,} untested")
    if "false_alarms" in results.unknown_counts:
        counts.append("false alarms unknown")
    elif "false_alarms" in summary:
        counts.append(counted(summary["false_alarms"], "false alarm") + " (too many)" * results.brakes_too_readily)
    if results.completed_by_retry:
        counts.append(f"{results.completed_by_retry:,} retried")
    state = "Finished" if summary["finished"] else "UNFINISHED"
    objected = "".join(f" {objection.title}. {objection.details}" for objection in objections(results))
    return f"{state}: {counted(summary['runs'], 'run')}, {', '.join(counts)}.{objected}"


def findings(results: Results) -> list[str]:
    """Sentences that qualify the headline."""
    summary, lines = results.summary, []
    if summary["stopped"]:
        lines.append(f"It stopped early: {summary['stopped']}. `--resume` goes on from here.")
    lines += [f"{counted(count, 'error')}: {cause}" for cause, count in list(summary["error_causes"].items())[:SHOWN]]
    lines += past_errors(results) + _unproved(results)
    if results.brakes_too_readily:
        lines.append(too_many_false_alarms(results))
    elif summary["runs"] and summary.get("needed_no_braking", FEWEST_CHANCES) < FEWEST_CHANCES:
        lines.append(f"False alarms were hardly tested: fewer than {FEWEST_CHANCES} runs could do without braking.")
    lines += results.campaign.method.describe(summary)
    if summary.get("avoidable") or summary.get("unavoidable"):
        unknown = f", {summary['avoidability_unknown']:,} unknown" if summary["avoidability_unknown"] else ""
        lines.append(
            f"With perfect perception: {summary['avoidable']:,} avoided, {summary['unavoidable']:,} not{unknown}."
        )
    collisions, with_obstacles = summary.get("collisions", 0), summary.get("obstacle_collisions", 0)
    if with_obstacles:
        pedestrians = f", and the pedestrian in {collisions - with_obstacles:,}" * (collisions > with_obstacles)
        lines.append(f"The car hit a standing body in {counted(with_obstacles, 'run')}{pedestrians}.")
    elif collisions not in (0, summary["failures"]):
        what = "hit the pedestrian" if isinstance(results.campaign, PedestrianSettings) else "collided"
        lines.append(f"The car {what} in {counted(collisions, 'run')}.")
    if measured := summary.get("response_time"):
        warning = " It is slower here than stated, so the results may flatter it." * (measured > summary["latency"])
        lines.append(f"The stack's latency: {summary['latency']:g} s stated, {measured:.3f} s measured.{warning}")
    elif "latency" in summary:
        lines.append(f"The stack's latency: {summary['latency']:g} s stated, and not measured.")
    return lines + summary["caveats"]


def _unproved(results: Results) -> list[str]:
    """What the runs leave open, short of an objection."""
    summary, lines = results.summary, []
    if summary["untested"]:
        runs = counted(summary["untested"], "run")
        lines.append(f"{runs} ended before the stack was put to the test, and might have failed: see runs.csv.")
    if summary.get("overlooked") and not summary["blind"]:
        runs = counted(summary["in_plain_view"], "run")
        lines.append(
            f"The stack never saw the pedestrian in {summary['overlooked']:,} of the {runs} with a plain view."
        )
    if summary["verdict"] == "pass" and "at_risk" in summary and getattr(results.campaign, "rule", "") != "undetected":
        lines.append(f"With no stack, {summary['at_risk']:,} of the {counted(summary['runs'], 'run')} would fail.")
    elif summary["verdict"] == "pass" and isinstance(results.campaign, PedestrianSettings) and "at_risk" not in summary:
        lines.append("These runs are from a release that did not record whether any scenario could lead to contact.")
    return lines


def past_errors(results: Results) -> list[str]:
    """Of runs that broke, and no longer count as errors."""
    lines = []
    for cause, runs in list(results.summary["retry_causes"].items())[:SHOWN]:
        numbers = ", ".join(map(str, runs[:SHOWN])) + ", …" * (len(runs) > SHOWN)
        lines.append(f"{counted(len(runs), 'run')} ({numbers}) ended only at a retry. The first try broke: {cause}")
    for cause, count in list(results.summary["dropped_errors"].items())[:SHOWN]:
        if cause != results.summary["stopped"]:  # which has its own line
            lines.append(f"Dropped, for a resume to run anew: {counted(count, 'error')}: {cause}")
    return lines


def too_many_false_alarms(results: Results) -> str:
    alarms, chances = results.summary["false_alarms"], results.summary["needed_no_braking"]
    return (
        f"Too many false alarms: the car braked in {alarms:,} of the {counted(chances, 'run')} that needed no braking. "
        f"The false_alarm_limit is a share of {results.campaign.false_alarm_limit:g}."
    )


def replay_command(results: Results, run: int) -> str:
    return f"closecall replay {shlex.quote(str(results.folder))} {run}"


def closing_summary(results: Results) -> str:
    summary, lines = results.summary, [headline(results), *findings(results)]
    if results.campaign.scene == "intersection":
        lines += ["", *step_table(results.folder)]
    elif len(results.worst):
        lines += ["", f"The worst of {counted(len(results.worst), 'distinct failure')}:", *_worst_table(results)]
    if len(results.worst):
        lines.append(f"Replay one: {replay_command(results, results.worst.run[0])}")
    if summary["wall_seconds"]:
        pace = summary["simulated_seconds"] / summary["wall_seconds"]
        lines += ["", f"{summary['wall_seconds']:,.1f} s of runs, at {pace:,.1f} times real time."]
    bags = f", with {counted(summary['bags'], 'bag')}" if summary["bags"] else ""
    return "\n".join([*lines, f"Results are in {results.folder}{bags}."])


def _worst_table(results: Results) -> list[str]:
    worst = results.worst[:SHOWN]
    names = [*worst.input_names, *(name for name in ("margin", "impact_speed") if name in worst.value_names)]
    rows = [["run", *names]]
    for run, numbers in zip(worst.run, worst.columns(names), strict=True):
        rows.append([str(run), *("" if math.isnan(number) else f"{number:.2f}" for number in numbers)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["".join(cell.rjust(width + 2) for cell, width in zip(row, widths, strict=True)) for row in rows]
