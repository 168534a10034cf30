"""The checks. Each says whether it holds, and what it measured."""

import math
import statistics
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from closecall.campaign.settings import Campaign
from closecall.contract.bench import Bench, Trial, open_bench
from closecall.errors import RunError
from closecall.pedestrian.contact import reach
from closecall.pedestrian.motion import WALKER
from closecall.scene.actors import EGO, VX, VY, WIDTH, YAW, X, Y
from closecall.scene.clock import TICK_RATE
from closecall.simulators.base import Finding

WITHIN = 0.1  # m, and m/s
STOP_WITHIN = 0.5  # m
CAR_SPEED, WALK = 10.0, 2.0  # m/s
PASSING = (12.0, -4.0, 80.0, 1.0, 50 / 3.6)  # the car goes by, well before the pedestrian arrives


def examine(campaign: Campaign, repeats: int, stop: Callable[[], bool]) -> Iterator[Finding]:
    checks: dict[str, Callable[[Bench], Finding]] = {
        "starting speed": _starting_speed,
        "frames and signs": _signs,
        "impacts": _impacts,
        "near miss": _near_miss,
        "braking": _braking,
        "leftovers": partial(_leftovers, repeats=repeats),
    }
    with open_bench(campaign, stop) as bench:
        yield True, f"the simulator is {bench.version}"
        for name, check in checks.items():
            try:
                holds, sentence = check(bench)
            except RunError as error:
                holds, sentence = False, str(error)
            yield bool(holds), f"{name}: {sentence}"


def _starting_speed(bench: Bench) -> Finding:
    speeds = bench.run(*PASSING).seen.actors[:, EGO, VX]
    holds = np.abs(speeds - PASSING[-1]).max() <= WITHIN
    return holds, f"for 50 km/h, {speeds[0]:.2f} m/s at the first sample and {speeds[-1]:.2f} m/s at the last"


def _signs(bench: Bench) -> Finding:
    """A pedestrian 4 m to the right, who walks to the left."""
    seen, expected, _ = bench.run(*PASSING)
    ticks = min(len(seen.actors), len(expected.actors))
    apart = np.abs(seen.actors[:ticks] - expected.actors[:ticks]).max(axis=(0, 1))
    place, velocity, heading = apart[[X, Y]].max(), apart[[VX, VY]].max(), math.degrees(apart[YAW])
    holds = max(place, velocity) <= WITHIN and heading <= 2 and abs(len(seen.actors) - len(expected.actors)) <= 1
    return holds, f"within {place:.3f} m, {velocity:.3f} m/s and {heading:.1f}° of the built-in simulator"


def _aimed(bench: Bench, side: float, across: float, front: float) -> Trial:
    """From 2 m to `side` (left is 1), so as to be `across` metres past the car's middle when its front arrives."""
    return bench.run(CAR_SPEED * (2 + across) / WALK + front, 2 * side, -90 * side, WALK, CAR_SPEED)


def _impacts(bench: Bench) -> Finding:
    start = bench.run(*PASSING).seen.actors[0]
    front, width = reach(start[EGO], start[WALKER])[0], start[EGO, WIDTH]
    pairs = [
        [_aimed(bench, side, (share - 0.5) * width, front).seen.values for side in (-1, 1)] for share in (0.1, 0.5, 0.9)
    ]
    hits = sum(values["collision"] for pair in pairs for values in pair)
    apart = max(abs(right[name] - left[name]) for right, left in pairs for name in ("min_dist", "impact_speed"))
    sentence = f"{hits:g} of 6 hits at 10, 50 and 90 % of the width count; mirror images agree within {apart:.3f}"
    return hits == 6 and apart <= WITHIN, sentence


def _near_miss(bench: Bench) -> Finding:
    start = bench.run(*PASSING).seen.actors[0]
    front, half_width = reach(start[EGO], start[WALKER])
    seen, expected, _ = _aimed(bench, -1, half_width + 0.5, front)
    apart = abs(seen.values["min_dist"] - expected.values["min_dist"])
    verdict = "a collision" if seen.values["collision"] else "no collision"
    return not seen.values["collision"] and apart <= WITHIN, f"0.5 m is {verdict}; min_dist is within {apart:.3f} m"


def _braking(bench: Bench) -> Finding:
    seen, expected, _ = bench.run(30.0, -1.0, 90.0, 0.3, 15.0, brakes=True)
    beyond = seen.actors[-1, EGO, X] - expected.actors[-1, EGO, X]
    hardest, asked = (-np.diff(it.actors[:, EGO, VX]).min() * TICK_RATE for it in (seen, expected))
    sentence = f"the car ends {beyond:+.2f} m from the built-in one, at up to {hardest:.1f} m/s² for {asked:.1f} asked"
    return abs(beyond) <= STOP_WITHIN, sentence


def _leftovers(bench: Bench, repeats: int) -> Finding:
    trials = [bench.run(*PASSING) for _ in range(repeats)]
    first = trials[0].seen.actors
    if any(it.seen.actors.shape != first.shape for it in trials):
        return False, f"{repeats} repeats of one case differ in their actors or their length"
    apart = max(np.abs(it.seen.actors - first).max() for it in trials)
    early, late = (statistics.median(it.wall_seconds for it in half) for half in (trials[:5], trials[-5:]))
    pace = f"each took {early:.2f} s at first and {late:.2f} s at last"
    return apart <= WITHIN, f"{repeats} repeats of one case agree within {apart:.3f}; {pace}"
