"""Slides a vehicle along its path, to find the distances of its events and where it could touch another."""

from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.intersection.case import ARRIVAL, Frame, Vehicle
from closecall.intersection.motion import Body

STRIDE = 0.2  # m between trial positions; bisection takes it from there
CELL = 0.5  # m of path in one cell of the contact grid
STAIR = 3  # cells in one step of a staircase
CLEARANCE = 0.25, 0.15  # m added to each end and each side of a vehicle
SHARED_AREA = 0.5  # m²

Staircase = list[tuple[float, float]]  # the leader reaches the first distance before the follower reaches the second


class Sweep:
    """One vehicle's events, in metres from its start."""

    def __init__(self, vehicle: Vehicle, regions: dict[str, shapely.Geometry], area: shapely.Geometry) -> None:
        self.vehicle, self.body = vehicle, Body(vehicle)
        s = np.append(np.arange(0, self.body.end, STRIDE), self.body.end)
        shapes = shapely.polygons(self.body.corners(s))
        inside = shapely.intersects(area, shapes)
        if inside[0]:
            raise BadInput(f"{vehicle.name} starts in the junction: a spawn of {vehicle.spawn:g} m is too short")
        if inside[-1] or not inside.any():
            raise BadInput(f"the map ends before {vehicle.name} is through the junction on {vehicle.route}")
        routes = list(regions)
        targets = np.array([area, *regions.values()])
        touching = np.zeros((len(targets), len(s)), bool)
        touching[:, inside] = shapely.intersects(targets[:, None], shapes[inside])
        hit = np.flatnonzero(touching.any(axis=1))
        first, last = touching[hit].argmax(axis=1), len(s) - 1 - touching[hit, ::-1].argmax(axis=1)
        edges = self._bisect(np.tile(targets[hit], 2), s[np.append(first - 1, last + 1)], s[np.append(first, last)])
        (self.enter, *on), (self.exit, *off) = edges.reshape(2, -1).tolist()
        self.on = {routes[i - 1]: distance for i, distance in zip(hit[1:], on, strict=True)}
        self.off = {routes[i - 1]: distance for i, distance in zip(hit[1:], off, strict=True)}
        near = np.arange(max(self.enter - 4 * ARRIVAL, 0), self.enter + 1, STRIDE)
        self.arrive = float(np.interp(-ARRIVAL, -self._least_so_far(area, near), near))
        self.stop = max(self.enter - 1, (self.arrive + self.enter) / 2)

    def _least_so_far(self, area: shapely.Geometry, s: Floats) -> Floats:
        return np.minimum.accumulate(shapely.distance(area, shapely.points(self.body.bumper(s))))

    def _bisect(self, targets: np.ndarray, clear: Floats, touching: Floats) -> Floats:
        for _ in range(7):
            middle = (clear + touching) / 2
            hits = shapely.intersects(targets, shapely.polygons(self.body.corners(middle)))
            clear, touching = np.where(hits, clear, middle), np.where(hits, middle, touching)
        return (clear + touching) / 2

    @cached_property
    def cells(self) -> tuple[np.ndarray, np.ndarray, complex]:
        """Centres and directions as complex numbers, and the half size of a rectangle that covers one cell."""
        x, y, heading = self.body.pose((np.arange(np.ceil(self.body.end / CELL)) + 0.5) * CELL)
        half = complex(self.vehicle.length + CELL, self.vehicle.width) / 2 + complex(*CLEARANCE)
        return x + 1j * y, np.exp(1j * heading), half


class Geometry:
    """The sweeps of one frame, and what follows from pairs of them. A ladder asks for the same ones at every step."""

    def __init__(self, frame: Frame) -> None:
        self._regions = {connector.route: connector.polygon() for connector in frame.connectors}
        self._area = shapely.union_all(list(self._regions.values()))
        shapely.prepare([self._area, *self._regions.values()])
        self._sweeps: dict[tuple[object, ...], Sweep] = {}
        self._stairs: dict[tuple[Sweep, Sweep], Staircase] = {}
        self._shared: dict[tuple[str, str], float] = {}

    def sweep(self, vehicle: Vehicle) -> Sweep:
        key = vehicle.route, vehicle.spawn, vehicle.length, vehicle.width
        if key not in self._sweeps:
            self._sweeps[key] = Sweep(vehicle, self._regions, self._area)
        return self._sweeps[key]

    def overlap(self, a: str, b: str) -> bool:
        if (a, b) not in self._shared:
            self._shared[a, b] = self._shared[b, a] = self._regions[a].intersection(self._regions[b]).area
        return self._shared[a, b] > SHARED_AREA

    def conflict(self, a: Sweep, b: Sweep) -> bool:
        return b.vehicle.route in a.on and a.vehicle.route in b.on and self.overlap(a.vehicle.route, b.vehicle.route)

    def staircase(self, leader: Sweep, follower: Sweep) -> Staircase:
        """Keeps the two apart, whether they cross, merge or follow. Empty if they can never touch."""
        if (leader, follower) not in self._stairs:
            grid = _meeting_cells(leader, follower)
            self._stairs[leader, follower] = _stairs(grid, leader.body.end)
            self._stairs[follower, leader] = _stairs(grid.T, follower.body.end)
        return self._stairs[leader, follower]


def _meeting_cells(a: Sweep, b: Sweep) -> NDArray[np.bool_]:
    """Which cells of a's path meet which of b's, by separating axes."""
    (centre_a, along_a, half_a), (centre_b, along_b, half_b) = a.cells, b.cells
    grid = abs(centre_a[:, None] - centre_b) <= abs(half_a) + abs(half_b)
    i, j = np.nonzero(grid)
    relative = along_a[i] / along_b[j]
    cos, sin = abs(relative.real), abs(relative.imag)
    for along, own, other in ((along_a[i], half_a, half_b), (along_b[j], half_b, half_a)):
        offset = (centre_b[j] - centre_a[i]) / along
        grid[i, j] &= abs(offset.real) <= own.real + other.real * cos + other.imag * sin
        grid[i, j] &= abs(offset.imag) <= own.imag + other.real * sin + other.imag * cos
    return grid


def _stairs(grid: NDArray[np.bool_], leaders_end: float) -> Staircase:
    columns = np.flatnonzero(grid.any(axis=0))
    past = np.where(grid.any(axis=0), len(grid) - grid[::-1].argmax(axis=0), 0)  # the leader's first cell beyond
    stairs: Staircase = []
    # The first step is a single cell, so that a follower may start close behind.
    for group in np.split(columns, range(1, len(columns), STAIR)) if len(columns) else []:
        clear = min(float(past[group].max()) * CELL, leaders_end)
        if not stairs or clear > stairs[-1][0]:
            stairs.append((clear, float(group[0]) * CELL))
    return stairs
