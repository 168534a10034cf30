"""What a run is measured by. The state is a tally: an array with the columns below."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from closecall.pedestrian import motion
from closecall.pedestrian.contact import STANDSTILL, reach, time_to_contact
from closecall.pedestrian.ending import HORIZON, Lines, is_beyond, is_pedestrian_clear, overruns
from closecall.pedestrian.motion import WALKER
from closecall.pedestrian.published import AWA_CAP, AWA_FAR, AWA_HALF_WIDTH, AWA_NEAR, DISTANCE_CAP, zone_distance
from closecall.pedestrian.unbraked import would_touch
from closecall.scene.actors import EGO, VX, VY, YAW, Actors, X, Y
from closecall.scene.base import NO_DANGER
from closecall.scene.boxes import entry_time, least_distance, signed_distance

Tally = NDArray[np.float64]

OBJECTIVES = ("min_dist", "min_ttc", "min_dist_awa")
VALUES = (
    *(*OBJECTIVES, "margin", "detection", "collision", "impact_speed"),
    *("reported_ttc", "warning_time", "braked", "false_alarm", "avoidable"),
    *("hit_obstacle", "at_risk", "in_plain_view", "untested"),
)
MIN_DIST, MIN_TTC, MIN_DIST_AWA, MARGIN, DETECTION, COLLISION, IMPACT_SPEED = range(7)
REPORTED_TTC, WARNING_TIME, BRAKED, FALSE_ALARM, AVOIDABLE = range(7, 12)
HIT_OBSTACLE, AT_RISK, IN_PLAIN_VIEW, UNTESTED = range(12, 16)
CLEARANCE, SEEN_SINCE, SEEN_LAST, SEEN_TICKS, SAMPLES_ENDED, START_X, START_SPEED, BRAKED_AT = range(16, 24)
OBSTACLE_GAP, LAST_OUT_OF_VIEW, COMMANDED = range(24, 27)
TALLY_COLUMNS = 27

CONTACT, LATE_DETECTION, UNDETECTED = range(3)
AWA_CENTRE, AWA_HALF_LENGTH = (AWA_NEAR + AWA_FAR) / 2, (AWA_FAR - AWA_NEAR) / 2
CHORDS = 8  # of a tick in which a speed changes; at 10 m/s² they stray 0.05 mm from the curve
CHORDS_WITHIN = 10.0  # m along x; farther away one chord does, which strays 3 mm
MATCH_WITHIN, MATCH_SHARE = 1.5, 0.05  # a report is of the pedestrian within these metres plus this share of the range
BRAKING_LOSS = 0.5  # m/s; less is a cruise controller at work, not braking
LONGEST_GAP = 0.5  # s without a report that still count as one warning
LEAST_MARGIN = 1e-6  # m; that of an untested run is never less, since it is no failure


class Rules(NamedTuple):
    fails_on: int
    warning_time: float
    false_alarm_clearance: float
    false_alarm_lead: float
    sampled: bool
    published: bool
    awa_edge: float  # see published.zone_distance
    own_ttc: bool  # min_ttc is the detector's claim, not the truth
    view_time: float  # s in view that make a plain view; infinite where no real stack looks


def begin(tally: Tally, first: Actors, rules: Rules) -> None:
    for column in range(TALLY_COLUMNS):
        tally[column] = 0.0
    tally[MIN_DIST] = DISTANCE_CAP if rules.published else math.inf
    tally[MIN_DIST_AWA] = AWA_CAP if rules.published else math.inf
    tally[MIN_TTC] = tally[REPORTED_TTC] = NO_DANGER
    tally[CLEARANCE], tally[SEEN_LAST], tally[AVOIDABLE] = math.inf, -math.inf, math.nan
    tally[OBSTACLE_GAP], tally[IN_PLAIN_VIEW] = math.inf, 0.0 if rules.view_time < math.inf else math.nan
    tally[START_X], tally[START_SPEED] = first[EGO, X], first[EGO, VX]


def observe_motion(
    tally: Tally, before: Actors, after: Actors, time: float, dt: float, lines: Lines, rules: Rules
) -> None:
    """Take in the way between two ticks, the first at `time`, up to where it crosses a line that ends the run."""
    a, b = reach(after[EGO], after[WALKER])
    speed, gain, driven = before[EGO, VX], after[EGO, VX] - before[EGO, VX], after[EGO, X] - before[EGO, X]
    moving = max(speed, after[EGO, VX]) > STANDSTILL
    # The share of the tick before the car stops.
    rolling = min(2.0 * driven / (speed * dt), 1.0) if after[EGO, VX] == 0.0 and moving and driven > 0.0 else 1.0
    walked_x, walked_y = after[WALKER, X] - before[WALKER, X], after[WALKER, Y] - before[WALKER, Y]
    bend_x = (after[WALKER, VX] - before[WALKER, VX]) * dt / 2.0
    bend_y = (after[WALKER, VY] - before[WALKER, VY]) * dt / 2.0
    car_x, x, y = before[EGO, X], before[WALKER, X] - before[EGO, X], before[WALKER, Y] - before[EGO, Y]
    curved = gain != 0.0 or bend_x != 0.0 or bend_y != 0.0
    chords = CHORDS if curved and abs(x) < a + CHORDS_WITHIN else 1
    for chord in range(chords):
        rolled = (chord + 1.0) / chords
        share = rolled * rolling
        next_car_x = before[EGO, X] + rolled * (driven - gain * dt * rolling / 2.0 * (1.0 - rolled))
        car_y = before[EGO, Y] + share * (after[EGO, Y] - before[EGO, Y])
        next_x = before[WALKER, X] + share * (walked_x - bend_x * (1.0 - share)) - next_car_x
        next_y = before[WALKER, Y] + share * (walked_y - bend_y * (1.0 - share)) - car_y
        within = _share_within(overruns(lines, x, y, car_x), overruns(lines, next_x, next_y, next_car_x))
        if within < 0.0:
            return
        dx, dy = (next_x - x) * within, (next_y - y) * within
        if not rules.sampled:
            _observe_distances(tally, x, y, dx, dy)
        clearance = least_distance(x, y, dx, dy, a, b)
        if moving and clearance < tally[CLEARANCE]:
            if not tally[COLLISION]:
                reached = (chord + within * min(entry_time(x, y, dx, dy, a, b), 1.0)) / chords
                _observe_approach(tally, clearance, time + reached * rolling * dt, speed + reached * gain)
            tally[CLEARANCE] = clearance
        car_x, x, y = next_car_x, next_x, next_y


def _share_within(start: tuple[float, float, float], end: tuple[float, float, float]) -> float:
    """The share of a chord before it passes a line; negative if it begins beyond one."""
    share = 1.0
    for line in range(3):
        if start[line] > 0.0:
            return -1.0
        if end[line] > 0.0:
            share = min(share, start[line] / (start[line] - end[line]))
    return share


def _observe_distances(tally: Tally, x: float, y: float, dx: float, dy: float) -> None:
    tally[MIN_DIST] = min(tally[MIN_DIST], least_distance(x, y, dx, dy, 0.0, 0.0))
    if tally[MIN_DIST_AWA] > 0.0:
        to_area = least_distance(x - AWA_CENTRE, y, dx, dy, AWA_HALF_LENGTH, AWA_HALF_WIDTH)
        tally[MIN_DIST_AWA] = min(tally[MIN_DIST_AWA], max(to_area, 0.0))


def _observe_approach(tally: Tally, clearance: float, time: float, speed: float) -> None:
    """The nearest approach so far, or the first contact."""
    tally[WARNING_TIME] = time - tally[SEEN_SINCE] if time - tally[SEEN_LAST] <= LONGEST_GAP else 0.0
    if clearance <= 0.0:
        tally[COLLISION], tally[IMPACT_SPEED], tally[MIN_TTC] = 1.0, speed, 0.0


def observe_obstacle(tally: Tally, before: Actors, after: Actors, blocked_at: float) -> None:
    """Take in the way between two ticks, towards a body that stands in it. Call it after `observe_motion`."""
    earlier, speed, driven = before[EGO, VX], after[EGO, VX], after[EGO, X] - before[EGO, X]
    if max(earlier, speed) <= STANDSTILL:
        return
    gap = blocked_at - after[EGO, X]
    tally[OBSTACLE_GAP] = min(tally[OBSTACLE_GAP], gap)
    if gap <= 0.0 and not tally[COLLISION]:
        # Under a constant acceleration, the square of the speed changes in step with the distance.
        share = max(1.0 + gap / driven, 0.0) if driven > 0.0 else 0.0
        tally[IMPACT_SPEED] = math.sqrt(earlier * earlier + share * (speed * speed - earlier * earlier))
        tally[COLLISION], tally[HIT_OBSTACLE], tally[MIN_TTC] = 1.0, 1.0, 0.0
    elif gap > 0.0 and speed > STANDSTILL:
        tally[MIN_TTC] = min(tally[MIN_TTC], gap / speed)


def observe_sample(tally: Tally, actors: Actors, lines: Lines, rules: Rules) -> None:
    """Take in one of a profile's samples. The first beyond a line still counts."""
    if tally[SAMPLES_ENDED]:
        return
    x, y = actors[WALKER, X] - actors[EGO, X], actors[WALKER, Y] - actors[EGO, Y]
    if not rules.published:
        _observe_distances(tally, x, y, 0.0, 0.0)
    else:
        in_a_zone, to_area = zone_distance(x, -y * lines.far_side, actors[WALKER, YAW], rules.awa_edge)
        if in_a_zone:
            tally[MIN_DIST] = min(tally[MIN_DIST], signed_distance(x, y, 0.0, 0.0))
            tally[MIN_DIST_AWA] = min(tally[MIN_DIST_AWA], to_area)
    tally[SAMPLES_ENDED] = is_beyond(lines, actors)


def observe_tick(
    tally: Tally, actors: Actors, time: float, command: float, reported: Actors, ttc: float, rules: Rules
) -> None:
    """Take in what the detector reports at a tick, and the command that led to it."""
    if not rules.own_ttc and actors[EGO, VX] > STANDSTILL:
        a, b = reach(actors[EGO], actors[WALKER])
        tally[MIN_TTC] = min(tally[MIN_TTC], time_to_contact(actors[EGO], actors[WALKER], a, b))
    tally[REPORTED_TTC] = min(tally[REPORTED_TTC], ttc)
    if command != 0.0:
        tally[COMMANDED] = 1.0
    has_slowed = tally[START_SPEED] - actors[EGO, VX] > min(BRAKING_LOSS, tally[START_SPEED] / 2.0)
    if command < 0.0 and has_slowed and not tally[BRAKED]:
        tally[BRAKED], tally[BRAKED_AT] = 1.0, time
    x, y = actors[WALKER, X], actors[WALKER, Y]
    for n in range(len(reported)):
        gate = MATCH_WITHIN + MATCH_SHARE * abs(x - actors[EGO, X])
        if signed_distance(reported[n, X] - x, reported[n, Y] - y, 0.0, 0.0) <= gate:
            if time - tally[SEEN_LAST] > LONGEST_GAP:
                tally[SEEN_SINCE] = time
            tally[DETECTION], tally[SEEN_LAST] = 1.0, time
            tally[SEEN_TICKS] += 1.0
            return


def observe_view(tally: Tally, is_in_view: bool, time: float, rules: Rules) -> None:
    """Take in whether the sensors have the pedestrian in view at a tick."""
    if not is_in_view or tally[COLLISION]:
        tally[LAST_OUT_OF_VIEW] = time
    elif time - tally[LAST_OUT_OF_VIEW] >= rules.view_time:
        tally[IN_PLAIN_VIEW] = 1.0


def conclude(tally: Tally, last: Actors, time: float, lines: Lines, rules: Rules) -> None:
    """Fill in the values that need the whole run."""
    a, b = reach(last[EGO], last[WALKER])
    if rules.own_ttc:
        tally[MIN_TTC] = tally[REPORTED_TTC]
    if tally[BRAKED] and not tally[COLLISION]:
        # The pedestrian's last velocity, followed over the whole horizon, against a car that never brakes.
        x = last[WALKER, X] - last[WALKER, VX] * time - tally[START_X]
        y = last[WALKER, Y] - last[WALKER, VY] * time - last[EGO, Y]
        dx, dy = (last[WALKER, VX] - tally[START_SPEED]) * HORIZON, last[WALKER, VY] * HORIZON
        to_obstacle = (lines.blocked_at - tally[START_X]) / tally[START_SPEED]
        lead = min(entry_time(x, y, dx, dy, a, b) * HORIZON, to_obstacle) - tally[BRAKED_AT]  # infinite for a miss
        is_wide = to_obstacle == math.inf and least_distance(x, y, dx, dy, a, b) > rules.false_alarm_clearance
        tally[FALSE_ALARM] = is_wide or rules.false_alarm_lead < lead < math.inf
    if rules.fails_on == UNDETECTED:
        tally[MARGIN] = tally[SEEN_TICKS] if tally[OBSTACLE_GAP] > 0 else tally[OBSTACLE_GAP]
    elif rules.fails_on == LATE_DETECTION:
        # A warning of the pedestrian excuses no contact with another body.
        tally[MARGIN] = min(max(tally[CLEARANCE], tally[WARNING_TIME] - rules.warning_time), tally[OBSTACLE_GAP])
    else:
        tally[MARGIN] = min(tally[CLEARANCE], tally[OBSTACLE_GAP])
    x, y = last[WALKER, X] - last[EGO, X], last[WALKER, Y] - last[EGO, Y]
    if tally[MIN_DIST] == math.inf:  # the run began beyond one of the lines that end it
        _observe_distances(tally, x, y, 0.0, 0.0)
    if tally[CLEARANCE] == math.inf and tally[OBSTACLE_GAP] == math.inf:  # or the car never moved
        tally[MARGIN], tally[UNTESTED] = max(signed_distance(x, y, a, b), LEAST_MARGIN), 1.0
    undecided = time >= HORIZON and last[EGO, VX] > STANDSTILL and not tally[COLLISION]
    if undecided and min(time_to_contact(last[EGO], last[WALKER], a, b), lines.blocked_at) < math.inf:
        tally[MARGIN] = math.nan  # out of time on a collision course: an error, never a pass


def conclude_risk(
    tally: Tally, plan: motion.Plan, profile: motion.Profile, last: Actors, time: float, lines: Lines, rules: Rules
) -> None:
    """Fill in whether the scenario could have failed, and whether the run ended before that was settled."""
    if tally[COLLISION] or rules.fails_on == UNDETECTED:
        tally[AT_RISK] = 1.0
        return
    is_settled = lines.blocked_at == math.inf and is_pedestrian_clear(
        lines, last[WALKER, X] - last[EGO, X], last[WALKER, Y] - last[EGO, Y]
    )
    if not is_settled and would_touch(plan, profile, lines, last, time, last.copy()):
        tally[AT_RISK], tally[UNTESTED] = 1.0, 1.0
    elif tally[COMMANDED]:  # else this run was itself the one with no stack
        first = last.copy()
        motion.start(plan, profile, first)
        tally[AT_RISK] = would_touch(plan, profile, lines, first, 0.0, first.copy())
