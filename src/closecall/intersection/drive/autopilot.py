"""A driver that follows the logic of CARLA's BehaviorAgent along the ego's path.

Like that agent it knows no right of way and overlooks crossing traffic. That weakness is what the cases expose.
"""

import math
from typing import NamedTuple

from closecall.intersection.case import HARDEST_BRAKING
from closecall.intersection.drive.view import HALF_LANE, SAME_WAY, Other, Site, View

KMH = 1 / 3.6
ROAD_LIMIT = 30 * KMH
TURN_MARGIN = 5 * KMH
BEFORE_TURN = 5.0  # m before the junction at which it slows for a turn
FIELD_OF_VIEW = math.radians(30)  # to each side
TOO_NEAR, NEAR = 3.0, 6.0  # s to contact at which it drops back, and matches the leader's speed
CRAWL = 5 * KMH
STANDING, AT_THE_LINE = 0.05, 0.5  # m/s and m within which it has halted for a sign
RESPONSE = 0.5  # s in which a difference from the target speed would be made up
ACCELERATION, BRAKING = 3.0, 3.0  # m/s², in comfort


class Temperament(NamedTuple):
    margin: float  # below the road's limit
    sight: float  # m
    panic_gap: float  # m
    drop_back: float  # below the speed of a car that is too near


# The agent's top speeds of 40, 50 and 70 km/h are all above the road's limit.
TEMPERAMENTS = {
    "cautious": Temperament(6 * KMH, 12, 6, 12 * KMH),
    "normal": Temperament(3 * KMH, 10, 5, 10 * KMH),
    "aggressive": Temperament(1 * KMH, 10, 4, 8 * KMH),  # its own 8 m of sight is less than the road's limit asks
}


def autopilot(site: Site, temperament: Temperament, view: View, must_stop: bool) -> tuple[float, bool]:
    """The acceleration, and whether a stop sign is still to be obeyed."""
    sweep, speed = site.ego.sweep, view.ego.speed
    turning = site.connector.turn != "straight" and sweep.enter - BEFORE_TURN <= view.distance <= sweep.exit
    target = min(ROAD_LIMIT - (TURN_MARGIN if turning else temperament.margin), site.ego.vehicle.speed_limit)

    ahead = [other for other in view.others if _notices(view, other, temperament.sight)]
    if leader := min(ahead, key=lambda other: _range(view, other), default=None):
        gap = _range(view, leader) - (site.ego.vehicle.length + leader.way.vehicle.length) / 2
        if gap < temperament.panic_gap:
            return HARDEST_BRAKING, must_stop
        time_to_contact = gap / max(speed - leader.seen.speed, 1.0)
        if time_to_contact < TOO_NEAR:
            target = min(target, max(leader.seen.speed - temperament.drop_back, 0))
        elif time_to_contact < NEAR:
            target = min(target, max(leader.seen.speed, CRAWL))
    acceleration = min(max((target - speed) / RESPONSE, HARDEST_BRAKING), ACCELERATION)

    if must_stop:
        if speed < STANDING and view.distance > sweep.stop - AT_THE_LINE:
            return acceleration, False
        needed = speed**2 / (2 * max(sweep.stop - view.distance, 0.01))
        if needed >= BRAKING:
            acceleration = min(acceleration, max(-needed, HARDEST_BRAKING))
    return acceleration, must_stop


def _range(view: View, other: Other) -> float:
    return math.hypot(other.seen.x - view.ego.x, other.seen.y - view.ego.y)


def _notices(view: View, other: Other, sight: float) -> bool:
    """Only a car that drives in the ego's lane, nearly straight ahead."""
    bearing = math.atan2(other.seen.y - view.ego.y, other.seen.x - view.ego.x) - view.ego.heading
    in_lane = other.placed.aside < HALF_LANE and other.placed.turned < SAME_WAY
    return in_lane and _range(view, other) < sight and abs(math.remainder(bearing, math.tau)) < FIELD_OF_VIEW
