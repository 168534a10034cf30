"""The rules are written twice on purpose: as logic programs for the generator, and in Python for the checker."""

import random
from typing import get_args

import clingo
import pytest
from support.intersection import staged

from closecall.intersection.case import Kind
from closecall.intersection.check.intervals import Bracket, Truth
from closecall.intersection.check.rules import IN_FORCE, Party, breaches
from closecall.intersection.generate.schedule import RULES

CLOCK = """
asked(P; C) :- at_stake(_, _, _, P, C).
holds(before(X, Y)) :- asked(before(X, Y)), time(X, TX), time(Y, TY), TY - TX >= 500.
holds(simultaneous(X, Y)) :- asked(simultaneous(X, Y)), time(X, TX), time(Y, TY), |TY - TX| < 500.
#show violates/3.
"""
EDGES = [0, 30, 30.001, 90, 150, 150.001, 180, 180, 209.999, 210, 270, 329.999, 330]


def by_logic_program(kind, facts):
    control = clingo.Control()
    for name in (kind, "right_of_way"):
        control.load(str(RULES / f"{name}.lp"))
    control.add(CLOCK + facts)
    control.ground()
    with control.solve(yield_=True) as models:
        violations = [symbol.arguments for symbol in models.model().symbols(shown=True)]
    return {(rule.name.upper(), str(offender)) for rule, offender, _ in violations}


@pytest.mark.parametrize("kind", get_args(Kind))
def test_both_statements_agree_on_random_event_times(kind):
    frame = staged("t_junction", "t_junction", "2:-1 left").frame.model_copy(update={"rules": kind})
    chance, facts, found = random.Random(1), "", set()
    for a, b in ((f"a{i}", f"b{i}") for i in range(1000)):
        base, parties = chance.randrange(360), []
        facts += f"meets({a}, {b})."
        for name, other, angle in ((a, b, 0), (b, a, chance.choice(EDGES))):
            connector = chance.choice(frame.connectors).model_copy(update={"heading": (base + angle) % 360})
            # A grid of 250 ms lands on the threshold itself.
            ms = dict(zip(("arrive", "enter", "on", "off"), sorted(chance.sample(range(0, 4000, 250), 4)), strict=True))
            parties.append(Party(connector, lambda event, ms=ms: Bracket(ms[event] / 1000, ms[event] / 1000)))
            facts += f"heading({name}, {round(connector.heading * 1000)}). turn({name}, {connector.turn})."
            facts += f"through({name})." * (connector.road != "1")
            facts += f"time(arrive({name}), {ms['arrive']}). time(enter({name}), {ms['enter']})."
            facts += f"time(on({name}, {other}), {ms['on']}). time(off({name}, {other}), {ms['off']})."
        found |= {(breach.rule, a) for breach in breaches(frame, *parties) if breach.truth == Truth.YES}
    assert found == by_logic_program(kind, facts)
    assert {rule for rule, _ in found} == set(IN_FORCE[kind])
