"""Where a vehicle is: its body by distance along its path, and that distance by time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from closecall.arrays import Flags, Floats
from closecall.intersection.case import PIECE, Case, Vehicle
from closecall.intersection.roads.curves import distances_along


class Body:
    """A rectangle on a path. Position and heading are both linear between the path's poses."""

    def __init__(self, vehicle: Vehicle, along: Floats | None = None) -> None:
        """`along` gives each pose's distance where that was measured, not taken from the path itself."""
        self.vehicle = vehicle
        self._x, self._y, degrees = np.array(vehicle.path).T
        self._heading = np.radians(degrees)
        chords = distances_along(self._x, self._y)
        self._along = chords if along is None else along
        self.end = float(self._along[-1])  # the vehicle leaves the scene here
        radius = np.hypot(vehicle.length, vehicle.width) / 2
        self._travel = chords + radius * np.append(0, np.abs(np.diff(self._heading)).cumsum())

    def pose(self, s: ArrayLike) -> tuple[Any, Any, Any]:
        """x, y and heading in radians, each shaped like `s`."""
        at = np.asarray(s, float)
        x, y, heading = (np.interp(at, self._along, values) for values in (self._x, self._y, self._heading))
        return x, y, heading

    def _points(self, s: Floats, offsets: Sequence[complex]) -> Floats:
        """(n, offsets, 2) in the map, of points given as forward + left * 1j from the centre."""
        x, y, heading = self.pose(s)
        points: NDArray[Any] = (x + 1j * y)[:, None] + np.exp(1j * heading)[:, None] * np.array(offsets)
        return np.stack([points.real, points.imag], axis=-1)

    def corners(self, s: Floats, *, ends: float = 0.0, sides: float = 0.0) -> Floats:
        """(n, 4, 2), of the rectangle with so many metres added at each end and each side."""
        corner = complex(self.vehicle.length / 2 + ends, self.vehicle.width / 2 + sides)
        return self._points(s, [corner, -corner.conjugate(), -corner, corner.conjugate()])

    def bumper(self, s: Floats) -> Floats:
        return self._points(s, [self.vehicle.length / 2])[:, 0]

    def travel(self, s: Floats) -> Floats:
        """Between two distances no point of the body moves further than this grows, turning included."""
        return np.interp(s, self._along, self._travel)


class Motion:
    """Distance by time, for speeds given every `period` seconds with constant acceleration in between."""

    def __init__(self, speeds: ArrayLike, period: float = PIECE) -> None:
        self.speeds = np.asarray(speeds, float)
        self.period = period
        self.times = np.arange(len(self.speeds)) * period
        self.accelerations = np.diff(self.speeds) / period
        self.distances = np.append(0, (self.speeds[:-1] + self.speeds[1:]).cumsum() * period / 2)

    def speed(self, t: ArrayLike) -> Any:
        return np.interp(np.asarray(t, float), self.times, self.speeds)

    def distance(self, t: ArrayLike) -> Any:
        at = np.clip(np.asarray(t, float), 0, self.times[-1])
        piece = np.minimum((at / self.period).astype(int), len(self.accelerations) - 1)
        since = at - self.times[piece]
        return self.distances[piece] + since * (self.speeds[piece] + since * self.accelerations[piece] / 2)

    def time(self, s: ArrayLike) -> Any:
        """When each distance is first reached; infinity for one that never is."""
        at = np.asarray(s, float)
        piece = np.clip(np.searchsorted(self.distances, at) - 1, 0, len(self.accelerations) - 1)
        rest = np.clip(at, 0, self.distances[-1]) - self.distances[piece]
        first = self.speeds[piece]
        last = np.sqrt(np.maximum(first**2 + 2 * self.accelerations[piece] * rest, 0))
        since = 2 * rest / np.maximum(first + last, 1e-300)  # no distance takes no time, also at rest
        return np.where(at <= self.distances[-1], self.times[piece] + since, np.inf)


@dataclass(frozen=True)
class Trip:
    """One vehicle, moving."""

    body: Body
    motion: Motion

    @property
    def vehicle(self) -> Vehicle:
        return self.body.vehicle


class Track(NamedTuple):
    """Samples of a vehicle's centre in the map's frame. Once `present` is false, the vehicle has left the scene."""

    vehicle: Vehicle
    time: Floats
    x: Floats
    y: Floats
    heading: Floats  # degrees, counter-clockwise from +x, unwrapped
    speed: Floats
    distance: Floats
    present: Flags


def sample(trip: Trip, times: Floats) -> Track:
    distance = trip.motion.distance(times)
    x, y, heading = trip.body.pose(distance)
    present = distance <= trip.body.end
    speed = trip.motion.speed(times) * present
    return Track(trip.vehicle, times, x, y, np.degrees(heading), speed, np.minimum(distance, trip.body.end), present)


class Tracks(NamedTuple):
    cars: list[Track]
    passing: Track
    separating: Track


def sample_case(case: Case, period: float = 0.05) -> Tracks:
    """The cars and both witnesses, from time zero to the horizon."""
    times = np.minimum(np.arange(np.ceil(case.frame.horizon / period - 1e-9) + 1) * period, case.frame.horizon)
    passing, separating = (sample(ego_trip(case, speeds), times) for speeds in (case.passing, case.separating))
    return Tracks([sample(trip, times) for trip in car_trips(case)], passing, separating)


def car_trips(case: Case) -> list[Trip]:
    return [Trip(Body(car), Motion(car.speeds)) for car in case.cars]


def ego_trip(case: Case, speeds: ArrayLike, period: float = PIECE) -> Trip:
    return Trip(Body(case.frame.ego), Motion(speeds, period))
