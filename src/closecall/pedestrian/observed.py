"""A run on another simulator, held against the scenario that was asked for.

A car that starts too slowly, or a pedestrian stuck behind a bench, would make a pass of a scenario that never ran.
"""

import math

import numpy as np

from closecall.errors import RunError
from closecall.pedestrian import motion, obstacles
from closecall.pedestrian.contact import STANDSTILL, reach
from closecall.pedestrian.motion import WALKER
from closecall.pedestrian.parts import Road
from closecall.scene.actors import EGO, VX, VY, YAW, Actor, Actors, X, Y
from closecall.scene.base import Frame
from closecall.scene.boxes import least_distance
from closecall.scene.clock import TICK

START_WITHIN = 0.05  # m
SPEED_WITHIN, SPEED_SHARE = 0.02, 0.005  # at the start: m/s, plus this share of the speed
CRUISE_WITHIN = 10  # times as much, later on
STRAY_WITHIN = 0.25  # m from the car's line, and from where any body should be
TURN_WITHIN = math.radians(2)
JUMP_WITHIN = 0.1  # m between the car's way in a tick and what its speeds allow
REPORT_WITHIN = 0.3  # m; a simulator's shapes are not our boxes, so it may report a contact across this gap
# A car may stop this much short of where this many times its full braking would stop it. Real brakes end in a jerk.
STOP_WITHIN, BRAKING_SURPLUS = 0.5, 1.1
_PLACE = slice(X, Y + 1)


class ObservedRun:
    """Makes frames of what a simulator reports, in the scene's frame, or raises RunError."""

    def __init__(self, plan: motion.Plan, simulator: str, *, full_braking: float | None = None) -> None:
        """`full_braking` (m/s²) is for a simulator whose physics does the braking. Without it, each speed is set."""
        self._simulator, self._top_speed, self._full_braking = simulator, plan[EGO, motion.SPEED], full_braking
        self._script = Road(plan, motion.Profile())
        self.start = self._script.frame.actors
        self._planned, self._next = self.start, self._script.step(0.0).actors
        self.frame = Frame(0, 0.0, self.start)
        self.speed = self._top_speed  # what the car should have at the latest frame
        self.touched = False
        self._has_crashed = False  # touched while the car moved
        self._gaps = [math.inf]
        self._blocked_at = math.inf
        self._due_x, self._x_within = self.start[EGO, X], STRAY_WITHIN
        self._earliest_stop = -math.inf

    def pedestrian_speed(self) -> float:
        """The mean over the next tick."""
        return math.dist(self._next[WALKER, _PLACE], self._planned[WALKER, _PLACE]) / TICK

    def speed_after(self, acceleration: float) -> float:
        """What the car should have after the next tick. As on the built-in simulator, it never exceeds its start."""
        return min(max(self.speed + acceleration * TICK, 0.0), max(self.speed, self._top_speed))

    def start_fault(self, actors: Actors) -> str:
        """How `actors` differ from the scenario's start, if they do."""
        for row, (seen, asked) in enumerate(zip(actors, self.start, strict=True)):
            who = _name_of(row)
            speed, wanted = math.hypot(seen[VX], seen[VY]), math.hypot(asked[VX], asked[VY])
            if abs(speed - wanted) > _speed_tolerance(wanted):
                return f"{who} starts at {speed:.2f} m/s, not at {wanted:.2f} m/s"
            if math.dist(seen[_PLACE], asked[_PLACE]) > START_WITHIN:
                return f"{who} starts at ({seen[X]:.2f}, {seen[Y]:.2f}), not at ({asked[X]:.2f}, {asked[Y]:.2f})"
            if abs(math.remainder(seen[YAW] - asked[YAW], math.tau)) > TURN_WITHIN:
                return f"{who} starts with heading {math.degrees(seen[YAW]):.1f}°, not {math.degrees(asked[YAW]):.1f}°"
        return ""

    def first(self, actors: Actors) -> Frame:
        self._check_numbers(actors)
        if fault := self.start_fault(actors):
            raise self._error(fault)
        self.frame, self._blocked_at = Frame(0, 0.0, actors), obstacles.blocked_at(actors)
        return self.frame

    def next(self, actors: Actors, acceleration: float, *, contact_reported: bool = False) -> Frame:
        """The frame after a tick under `acceleration`. `contact_reported` is about the pedestrian."""
        self._check_numbers(actors)
        if abs(actors[EGO, VX]) < STANDSTILL:
            actors[EGO, VX] = 0.0
        hit_obstacle = self._drive_into_obstacle(actors, acceleration)
        self._follow_pedestrian(actors, contact_reported)
        self.touched = self.touched or hit_obstacle
        self._has_crashed = self._has_crashed or (self.touched and self.frame.actors[EGO, VX] > 0)
        full_braking = self._full_braking if acceleration < 0 else None
        due_speed = max(actors[EGO, VX], 0.0) if full_braking else self.speed_after(acceleration)
        if not self._has_crashed:
            self._check_car(actors[EGO], due_speed)
            if full_braking:
                self._check_braking(actors[EGO], full_braking)
            self._check_progress(actors[EGO], due_speed)
            self._check_parked(actors)
        self.speed = due_speed
        self._planned, self._next = self._next, self._script.step(0.0).actors
        self.frame = Frame(self.frame.tick + 1, (self.frame.tick + 1) * TICK, actors, acceleration)
        return self.frame

    def _drive_into_obstacle(self, actors: Actors, acceleration: float) -> bool:
        """Whether the car reaches a standing body in this tick. A solid one stops it short, so it is moved on."""
        before = self.frame.actors
        # A simulator's own brakes may be weaker than was asked for, so they are not counted on within this tick.
        speed = before[EGO, VX] if self._full_braking else self.speed_after(acceleration)
        x = max(before[EGO, X] + (before[EGO, VX] + speed) / 2 * TICK, actors[EGO, X])
        if before[EGO, VX] <= 0 or x < self._blocked_at:
            return False
        actors[EGO], actors[WALKER + 1 :] = before[EGO], before[WALKER + 1 :]
        actors[EGO, X], actors[EGO, VX] = x, speed
        return True

    def _follow_pedestrian(self, actors: Actors, contact_reported: bool) -> None:
        """Solid bodies never overlap, so from the tick of a contact on, the pedestrian walks on as planned."""
        before = self.frame.actors
        walked_on = before[WALKER, _PLACE] + self._next[WALKER, _PLACE] - self._planned[WALKER, _PLACE]
        if not self.touched:
            (x, y), (a, b) = before[WALKER, _PLACE] - before[EGO, _PLACE], reach(actors[EGO], before[WALKER])
            to_x, to_y = walked_on - actors[EGO, _PLACE]
            self._gaps = [self._gaps[-1], least_distance(x, y, to_x - x, to_y - y, a, b)]  # a report may be a tick late
            self.touched = self._gaps[-1] <= 0
            if contact_reported and not self.touched:
                if min(self._gaps) > REPORT_WITHIN:
                    raise self._error(f"a collision is reported with a pedestrian who is {min(self._gaps):.2f} m away")
                just_inside = np.array([a, b]) - 1e-3
                walked_on, self.touched = actors[EGO, _PLACE] + np.clip((to_x, to_y), -just_inside, just_inside), True
        if self.touched:
            actors[WALKER, _PLACE], actors[WALKER, YAW : VY + 1] = walked_on, self._next[WALKER, YAW : VY + 1]
        elif (astray := math.dist(actors[WALKER, _PLACE], self._next[WALKER, _PLACE])) > STRAY_WITHIN:
            raise self._error(f"the pedestrian is {astray:.2f} m off the planned path; is something in the way?")

    def _check_numbers(self, actors: Actors) -> None:
        """NaN would slip through every comparison, here and in the objectives."""
        if not (finite := np.isfinite(actors).all(axis=1)).all():
            raise self._error(f"{_name_of(int(finite.argmin()))} is reported with a value that is not a number")

    def _check_car(self, car: Actor, wanted: float) -> None:
        before = self.frame.actors[EGO]
        aside = car[Y] - self.start[EGO, Y]
        if abs(aside) > STRAY_WITHIN or abs(car[YAW]) > TURN_WITHIN:
            side = "left" if aside > 0 else "right"
            raise self._error(f"the car strays {abs(aside):.2f} m to the {side}, heading {math.degrees(car[YAW]):.1f}°")
        if abs(car[VX] - wanted) > CRUISE_WITHIN * _speed_tolerance(wanted):
            raise self._error(f"the car does not hold its speed: {car[VX]:.2f} m/s, not {wanted:.2f} m/s")
        if abs(car[X] - before[X] - (car[VX] + before[VX]) / 2 * TICK) > JUMP_WITHIN:
            raise self._error(f"the car moved {car[X] - before[X]:.2f} m in one tick at {car[VX]:.2f} m/s")

    def _check_braking(self, car: Actor, full_braking: float) -> None:
        """The place at which full braking would stop a car can only move forwards."""

        def stop_of(body: Actor) -> float:
            return body[X] + body[VX] ** 2 / (2 * BRAKING_SURPLUS * full_braking)

        before = self.frame.actors[EGO]
        self._earliest_stop = max(self._earliest_stop, stop_of(before))
        if stop_of(car) < self._earliest_stop - STOP_WITHIN:
            raise self._error(
                f"the car slows by {(before[VX] - car[VX]) / TICK:.1f} m/s², harder than its brakes can: "
                f"is something in the way, or is simulator.full_braking more than {full_braking:g}?"
            )

    def _check_progress(self, car: Actor, due_speed: float) -> None:
        """What is too little to notice in one tick adds up, until the pedestrian has crossed before the car comes."""
        self._due_x += (self.speed + due_speed) / 2 * TICK
        self._x_within += _speed_tolerance(due_speed) * TICK
        if self._full_braking:  # physics may change the speed at any moment of the tick
            self._x_within += abs(due_speed - self.speed) / 2 * TICK
        if abs(ahead := car[X] - self._due_x) > self._x_within:
            where = "ahead of" if ahead > 0 else "behind"
            raise self._error(f"the car is {abs(ahead):.2f} m {where} the place that its speeds should have led to")

    def _check_parked(self, actors: Actors) -> None:
        for row in range(WALKER + 1, len(actors)):
            if (moved := math.dist(actors[row, _PLACE], self.start[row, _PLACE])) > STRAY_WITHIN:
                raise self._error(f"{_name_of(row)} has moved by {moved:.2f} m")
            first, last = obstacles.touching_between(actors[EGO], actors[row])
            if first <= actors[EGO, X] <= last:
                raise self._error(f"the car touches {_name_of(row)}, which the scenario has clear of its way")

    def _error(self, cause: str) -> RunError:
        return RunError(f"in {self._simulator}, at {self.frame.time:.2f} s, {cause}")


def _name_of(row: int) -> str:
    return "the car" if row == EGO else "the pedestrian" if row == WALKER else f"parked car {row - WALKER}"


def _speed_tolerance(speed: float) -> float:
    return SPEED_WITHIN + SPEED_SHARE * speed
