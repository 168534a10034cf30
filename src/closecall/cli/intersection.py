"""`closecall intersection ...`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from closecall.cli.run import Overrides, run
from closecall.errors import BadInput, CannotFinish

if TYPE_CHECKING:
    from closecall.intersection.case import Case
    from closecall.intersection.check.proof import Proof

app = typer.Typer(help="Intersection tests, each provably harder than the last.", no_args_is_help=True)

EMPTY_CAMPAIGN = Path(__file__).parent.parent / "intersection/drive/drive.yaml"
Map = Annotated[str, typer.Argument(help="An OpenDRIVE file, or all_way_stop, t_junction or y_junction.")]
JunctionId = Annotated[str | None, typer.Option("--junction", help="The junction's id, as `roads` lists it.")]
MovedMap = Annotated[Path | None, typer.Option("--map", help="Where the case's map is, if it has moved.")]
Config = Annotated[Path, typer.Argument(help="A YAML file that names the cars to add.")]
Output = Annotated[Path, typer.Option("--out", help="The case to write, as JSON.")]


@app.command()
def roads(
    map: Map,
    junction: JunctionId = None,
    picture: Annotated[Path | None, typer.Option(help="Draw the map or the junction into this SVG file.")] = None,
) -> None:
    """List a map's junctions, or one junction's routes."""
    from closecall.intersection.case import arms
    from closecall.intersection.config import likely_rules
    from closecall.intersection.pictures.maps import junction_svg, map_svg
    from closecall.intersection.roads.junction import Junction
    from closecall.intersection.roads.network import Network, find_map

    def shaped_for(site: Junction) -> str:
        return likely_rules(site) if len(arms(site.connectors)) > 2 else "none"

    network = Network(find_map(map))
    if junction is not None or len(network.junctions) == 1:
        site = Junction(network, junction)
        typer.echo(f"Junction {site.id}, rules by its shape: {shaped_for(site)}\n\n{'route':<24}{'turn':<10}heading")
        for connector in site.connectors:
            typer.echo(f"{connector.route:<23} {connector.turn:<10}{round(connector.heading) % 360:>7}")
        if picture:
            _write_picture(picture, junction_svg(site))
        return
    typer.echo(f"{'junction':<10}{'x':>9}{'y':>9}  roads in  routes  rules by shape")
    for id in network.junctions:
        try:
            site = Junction(network, id)
        except BadInput as error:
            typer.echo(f"{id:<10}cannot be used: {error}")
            continue
        centre, count = site.area.centroid, len(arms(site.connectors))
        typer.echo(f"{id:<10}{centre.x:>9.1f}{centre.y:>9.1f}{count:>10}{len(site.connectors):>8}  {shaped_for(site)}")
    if picture:
        _write_picture(picture, map_svg(network))


@app.command()
def new(config: Config, out: Output) -> None:
    """Make a first case: a junction, the ego's route and some cars."""
    from closecall.intersection import jobs

    found = jobs.new(config, out)
    _tell(out, found.case, found.proof)


@app.command()
def extend(
    case: Annotated[Path, typer.Argument(help="The case to add cars to.")],
    config: Config,
    out: Output,
    map: MovedMap = None,
) -> None:
    """Add cars to a case, so that strictly fewer behaviours pass it."""
    from closecall.intersection import jobs

    found = jobs.extend(case, config, out, map)
    _tell(out, found.case, found.proof)


@app.command()
def ladder(
    map: Map,
    out: Annotated[Path, typer.Option(help="The folder for the cases and their animations.")],
    junction: JunctionId = None,
    steps: Annotated[int, typer.Option(min=1, max=60)] = 5,
    rules: Annotated[
        str | None,
        typer.Option(help="all_way_stop, open_four_way, t_junction or y_junction. By default, from the shape."),
    ] = None,
    ego: Annotated[str | None, typer.Option(help="The ego's route. By default, the most contested left turn.")] = None,
    horizon: Annotated[
        int | None, typer.Option(min=5, max=300, help="Seconds. By default 35, and 3 a step past 8.")
    ] = None,
    seed: int = 1,
    time_limit: Annotated[float, typer.Option(min=0, help="Seconds for the whole search.")] = 120,
) -> None:
    """Build ever harder cases at a junction, choosing the ego's route and the cars."""
    from closecall.intersection import jobs
    from closecall.intersection.case import Kind
    from closecall.intersection.config import likely_rules
    from closecall.intersection.generate.ladder import build_ladder, horizon_for
    from closecall.intersection.pictures.animation import animate
    from closecall.intersection.roads.junction import Junction
    from closecall.intersection.roads.network import Network, find_map

    kinds: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
    if rules is not None and rules.lower() not in kinds:
        raise BadInput(f"--rules must be one of {', '.join(kinds)}, not {rules}")
    if out.is_file() or any(out.glob("*.json")):
        raise BadInput(f"{out}: it holds other work already. Give an empty or a new folder")
    site = Junction(Network(find_map(map)), junction)
    kind = kinds[rules.lower()] if rules else likely_rules(site)
    found = build_ladder(
        site, kind, steps, horizon=horizon or horizon_for(steps), seed=seed, time_limit=time_limit, ego_route=ego
    )
    if found:
        frame = found[0].case.frame
        typer.echo(f"Junction {site.id}, {kind}: the ego has {frame.horizon:g} s for {frame.ego.route}")
    parent = None
    for case, proof, _ in found:
        file = out / f"step{case.step:02}.json"
        jobs.save_step(case, file, parent)
        _write_picture(file.with_suffix(".svg"), animate(case), quiet=True)
        _tell(file, case, proof)
        parent = file
    if len(found) < steps:
        raise CannotFinish(
            f"none found for step {len(found) + 1} of {steps}. The search does not try everything: another --seed or "
            "--ego, or a longer --horizon or --time-limit, may get further"
        )


@app.command()
def check(
    cases: Annotated[Path, typer.Argument(help="A case, or a folder of cases.")],
    map: MovedMap = None,
    parent: Annotated[Path | None, typer.Option(help="Where the case's parent is, if it has moved.")] = None,
) -> None:
    """Prove that each case is solvable, and strictly harder than its parent. Exits 1 if one is rejected."""
    from closecall.intersection.check import stored

    accepted = [_tell(file, case, proof) for file, case, proof in stored.check(cases, map, parent)]
    if not all(accepted):
        raise typer.Exit(1)


@app.command()
def replay(
    case: Annotated[Path, typer.Argument(help="The case to play.")],
    animation: Annotated[Path | None, typer.Option(help="The SVG file to write. By default, beside the case.")] = None,
    every_connector: Annotated[bool, typer.Option("--every-connector", help="Also those that nobody uses.")] = False,
) -> None:
    """List a case's events and violations, and animate the cars and both witnesses."""
    from closecall.intersection.case import load_case
    from closecall.intersection.pictures.animation import animate
    from closecall.intersection.replay import replay as play

    loaded = load_case(case)
    events, findings = play(loaded, every_connector=every_connector)
    typer.echo("Events")
    for time, event in events:
        typer.echo(f"{time:8.2f} s  {event}")
    typer.echo("Violations" if findings else "No violations")
    for finding in findings:
        typer.echo(f"{finding.time:8.2f} s  {finding}")
    _write_picture(animation or case.with_suffix(".svg"), animate(loaded))


@app.command()
def drive(
    cases: Annotated[Path, typer.Argument(help="A ladder's folder, or one case.")],
    out: Annotated[Path | None, typer.Option(help="The results folder. By default a new one in results/.")] = None,
    temperament: Annotated[str | None, typer.Option(help="The autopilot's: cautious, normal or aggressive.")] = None,
    rss: Annotated[bool, typer.Option("--rss", help="Put the RSS layer over the autopilot.")] = False,
    campaign: Annotated[Path | None, typer.Option(help="A campaign file, which can name your own planner.")] = None,
    overrides: Overrides = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the campaign in --out.")] = False,
    fail_on_failure: Annotated[bool, typer.Option("--fail-on-failure", help="Exit 1 if any step fails.")] = False,
) -> None:
    """Drive the empty junction and then each step, and give the verdict at each."""
    given = ["scene=intersection", f"cases={json.dumps(str(cases), ensure_ascii=False)}", *(overrides or ())]
    given += [f"driver.temperament={temperament}"] * bool(temperament) + ["driver.rss=true"] * rss
    run(campaign or EMPTY_CAMPAIGN, out, given, resume, fail_on_failure)


def _tell(file: Path, case: "Case", proof: "Proof") -> bool:
    cars = f"{len(case.cars)} car{'s' * (len(case.cars) != 1)}"
    typer.echo(f"{file}: step {case.step}, {cars}, {'accepted' if proof.accepted else 'REJECTED'}")
    for line in proof.objections or [f"newly ruled out: {proof.separation[0]}"]:
        typer.echo(f"  {line}")
    return proof.accepted


def _write_picture(file: Path, svg: str, *, quiet: bool = False) -> None:
    if file.suffix.lower() != ".svg":
        raise BadInput(f"{file}: pictures are SVG, so the name must end in .svg")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(svg, "utf-8")
    except OSError as error:
        raise BadInput(f"{file}: cannot be written: {error.strerror}") from error
    if not quiet:
        typer.echo(f"Open {file} in a browser.")
