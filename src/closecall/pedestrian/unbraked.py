"""What would come of a scenario if nothing acted on the car."""

import math

from closecall.pedestrian import motion
from closecall.pedestrian.contact import STANDSTILL, reach
from closecall.pedestrian.ending import HORIZON, Lines, is_pedestrian_clear
from closecall.pedestrian.motion import RUN_UP, SPEED, WAIT, WALKER
from closecall.scene.actors import EGO, VX, Actors, X, Y
from closecall.scene.boxes import entry_time
from closecall.scene.clock import TICK


def would_touch(
    plan: motion.Plan, profile: motion.Profile, lines: Lines, start: Actors, time: float, scratch: Actors
) -> bool:
    """Whether the car would touch any body if it drove on from `start`, the world at `time`, on a road with no end."""
    if start[EGO, VX] <= STANDSTILL:
        return False
    if lines.blocked_at < math.inf:
        return True
    a, b = reach(start[EGO], start[WALKER])
    x, y = start[WALKER, X] - start[EGO, X], start[WALKER, Y] - start[EGO, Y]
    now, end = time, time + HORIZON
    while now < end and not is_pedestrian_clear(lines, x, y):
        now = min(_steady_until(plan, profile, start[EGO, VX], time, now), end)
        motion.step(plan, profile, start, 0.0, now - time, now, scratch)
        next_x, next_y = scratch[WALKER, X] - scratch[EGO, X], scratch[WALKER, Y] - scratch[EGO, Y]
        if entry_time(x, y, next_x - x, next_y - y, a, b) <= 1.0:
            return True
        x, y = next_x, next_y
    return False


def _steady_until(plan: motion.Plan, profile: motion.Profile, speed: float, since: float, now: float) -> float:
    """Up to when a straight line can stand for the motion after `now`. The car had `speed` at the time `since`."""
    if profile.settles_at:
        rate = profile.speeds_up_by if speed < profile.settles_at else profile.slows_down_by
        if (now - since) * rate < abs(profile.settles_at - speed):
            return now + TICK
    walking = now - plan[WALKER, WAIT]
    if walking < 0.0:
        return plan[WALKER, WAIT]
    is_gaining_speed = plan[WALKER, SPEED] > 0.0 and plan[WALKER, SPEED] * walking < 2.0 * plan[WALKER, RUN_UP]
    return now + TICK if is_gaining_speed else math.inf
