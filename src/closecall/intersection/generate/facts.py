"""A problem as the facts that rules/schedule.lp is given."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, permutations
from typing import NamedTuple

from closecall.intersection.case import PIECE, through_arms
from closecall.intersection.constraints import Event
from closecall.intersection.generate.problem import PASSING, SEPARATING, Mover, Problem
from closecall.intersection.generate.profile import SHORT

ZERO = "0"  # the mark of time zero
HEADWAY = 300, 150, 0  # ms between a leader and its follower, by how many of the two are settled
DAWDLE = 1500  # ms that a brisk crossing may take beyond the least
LEAD = 4000  # ms by which a late car may arrive before the patient witness enters
IN_TIME = 100  # ms before the horizon by which every vehicle is through
NEVER = 5000  # ms past the horizon, for an event that does not happen: clearly after all that do
STOP_SLACK = 500  # ms beyond the least that a timed stop may come after arriving
# The ranks of wishes; a higher one is granted first. One for a whole second moves from its rank by that many.
BRISK, JUST_IN_TIME, QUICK_SEPARATING, LATE_SEPARATING, QUICK_PASSING = 1000, 900, 800, 500, 400


class Pace(NamedTuple):
    """What a schedule expects of a vehicle, in m/s². Less than the limits leaves its real motion room to catch up."""

    acceleration: float
    braking: float
    smoothness: float  # m of lag at one mark that are worth saving 1 m/s of braking


class Moment(NamedTuple):
    """So many ms after a mark."""

    mark: str
    offset: int = 0


class Gap(NamedTuple):
    """Mark `later` comes at least `ms` after mark `earlier`."""

    earlier: str
    later: str
    ms: int


class Facts:
    """`marks` holds each unsettled vehicle's marks by distance, and `gaps` those between marks by choice."""

    def __init__(self, problem: Problem, pace: Pace) -> None:
        self.problem, self.pace = problem, pace
        self.marks: dict[str, dict[float, str]] = defaultdict(dict)
        self.gaps: dict[str, list[Gap]] = defaultdict(list)  # those under "" always hold
        self._horizon = round(problem.frame.horizon * 1000)
        self._count = 0
        movers = list(problem.movers.values())
        lines = [line for mover in movers for line in self._vehicle(mover)]
        lines += [line for a, b in permutations(movers, 2) for line in self._pair(a, b)]
        for index, (first, relation, second) in enumerate(problem.timings):
            lines += [f"required({relation}(first({index}),second({index})))."]
            lines += [self._at(f"first({index})", first), self._at(f"second({index})", second)]
        lines += [line for name in problem.unsettled for line in self._wishes(problem.movers[name])]
        for name in problem.unsettled:  # the marks are complete only now
            self._own_pace(problem.movers[name])
        for choice, gaps in self.gaps.items():
            lines += [f"gap({choice}{',' if choice else ''}{x},{y},{ms})." for x, y, ms in gaps]
        self.text = "\n".join(lines)

    def _vehicle(self, mover: Mover) -> Iterator[str]:
        frame, name = self.problem.frame, mover.name
        connector = frame.connector(mover.vehicle.route)
        yield f"heading({name},{round(connector.heading * 1000)}). turn({name},{connector.turn})."
        if connector.arm in through_arms(frame.connectors):
            yield f"through({name})."
        if not mover.old and name not in (PASSING, SEPARATING):
            yield f"added({name})."
        yield from (f"exempt({name},{rule.lower()})." for rule in mover.exempt)
        yield from (self._at(f"{kind}({name})", Event(kind, name)) for kind in ("arrive", "enter"))

    def _pair(self, a: Mover, b: Mover) -> Iterator[str]:
        """How a must treat b. The witnesses are alternatives, and the separating one owes the added cars nothing."""
        if {a.name, b.name} == {PASSING, SEPARATING} or (a.old and b.old):
            return
        geometry, separating = self.problem.geometry, self.problem.movers[SEPARATING]
        # Once it is settled, the separating witness has nothing left to keep toward the old cars either.
        bound = SEPARATING not in (a.name, b.name) or ((a.old or b.old) and separating.motion is None)
        if geometry.conflict(a.sweep, b.sweep):
            yield f"meets({a.name},{b.name})."
            for kind in ("on", "off"):
                yield self._at(f"{kind}({a.name},{b.name})", Event(kind, a.name, b.vehicle.route))
            if bound and b.name != SEPARATING:
                yield f"obeys({a.name},{b.name})."
        settled = (a.motion is not None) + (b.motion is not None)
        if bound and settled < 2 and (stairs := geometry.staircase(a.sweep, b.sweep)):
            if a.name < b.name:
                yield f"could_touch({a.name},{b.name})."
            leaders, followers = zip(*stairs, strict=True)
            for x, y in zip(self._reaching(a, leaders), self._reaching(b, followers), strict=True):
                if y.offset <= self._horizon:  # else the follower never gets there
                    gap = Gap(x.mark, y.mark, x.offset - y.offset + HEADWAY[settled])
                    self.gaps[f"leads({a.name},{b.name})"].append(gap)

    def _at(self, term: str, event: Event) -> str:
        mover = self.problem.movers[event.vehicle]
        if event.kind == "stop" and mover.motion:
            [moment] = self._settled([mover.stop_time() or math.inf])
        else:
            [moment] = self._reaching(mover, (mover.distance(event),))
        return f"at({term},{moment.mark},{moment.offset})."

    def _settled(self, times: list[float]) -> list[Moment]:
        return [Moment(ZERO, round(min(time * 1000, self._horizon + NEVER))) for time in times]

    def _reaching(self, mover: Mover, distances: tuple[float, ...]) -> list[Moment]:
        """When it gets to each distance. An unsettled vehicle gains a mark for each new one."""
        if mover.motion:
            return self._settled(mover.motion.time(distances).tolist())
        marks = self.marks[mover.name]
        for distance in distances:
            if distance > 0 and distance not in marks:
                self._count += 1
                marks[distance] = f"t({self._count})"
        return [Moment(marks.get(distance, ZERO)) for distance in distances]

    def _own_pace(self, mover: Mover) -> None:
        """The least times between a vehicle's own marks, and its deadline."""
        sweep, always = mover.sweep, self.gaps[""]
        always.append(Gap(self._mark(mover, sweep.exit), ZERO, IN_TIME - self._horizon))
        stop = self._mark(mover, sweep.stop) if mover.stops else ZERO
        if mover.timed_stop:
            # The event is the first slow moment after arriving, so the vehicle must not arrive early and wait.
            braking = self._soonest(mover, sweep.stop) - self._soonest(mover, sweep.arrive)
            always.append(Gap(stop, self._mark(mover, sweep.arrive), -STOP_SLACK - braking))
        # However long it has waited, a vehicle is nowhere faster than on its quickest run.
        marks = [(0, ZERO), *((self._soonest(mover, at), mark) for at, mark in sorted(self.marks[mover.name].items()))]
        always += [Gap(x, y, later - earlier) for (earlier, x), (later, y) in pairwise(marks)]

    def _soonest(self, mover: Mover, distance: float) -> int:
        """When the quickest run gets there, in ms. Rounding totals, not differences, keeps errors from adding up."""
        limit, stop, (acceleration, braking, _) = mover.vehicle.speed_limit, mover.sweep.stop, self.pace
        peak = stop * braking / (acceleration + braking)
        if not mover.stops or distance <= peak:
            return _from_rest(distance, limit, acceleration)
        halted = _from_rest(peak, limit, acceleration) + _from_rest(stop - peak, limit, braking)
        if distance <= stop:
            return halted - _from_rest(stop - distance, limit, braking)
        return halted + round(PIECE * 1000) + _from_rest(distance - stop, limit, acceleration)  # it halts on a knot

    def _mark(self, mover: Mover, distance: float) -> str:
        return self._reaching(mover, (distance,))[0].mark

    def _wishes(self, mover: Mover) -> Iterator[str]:
        name, sweep, limit = mover.name, mover.sweep, mover.vehicle.speed_limit
        enter, leave = self._mark(mover, sweep.enter), self._mark(mover, sweep.exit)
        seconds = range(1, self._horizon // 1000)
        # Drivers wait before a junction, not in it.
        crossing = _from_rest(sweep.exit - sweep.enter, limit, self.pace.acceleration) + DAWDLE
        wishes = {f"brisk({name})": (BRISK, Gap(leave, enter, -crossing))}
        if name == SEPARATING and self.problem.patient:
            wishes |= {f"after({t})": (LATE_SEPARATING + t, Gap(ZERO, enter, 1000 * t)) for t in seconds}
        elif rank := {SEPARATING: QUICK_SEPARATING, PASSING: QUICK_PASSING}.get(name):
            # The quickest way through the parent is the one most worth ruling out; then leave time for later steps.
            wishes |= {f"by({name},{t})": (rank - t, Gap(leave, ZERO, -1000 * t)) for t in seconds}
        elif self.problem.patient:
            # The car is there for the latest behaviours, so it stays at its start, out of the others' way.
            separating = self.problem.movers[SEPARATING]
            [late] = self._reaching(separating, (separating.sweep.enter,))
            run_up = self._soonest(mover, sweep.arrive) + LEAD
            wishes[f"just_in_time({name})"] = (
                JUST_IN_TIME,
                Gap(late.mark, self._mark(mover, SHORT), late.offset - run_up),
            )
        for choice, (rank, gap) in wishes.items():
            self.gaps[choice] = [gap]
            yield f"wish({choice},{rank})."


def _from_rest(distance: float, limit: float, acceleration: float) -> int:
    """Milliseconds to cover a distance from rest, or to come to rest over it."""
    if distance < limit**2 / (2 * acceleration):
        return round(1000 * math.sqrt(2 * distance / acceleration))
    return round(1000 * (distance / limit + limit / (2 * acceleration)))
