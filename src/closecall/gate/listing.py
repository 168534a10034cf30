"""A comparison in words, and as a table."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from closecall.campaign.folder import replacing
from closecall.campaign.runs import Ints
from closecall.errors import BadInput
from closecall.gate.changes import REGRESSIONS, Change, shifts
from closecall.gate.comparison import Comparison
from closecall.gate.likeness import changed_settings
from closecall.gate.repeats import Side
from closecall.report.objections import objections
from closecall.report.text import counted, past_errors, replay_command, too_many_false_alarms
from closecall.tables import as_text

SHOWN = 5  # cases of each kind
UNLISTED = Change.SAME, Change.NOT_RERUN


def as_words(comparison: Comparison) -> str:
    lines = [_headline(comparison), *_qualifications(comparison)]
    for change in Change:
        if change not in UNLISTED and len(cases := _cases(comparison, change)):
            more = f", the first {SHOWN}" * (len(cases) > SHOWN)
            lines += ["", f"{change.capitalize()} ({len(cases):,}{more}):"]
            lines += [_line(comparison, case) for case in cases[:SHOWN]]
    lines += _agreement(comparison)
    if comparison.regressions:
        worst = next(cases[0] for change in REGRESSIONS if len(cases := _cases(comparison, change)))
        run = comparison.after.runs.run[comparison.after.row[worst]]
        lines += ["", f"Replay one: {replay_command(comparison.results[1], run)}"]
    return "\n".join(lines)


def write_table(comparison: Comparison, path: Path) -> None:
    """A row for each case that was due or run."""
    cases = np.concatenate([_cases(comparison, change) for change in Change if change != Change.NOT_RERUN])
    columns = {"change": comparison.changes[cases]}
    for name, side in ("before", comparison.before), ("after", comparison.after):
        by_case = {
            "run": np.append(side.runs.run.astype(object), "")[side.row],
            **{"result": side.result, "share": side.share, "runs": side.counts, "errors": side.errors},
            **{"margin": side.margin.typical, "impact_speed": side.impact.typical},
        }
        columns |= {f"{name}_{key}": values[cases] for key, values in by_case.items()}
    rows = zip(*(column.tolist() for column in columns.values()), *_inputs(comparison, cases).T.tolist(), strict=True)
    try:
        with replacing(path) as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow([*columns, *map(as_text, comparison.inputs)])
            writer.writerows([cell if cell == cell else "" for cell in row] for row in rows)  # NaN is an empty cell
    except OSError as error:
        raise BadInput(f"{path}: cannot be written: {error.strerror}") from None


def _headline(comparison: Comparison) -> str:
    no_regression = "No regression" + " beyond noise" * bool(comparison.counts[Change.NOISE])
    verdict = {0: no_regression, 1: "REGRESSION", 3: "NO VERDICT"}[comparison.exit_status]
    counts = [f"{comparison.counts[change]:,} {change}" for change in Change if comparison.counts[change]]
    return f"{verdict}: {', '.join(counts) or 'no cases'}."


def _qualifications(comparison: Comparison) -> Iterator[str]:
    before, after = comparison.before, comparison.after
    yield f"Changed: {'; '.join(changed_settings(*comparison.results)) or 'no setting and no file'}."
    if repeats := len(after.runs) - len(after.planned.runs):
        found = "The same case gave other results" if after.varies else "Each gave the same result again"
        yield f"Cases that changed were repeated, in {counted(repeats, 'more run')}. {found}."
    shared = (before.planned.counts > 0) & (after.planned.counts > 0)
    failing = [(it.planned.failed.mean * it.planned.counts)[shared].sum() for it in (before, after)]
    if failing[0] != failing[1]:  # the merged results can hide these
        was, now = (
            f"{n:,.0f} of {it.planned.counts[shared].sum():,}" for n, it in zip(failing, (before, after), strict=True)
        )
        yield f"Failing runs of the cases that both have: {was} before, {now} now."
    for results in comparison.results:
        if not results.summary["finished"]:
            yield f"{results.folder} is unfinished: {results.summary['stopped']}."
        if results.summary["errors"]:
            yield f"{results.folder} has {counted(results.summary['errors'], 'error')}."
        yield from (f"In {results.folder}: {line}" for line in past_errors(results))
        yield from (f"In {results.folder}: {it.title}. {it.details}" for it in objections(results))
        if results.brakes_too_readily:
            yield f"In {results.folder}: {too_many_false_alarms(results)}"
    if comparison.counts[Change.MISSING]:
        yield "Missing cases count against the later campaign. `closecall regress` runs an earlier one's cases again."
    if comparison.counts[Change.NOISE]:
        yield "Changes within noise are neither shown nor ruled out. More repeats on both sides would tell."
    if comparison.counts[Change.UNCONFIRMED] and not comparison.regressions:
        yield _how_to_confirm(comparison)
    if comparison.counts[Change.UNTESTED]:
        yield "An untested run is no pass, so its case is neither fixed nor known to be as it was."
    if still := np.count_nonzero((before.result == "fail") & (after.result == "fail")):
        yield f"Failing in both: {counted(int(still), 'case')}."
    if new := np.count_nonzero(~before.present & (after.result == "fail")):
        yield f"Failing, and only in the later campaign: {counted(int(new), 'case')}."


def _how_to_confirm(comparison: Comparison) -> str:
    if comparison.after.planned is comparison.after:
        return "Too few runs tell the unconfirmed cases from noise. `closecall regress` repeats them until it can."
    return (
        "Repeats did not clear the unconfirmed cases, but the earlier runs may have been lucky. "
        "To tell, make the baseline with `closecall regress --repeats 5` on the earlier stack."
    )


def _cases(comparison: Comparison, change: Change) -> Ints:
    """The greatest change first."""
    before, after, cases = comparison.before, comparison.after, np.flatnonzero(comparison.changes == change)
    moves = [(after.margin.typical - before.margin.typical), (after.impact.typical - before.impact.typical)]
    return cases[np.lexsort([before.row[cases], *(-np.abs(move[cases]) for move in moves)])]


def _inputs(comparison: Comparison, cases: Ints) -> np.ndarray:
    inputs = np.empty((len(cases), len(comparison.inputs)))
    for side in comparison.after, comparison.before:
        present = side.present[cases]
        inputs[present] = side.runs[side.row[cases[present]]].columns(comparison.inputs)
    return inputs


def _line(comparison: Comparison, case: int) -> str:
    numbers = _inputs(comparison, np.array([case]))[0]
    inputs = " ".join(f"{name}={number:.4g}" for name, number in zip(comparison.inputs, numbers, strict=True))
    return f"  {_state(comparison.before, case)} -> {_state(comparison.after, case)}\n      {inputs}"


def _state(side: Side, case: int) -> str:
    if not side.present[case]:
        return "not run"
    runs, row = side.runs, side.row[case]
    if side.errors[case]:
        return f"run {runs.run[row]}: error ({runs.reason[row]})"
    if not side.counts[case]:
        return f"run {runs.run[row]}: untested"
    impact = side.impact.typical[case]
    measure = f"hit at {impact:.2f} m/s" if impact else f"margin {side.margin.typical[case]:.2f}"
    share = f" in {side.share[case]:.0%} of {side.counts[case]} runs" * bool(side.counts[case] > 1)
    return f"run {runs.run[row]}: {side.result[case]}{share}, {measure}"


def _agreement(comparison: Comparison) -> Iterator[str]:
    """What matters most between two simulators."""
    before, after = comparison.before, comparison.after
    both = (before.counts > 0) & (after.counts > 0)
    if not both.any():
        return
    verdict = "verdict" if max(before.counts.max(), after.counts.max()) == 1 else "most frequent verdict"
    agreeing = np.count_nonzero(before.failed.typical == after.failed.typical)
    yield f"\nThe {verdict} agrees in {agreeing:,} of {counted(int(both.sum()), 'case')}. Absolute differences:"
    for name in dict.fromkeys([*comparison.results[0].objectives, "margin"]):
        if len(gaps := np.abs(shifts(before, after, name))):
            yield f"  {name}: mean {gaps.mean():.3g}, median {np.median(gaps):.3g}, greatest {gaps.max():.3g}"
