"""Makes a new campaign of the selected cases of an earlier one."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from closecall.campaign.file import RESOLVED_NAME, load_campaign
from closecall.campaign.folder import RERUN_NAME, locked, new_folder, prepare, replacing
from closecall.campaign.plan import Plan
from closecall.campaign.results import Results, read_results
from closecall.campaign.runs import Ints, Runs
from closecall.campaign.store import Store
from closecall.errors import BadInput
from closecall.gate.confirming import Confirming
from closecall.gate.likeness import refuse_unlike, seeds_decide
from closecall.gate.repeats import number_cases
from closecall.gate.selection import Selection
from closecall.scene.noise import mix
from closecall.tables import as_text

MOST_RUNS = 2_000_000
FROM_EARLIER = "method", "inputs", "seed"
NOISY_REPEATS = 5  # by default, on any simulator but ours


def set_up_rerun(
    earlier: Results,
    selection: Selection,
    *,
    repeats: int | None,
    impact_tolerance: float,
    campaign: Path | None,
    overrides: Sequence[str],
    out: Path | None,
    resume: bool,
) -> tuple[Plan, Path]:
    """The new stack is that of `campaign`, or else the earlier one's; either with `overrides`."""
    with Store(earlier.folder) as store:
        runs, first_repeat = store.runs(), store.fact("first_repeat", np.inf)
    if not len(runs := runs[selection.picks(runs) & (runs.run < first_repeat)]):
        raise BadInput(f"{earlier.folder} has no runs to rerun")
    source = campaign or earlier.folder / RESOLVED_NAME
    overrides = [*overrides] if campaign else ["label=''", *overrides]  # the old label would misname the new stack
    if refused := [text for text in overrides if text.partition("=")[0].split(".")[0].lower() in FROM_EARLIER]:
        raise BadInput(f"override {refused[0]}: a rerun takes its scenarios and their seeds from {earlier.folder}")
    ranges = {
        name: {"min": min(low, runs.column(name).min()), "max": max(high, runs.column(name).max())}
        for name, (low, high) in earlier.campaign.ranges().items()
    }
    overrides += [f"inputs={json.dumps(ranges, ensure_ascii=False)}", "search_for=failures"]
    later = load_campaign(source, [*overrides, "method=table"])
    refuse_unlike(earlier, later, later.resolved())  # before any run is spent
    rows, seeds = _topped_up(runs, repeats or (1 if later.simulator.name == "builtin" else NOISY_REPEATS))

    if resume and out is None:
        raise BadInput("a resume needs the results folder to go on with")
    folder = out or new_folder(Path("results"), "regress")
    table = _place_table(folder, _as_table(runs[rows], seeds))
    method = json.dumps({"name": "table", "file": str(table)}, ensure_ascii=False)
    plan = Plan(load_campaign(source, [*overrides, f"method={method}"]))
    plan.runs = None  # a folder that is resumed may hold repeats beyond the table
    prepare(plan, folder, resume=resume)
    with locked(folder), Store(folder, writable=True) as store:
        store.note(selection=asdict(selection), first_repeat=len(rows))
    if seeds_decide(earlier) and seeds_decide(read_results(folder)):
        plan.runs = len(rows)
    else:
        plan.method = Confirming(plan.method, earlier, folder, impact_tolerance)
    return plan, folder


def _topped_up(runs: Runs, repeats: int) -> tuple[Ints, Ints]:
    """Rows and seeds: each run with its own seed, then new seeds until each case has `repeats`."""
    [cases], _ = number_cases(runs.inputs)
    lacking = np.maximum(repeats - np.bincount(cases), 0)
    if (total := len(runs) + lacking.sum()) > MOST_RUNS:
        raise BadInput(f"the rerun would take {total:,} runs, and the limit is {MOST_RUNS:,}")
    more = np.repeat(np.unique(cases, return_index=True)[1], lacking)
    turn = np.arange(len(more)) - np.repeat(lacking.cumsum() - lacking, lacking)
    return np.append(np.arange(len(runs)), more), np.append(runs.seed, mix(runs.seed[more], turn + 1))


def _as_table(runs: Runs, seeds: Ints) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*map(as_text, runs.input_names), "seed"])
    writer.writerows([*inputs, seed] for inputs, seed in zip(runs.inputs.tolist(), seeds.tolist(), strict=True))
    return text.getvalue()


def _place_table(folder: Path, text: str) -> Path:
    """In an empty folder, or one that has this very table already."""
    table = folder.resolve() / RERUN_NAME
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            with replacing(table) as file:
                file.write(text)
        elif not table.is_file() or table.read_text("utf-8") != text:
            raise BadInput(f"{folder} holds something other than this rerun, and is never overwritten: choose another")
    except OSError as error:
        raise BadInput(f"cannot make the results folder {folder}: {error.strerror}") from None
    return table
