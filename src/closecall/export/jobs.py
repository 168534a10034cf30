"""What `closecall export` does: finds the cases, and writes their files."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from closecall.campaign.own_scene import load_own_scene
from closecall.campaign.provenance import changed_files
from closecall.campaign.results import Results, read_results
from closecall.campaign.runs import Runs
from closecall.campaign.store import NAME, Store
from closecall.errors import BadInput
from closecall.export.formats import files_of
from closecall.export.staging import Staging, stage_case, stage_run
from closecall.intersection.case import Case, load_cases
from closecall.intersection.drive.settings import IntersectionSettings
from closecall.pedestrian.ncap import NcapSettings
from closecall.simulators.settings import Builtin

WORST = 10


def export(source: Path, runs: Sequence[int], out: Path | None, *, map: Path | None, witness: bool) -> list[Path]:
    """`source` is a results folder, a ladder's folder or one intersection case. No file is ever overwritten."""
    if not source.exists():
        raise BadInput(f"{source} does not exist")
    if (source / NAME).exists():
        load_own_scene(source)
        stagings, dated = _from_results(read_results(source), runs, map), source / NAME
    else:
        cases = load_cases(source)
        if unknown := set(runs) - {case.step for case in cases.values()}:
            raise BadInput(f"{source} has no step {min(unknown)}")
        stagings, dated = _from_cases(cases, runs, map), next(iter(cases))
    out = out or (source if source.is_dir() else source.parent) / "export"
    date = datetime.fromtimestamp(dated.stat().st_mtime)  # not the present, so that a second export is the same
    files: dict[Path, bytes] = {}
    for name, staging in stagings.items():
        files |= {out / file: content for file, content in files_of(name, staging, date, witness=witness).items()}
    _write_new(out, files)
    return sorted(files)


def _write_new(out: Path, files: dict[Path, bytes]) -> None:
    """Writes none of them if one would replace other content."""
    try:
        for path, content in files.items():
            if path.exists() and path.read_bytes() != content:
                raise BadInput(f"{path} exists with other content, and is never overwritten: choose another --out")
        out.mkdir(parents=True, exist_ok=True)
        for path, content in files.items():
            path.write_bytes(content)
    except OSError as error:
        raise BadInput(f"cannot write in {out}: {error.strerror}") from None


def _from_cases(cases: dict[Path, Case], steps: Sequence[int], map: Path | None) -> dict[str, Staging]:
    return {
        file.stem: stage_case(case, f"Junction {case.frame.junction}, step {case.step}", map)
        for file, case in cases.items()
        if not steps or case.step in steps
    }


def _from_results(results: Results, numbers: Sequence[int], map: Path | None) -> dict[str, Staging]:
    campaign, runs = results.campaign, _chosen(results, numbers)
    at_junction = isinstance(campaign, IntersectionSettings)
    if at_junction and (changed := changed_files({"files": results.case_files})):
        raise BadInput(f"{changed[0]} has changed or gone since it was driven")
    if isinstance(campaign, NcapSettings) and results.summary["tested"]["closecall"].startswith("0.1."):
        advice = "Run them again with `closecall regress`, and export from its folder"
        raise BadInput(
            f"release 0.1 staged these Euro NCAP runs differently, so the files would be of others. {advice}"
        )
    scene, stagings = campaign.model_copy(update={"simulator": Builtin()}).build(), {}  # as stated, with no profile
    for row, verdict in enumerate(runs.verdicts):
        scenario = runs.scenario(row, scene)
        inputs = ", ".join(f"{name} {value:.6g}" for name, value in scenario.inputs.items())
        words = f"{campaign.label} run {scenario.run} ({verdict}): {inputs}".strip()
        stagings[f"run_{scenario.run:06d}"] = (
            stage_case(Case.model_validate_json(scenario.case), words, map)
            if at_junction
            else stage_run(scene, scenario, words)
        )
    return stagings


def _chosen(results: Results, numbers: Sequence[int]) -> Runs:
    with Store(results.folder) as store:
        for number in numbers:
            if not 0 <= number <= store.last_run() or not len(store.between(number, number + 1)):
                raise BadInput(f"{results.folder} has no run {number}")
        if numbers:
            return Runs.joined([store.between(number, number + 1) for number in numbers])
        if not len(results.worst):
            raise BadInput(f"{results.folder} has no failure: name the runs to export")
        if isinstance(results.campaign, IntersectionSettings):
            return (runs := store.runs())[runs.failed]
    return results.worst[:WORST]
