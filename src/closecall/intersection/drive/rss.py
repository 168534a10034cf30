"""Responsibility-Sensitive Safety (arXiv 1708.06374), as a layer that can only lower a driver's acceleration.

It keeps the ego from blame for a collision. It does not know the traffic rules by which a case is judged.
"""

import math
from enum import Enum, auto
from typing import NamedTuple

from closecall.intersection.case import Connector
from closecall.intersection.check.rules import side
from closecall.intersection.drive.view import SAME_WAY, Other, Site, View


class Parameters(NamedTuple):
    """Seconds, m/s² and metres."""

    ego_response: float = 0.5
    other_response: float = 2.0
    standing_response: float = 1.0
    acceleration: float = 5.0
    brake_min: float = 4.0
    brake_max: float = 8.0
    brake_correct: float = 3.0
    lateral_acceleration: float = 0.2
    lateral_brake: float = 0.8
    margin: float = 0.1
    standing_speed: float = 0.01  # m/s


class Duty(Enum):
    """What the last safe moment with a car leaves the ego to do, should it turn unsafe."""

    BRAKE = auto()
    EXCUSED = auto()


class Approach(NamedTuple):
    """A vehicle on its way to the zone where two routes conflict."""

    to_zone: float  # m, negative once it is in
    to_clear: float
    speed: float
    response: float
    length: float
    priority: bool


def stopping_distance(speed: float, response: float, acceleration: float, braking: float) -> float:
    """At worst, a vehicle accelerates until it responds."""
    return speed * response + acceleration * response**2 / 2 + (speed + acceleration * response) ** 2 / (2 * braking)


def following_gap(rear_speed: float, front_speed: float, response: float, p: Parameters) -> float:
    rear = stopping_distance(rear_speed, response, p.acceleration, p.brake_min)
    return max(0.0, rear - front_speed**2 / (2 * p.brake_max))


def restrain(
    site: Site, p: Parameters, view: View, wanted: float, duties: dict[int, Duty]
) -> tuple[float, dict[int, Duty]]:
    """The acceleration that is allowed, and the duty toward each car for the next tick."""
    duties, brake = dict(duties), False
    for other in view.others:
        response = p.other_response if other.seen.speed > p.standing_speed else p.standing_response
        brake |= not _safe_in_lane(site, p, view, other, response)
        if approaches := _approaches(site, p, view, other, response):
            if duty := safe_at_conflict(*approaches, p):
                duties[other.number] = duty
            else:
                brake |= duties.get(other.number, Duty.BRAKE) is Duty.BRAKE
    return (min(wanted, -p.brake_min) if brake else wanted), duties


def _safe_in_lane(site: Site, p: Parameters, view: View, other: Other, response: float) -> bool:
    """Following, or head-on. Everyone keeps to a centre line, so the lateral test only tells lanes apart."""
    ego, car, placed = site.ego.vehicle, other.way.vehicle, other.placed
    drift = sum(stopping_distance(0, r, p.lateral_acceleration, p.lateral_brake) for r in (p.ego_response, response))
    if placed.distance <= view.distance or placed.aside - (ego.width + car.width) / 2 >= p.margin + drift:
        return True
    gap = placed.distance - view.distance - (ego.length + car.length) / 2
    if placed.turned < SAME_WAY:
        return gap >= following_gap(view.ego.speed, other.seen.speed, p.ego_response, p)
    if placed.turned > math.pi - SAME_WAY and placed.aside < (ego.width + car.width) / 2:
        own = stopping_distance(view.ego.speed, p.ego_response, p.acceleration, p.brake_correct)
        crossing = site.geometry.conflict(site.ego.sweep, other.way.sweep)
        return crossing or gap >= own + stopping_distance(other.seen.speed, response, p.acceleration, p.brake_min)
    return True


def _approaches(
    site: Site, p: Parameters, view: View, other: Other, response: float
) -> tuple[Approach, Approach] | None:
    """None unless the two come from different lanes to a conflict that both have still to clear."""
    ego, car = site.ego, other.way
    theirs = site.frame.connector(car.vehicle.route)
    if theirs.approach == site.connector.approach or not site.geometry.conflict(ego.sweep, car.sweep):
        return None
    sides = (
        (ego, view.distance, view.ego.speed, p.ego_response, site.connector, theirs),
        (car, car.place(other.seen).distance, other.seen.speed, response, theirs, site.connector),
    )
    own, its = (
        Approach(
            to_zone=way.sweep.on[crossed.route] - distance,
            to_clear=way.sweep.off[crossed.route] - distance,
            speed=speed,
            response=reaction,
            length=way.vehicle.length,
            priority=_has_priority(site, connector, crossed),
        )
        for way, distance, speed, reaction, connector, crossed in sides
    )
    return (own, its) if min(own.to_clear, its.to_clear) > 0 else None


def _has_priority(site: Site, own: Connector, other: Connector) -> bool:
    """Fixed by the routes: the through road over the minor one, and oncoming traffic over a left turn."""
    through = site.through_arms
    if site.frame.rules == "t_junction" and (own.arm in through) != (other.arm in through):
        return own.arm in through
    return side(own, other) == "opposite" and other.turn == "left" and own.turn != "left"


def safe_at_conflict(ego: Approach, car: Approach, p: Parameters) -> Duty | None:
    """None if the two are unsafe."""
    for each in (ego, car):
        if not each.priority and each.to_zone >= stopping_distance(
            each.speed, each.response, p.acceleration, p.brake_min
        ):
            return Duty.EXCUSED if ego.priority else Duty.BRAKE
    front, rear = (ego, car) if ego.to_zone < car.to_zone else (car, ego)
    # A vehicle gets no further ahead by going deeper into the zone: it may stop there, across the other's path.
    gap = rear.to_zone - max(front.to_zone, 0) - front.length
    if gap >= following_gap(rear.speed, front.speed, rear.response, p):
        return Duty.EXCUSED if front is ego else Duty.BRAKE
    arrivals = [_time_to(each.to_zone, each, p.acceleration, p.brake_min) for each in (ego, car)]
    departures = [_time_to(each.to_clear, each._replace(response=0), 0, p.brake_max) for each in (ego, car)]
    apart = arrivals[0] > departures[1] or arrivals[1] > departures[0] or min(arrivals) == math.inf
    return Duty.BRAKE if apart else None


def _time_to(distance: float, vehicle: Approach, acceleration: float, braking: float) -> float:
    """For one that accelerates until it responds, and then brakes. Infinity if it stops short."""
    if distance <= 0:
        return 0.0
    speed, response = vehicle.speed, vehicle.response
    rest = distance - speed * response - acceleration * response**2 / 2
    if rest <= 0:
        return 2 * distance / (speed + math.sqrt(speed**2 + 2 * acceleration * distance))
    speed += acceleration * response
    if speed**2 < 2 * braking * rest:
        return math.inf
    return response + (speed - math.sqrt(speed**2 - 2 * braking * rest)) / braking
