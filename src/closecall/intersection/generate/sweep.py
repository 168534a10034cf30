"""Slides a vehicle along its path, to find the distances of its events and where it could touch another."""

from functools import cached_property

import numpy as np
import shapely

from closecall.arrays import Flags, Floats
from closecall.errors import BadInput
from closecall.intersection.case import ARRIVAL, OVERLAP, Frame, Vehicle, area_of
from closecall.intersection.motion import Body

STRIDE = 0.2  # m between trial positions; bisection takes it from there
CELL = 0.5  # m of path in one cell of the contact grid
STAIR = 3  # cells in one step of a staircase
CLEARANCE = 0.25, 0.15  # m added to each end and each side of a vehicle
STOP_SHORT = 1.0  # m before entering at which a vehicle halts for a sign
BISECTIONS = 7  # of a stride, which leaves under 2 mm
_JUNCTION = ""  # no route has this name

Staircase = list[tuple[float, float]]  # the leader reaches the first distance before the follower reaches the second


class Sweep:
    """One vehicle's events, in metres from its start. `on` and `off` are by route, for the connectors it touches."""

    def __init__(self, vehicle: Vehicle, regions: dict[str, shapely.Geometry], area: shapely.Geometry) -> None:
        self.vehicle, self.body = vehicle, Body(vehicle)
        spans = self._spans(area, regions)
        self.enter, self.exit = spans.pop(_JUNCTION)
        self.on = {route: on for route, (on, _) in spans.items()}
        self.off = {route: off for route, (_, off) in spans.items()}
        self.arrive = self._arrival(area)
        self.stop = max(self.enter - STOP_SHORT, (self.arrive + self.enter) / 2)

    def _spans(self, area: shapely.Geometry, regions: dict[str, shapely.Geometry]) -> dict[str, tuple[float, float]]:
        """Where the vehicle first and last touches the junction, and each connector that it touches at all."""
        vehicle, s = self.vehicle, np.append(np.arange(0, self.body.end, STRIDE), self.body.end)
        shapes = shapely.polygons(self.body.corners(s))
        inside = shapely.intersects(area, shapes)
        if inside[0]:
            raise BadInput(f"{vehicle.name} starts in the junction: a spawn of {vehicle.spawn:g} m is too short")
        if inside[-1] or not inside.any():
            raise BadInput(f"the map ends before {vehicle.name} is through the junction on {vehicle.route}")
        names, targets = [_JUNCTION, *regions], np.array([area, *regions.values()])
        touching = np.zeros((len(targets), len(s)), bool)
        touching[:, inside] = shapely.intersects(targets[:, None], shapes[inside])
        hit = np.flatnonzero(touching.any(axis=1))
        first, last = touching[hit].argmax(axis=1), len(s) - 1 - touching[hit, ::-1].argmax(axis=1)
        starts = self._bisect(targets[hit], clear=s[first - 1], touching=s[first]).tolist()
        ends = self._bisect(targets[hit], clear=s[last + 1], touching=s[last]).tolist()
        return {names[i]: (start, end) for i, start, end in zip(hit, starts, ends, strict=True)}

    def _arrival(self, area: shapely.Geometry) -> float:
        """Where the bumper first comes within ARRIVAL. A bending approach takes longer than that, so look well back."""
        s = np.arange(max(self.enter - 4 * ARRIVAL, 0), self.enter + 1, STRIDE)
        least_so_far = np.minimum.accumulate(shapely.distance(area, shapely.points(self.body.bumper(s))))
        return float(np.interp(-ARRIVAL, -least_so_far, s))

    def _bisect(self, targets: np.ndarray, clear: Floats, touching: Floats) -> Floats:
        for _ in range(BISECTIONS):
            middle = (clear + touching) / 2
            hits = shapely.intersects(targets, shapely.polygons(self.body.corners(middle)))
            clear, touching = np.where(hits, clear, middle), np.where(hits, middle, touching)
        return (clear + touching) / 2

    @cached_property
    def cells(self) -> shapely.STRtree:
        """For each CELL of the path, a rectangle that covers the vehicle there, with its CLEARANCE."""
        middles = (np.arange(np.ceil(self.body.end / CELL)) + 0.5) * CELL
        ends, sides = CLEARANCE
        return shapely.STRtree(shapely.polygons(self.body.corners(middles, ends=CELL / 2 + ends, sides=sides)))


class Geometry:
    """The sweeps of one frame, and what follows from pairs of them. A ladder asks for the same ones at every step."""

    def __init__(self, frame: Frame) -> None:
        self._regions = {connector.route: connector.polygon() for connector in frame.connectors}
        self._area = area_of(frame.connectors)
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
        return self._shared[a, b] > OVERLAP

    def conflict(self, a: Sweep, b: Sweep) -> bool:
        return b.vehicle.route in a.on and a.vehicle.route in b.on and self.overlap(a.vehicle.route, b.vehicle.route)

    def staircase(self, leader: Sweep, follower: Sweep) -> Staircase:
        """Keeps the two apart, whether they cross, merge or follow. Empty if they can never touch."""
        if (leader, follower) not in self._stairs:
            grid = _meeting_cells(leader, follower)
            self._stairs[leader, follower] = _stairs(grid, leader.body.end)
            self._stairs[follower, leader] = _stairs(grid.T, follower.body.end)
        return self._stairs[leader, follower]


def _meeting_cells(a: Sweep, b: Sweep) -> Flags:
    """Which cells of a's path (rows) meet which of b's (columns)."""
    grid = np.zeros((len(a.cells), len(b.cells)), bool)
    grid[tuple(b.cells.query(a.cells.geometries, predicate="intersects"))] = True
    return grid


def _stairs(grid: Flags, leaders_end: float) -> Staircase:
    columns = np.flatnonzero(grid.any(axis=0))
    past = np.where(grid.any(axis=0), len(grid) - grid[::-1].argmax(axis=0), 0)  # the leader's first cell beyond
    stairs: Staircase = []
    # The first step is a single cell, so that a follower may start close behind.
    for group in np.split(columns, range(1, len(columns), STAIR)) if len(columns) else []:
        clear = min(float(past[group].max()) * CELL, leaders_end)
        if not stairs or clear > stairs[-1][0]:
            stairs.append((clear, float(group[0]) * CELL))
    return stairs
