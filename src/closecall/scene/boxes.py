"""A moving point against a box about the origin, with half sizes a (along x) and b, in closed form.

Lengths use sqrt, never hypot: Python's hypot and the compiled one differ in the last digit.
"""

import math


def signed_distance(x: float, y: float, a: float, b: float) -> float:
    """Negative inside the box."""
    beyond_x, beyond_y = abs(x) - a, abs(y) - b
    if beyond_x > 0.0 and beyond_y > 0.0:
        return math.sqrt(beyond_x * beyond_x + beyond_y * beyond_y)
    return max(beyond_x, beyond_y)


def least_distance(x: float, y: float, dx: float, dy: float, a: float, b: float) -> float:
    """The least signed distance on the way from (x, y) to (x + dx, y + dy)."""
    # The distance is convex along a line, so an end at which it still falls is the minimum.
    if _outward(x + dx, a) * dx + _outward(y + dy, b) * dy < 0.0:
        return signed_distance(x + dx, y + dy, a, b)
    least = signed_distance(x, y, a, b)
    if _outward(x, a) * dx + _outward(y, b) * dy > 0.0:
        return least
    least = min(least, signed_distance(x + dx, y + dy, a, b))
    # Otherwise it lies abreast of a corner, on an axis, or on a corner's diagonal.
    least = min(least, _distance_at(-x, dx, x, y, dx, dy, a, b), _distance_at(-y, dy, x, y, dx, dy, a, b))
    for side_x in (-1.0, 1.0):
        for side_y in (-1.0, 1.0):
            to_x, to_y = side_x * a - x, side_y * b - y
            least = min(
                least,
                _distance_at(to_x * dx + to_y * dy, dx * dx + dy * dy, x, y, dx, dy, a, b),
                _distance_at(side_x * to_x - side_y * to_y, side_x * dx - side_y * dy, x, y, dx, dy, a, b),
            )
    return least


def entry_time(x: float, y: float, vx: float, vy: float, a: float, b: float) -> float:
    """When a point at constant velocity first touches the box: 0 from inside, infinite if never."""
    enter_x, leave_x = interval_within(x, vx, a)
    enter_y, leave_y = interval_within(y, vy, b)
    enter = max(enter_x, enter_y, 0.0)
    return enter if enter <= min(leave_x, leave_y) else math.inf


def _outward(position: float, half: float) -> float:
    return position - min(max(position, -half), half)


def _distance_at(part: float, whole: float, x: float, y: float, dx: float, dy: float, a: float, b: float) -> float:
    share = min(max(part / whole, 0.0), 1.0) if whole != 0.0 else 0.0
    return signed_distance(x + share * dx, y + share * dy, a, b)


def interval_within(position: float, speed: float, half: float) -> tuple[float, float]:
    if abs(speed) < 1e-12:
        return (-math.inf, math.inf) if abs(position) <= half else (math.inf, -math.inf)
    first, second = (-half - position) / speed, (half - position) / speed
    return min(first, second), max(first, second)
