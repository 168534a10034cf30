"""Runs the logic program, and reads one vehicle's timetable from each answer."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import cast

import clingo
from clingo import ast
from clingodl import ClingoDLTheory

from closecall.intersection.case import Kind
from closecall.intersection.generate.facts import ZERO, Facts
from closecall.intersection.generate.profile import SHORT, Halt, Timetable

RULES = Path(__file__).parent.parent / "rules"
MOST_CONFLICTS = 20_000  # a limit in steps, not seconds, so that a seed gives the same case on any machine
EARLY_HALT = 0.5  # m by which a vehicle may halt short of its place at a sign


def timetables(facts: Facts, name: str, *, count: int, shuffle: int | None) -> Iterator[Timetable]:
    """Up to `count` orderings, the most wished for first. With a seed to `shuffle` by, wishes count for nothing."""
    options = [f"--models={count}", "--project=project", f"--solve-limit={MOST_CONFLICTS}"]
    options += ["--heuristic=Domain"] if shuffle is None else ["--sign-def=rnd", "--rand-freq=0.3", f"--seed={shuffle}"]
    control, theory = _ground(facts, options)
    with control.solve(yield_=True) as models:
        for model in models:
            # clingo-dl assigns each mark its earliest time.
            times = {str(mark): cast(int, ms) / 1000 for mark, ms in theory.assignment(model.thread_id)}
            yield _timetable(facts, name, times, model.symbols(shown=True))


def priority_is_possible(facts: Facts) -> bool:
    """Whether any rule could give an added car priority over the ego, at any timing."""
    control, _ = _ground(facts, [])
    return any(control.symbolic_atoms.by_signature("contested", 0))


def _ground(facts: Facts, options: list[str]) -> tuple[clingo.Control, ClingoDLTheory]:
    control, theory = clingo.Control(options), ClingoDLTheory()
    theory.register(control)
    with ast.ProgramBuilder(control) as builder:
        for statement in _program(facts.problem.frame.rules):
            theory.rewrite_ast(statement, builder.add)
    control.add(facts.text)
    control.ground()
    theory.prepare(control)
    return control, theory


@cache
def _program(kind: Kind) -> list[ast.AST]:
    statements: list[ast.AST] = []
    ast.parse_files([str(RULES / f"{name}.lp") for name in (kind, "right_of_way", "schedule")], statements.append)
    return [statement for statement in statements if statement.ast_type != ast.ASTType.Comment]


def _timetable(facts: Facts, name: str, times: dict[str, float], shown: list[clingo.Symbol]) -> Timetable:
    """Every earliest time binds. Deadlines come only from settled vehicles: the others are timed again afterwards."""
    mover = facts.problem.movers[name]
    distances = {mark: distance for distance, mark in facts.marks[name].items()}
    gaps, latest = list(facts.gaps[""]), []
    for symbol in shown:
        if symbol.name == "leads":
            gaps += facts.gaps[str(symbol)]
        else:
            mark, ms = symbol.arguments
            latest.append((str(mark), ms.number))
    latest += [(gap.earlier, -gap.ms) for gap in gaps if gap.later == ZERO]
    sweep, horizon, halt = mover.sweep, facts.problem.frame.horizon, None
    if mover.stops:
        stop = facts.marks[name][sweep.stop]
        rolling_from = times.get(facts.marks[name].get(sweep.arrive, ZERO), 0) if mover.timed_stop else horizon
        nearest, furthest = max(sweep.stop - EARLY_HALT, sweep.arrive + 2 * SHORT), (sweep.stop + sweep.enter) / 2
        halt = Halt(times[stop], nearest, furthest, rolling_from)
        del distances[stop]
    return Timetable(
        not_before=[(times[mark], distance) for mark, distance in distances.items()],
        deadlines=sorted((ms / 1000, distances[mark]) for mark, ms in latest if mark in distances),
        halt=halt,
    )
