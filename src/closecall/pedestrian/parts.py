"""The step functions with their state, as the parts that nodes and the uncompiled loop drive."""

import math
from collections.abc import Sequence

import numpy as np

from closecall.pedestrian import brakes, detectors, ending, motion, objectives
from closecall.pedestrian.contact import time_to_collision
from closecall.pedestrian.plain_view import View, shows_pedestrian
from closecall.scene.actors import COLUMNS, EGO, Actor, Actors, no_actors
from closecall.scene.base import NO_DANGER, Detections, Frame, Judge, Readings
from closecall.scene.clock import TICK
from closecall.sensors import tracker
from closecall.sensors.objects import Model


class Road:
    def __init__(self, plan: motion.Plan, profile: motion.Profile) -> None:
        self._plan, self._profile = plan, profile
        actors = np.empty((len(plan), COLUMNS))
        motion.start(plan, profile, actors)
        self.frame = Frame(0, 0.0, actors, samples=[(0.0, actors)] if profile.sample_period else ())

    def step(self, acceleration: float) -> Frame:
        tick, period = self.frame.tick + 1, self._profile.sample_period
        time, samples = tick * TICK, []
        if period:
            for n in range(motion.samples_until(self.frame.time, period), motion.samples_until(time, period)):
                samples.append((n * period, self._moved(acceleration, n * period - self.frame.time, n * period)))
        self.frame = Frame(tick, time, self._moved(acceleration, TICK, time), acceleration, samples)
        return self.frame

    def _moved(self, acceleration: float, dt: float, time: float) -> Actors:
        after = self.frame.actors.copy()
        motion.step(self._plan, self._profile, self.frame.actors, acceleration, dt, time, after)
        return after


class Ending:
    def __init__(self, road_length: float, patience: float) -> None:
        self._road_length, self._patience = road_length, patience
        self._moved = 0.0

    def __call__(self, frame: Frame) -> bool:
        if frame.tick == 0:
            self._lines = ending.lines_for(frame.actors, self._road_length)
        self._moved = ending.last_moved(frame.actors, frame.time, self._moved)
        sampled = frame.samples[-1][1] if frame.samples else frame.actors
        return ending.is_over(self._lines, sampled, frame.time, self._moved, self._patience)


class Measurement(Judge):
    def __init__(
        self, plan: motion.Plan, profile: motion.Profile, rules: objectives.Rules, views: Sequence[View]
    ) -> None:
        """The pedestrian is in view when all of `views` show them."""
        self._plan, self._profile, self._rules, self._views = plan, profile, rules, views
        self._tally = np.empty(objectives.TALLY_COLUMNS)

    def observe(self, frame: Frame, detections: Detections | None) -> None:
        if frame.tick == 0:
            self._before, self._lines = frame, ending.lines_for(frame.actors, self._profile.road_end)
            objectives.begin(self._tally, frame.actors, self._rules)
        tally, before, lines, rules = self._tally, self._before, self._lines, self._rules
        if tally[objectives.IN_PLAIN_VIEW] == 0:
            is_in_view = all(shows_pedestrian(view, frame.actors) for view in self._views)
            objectives.observe_view(tally, is_in_view, frame.time, rules)
        objectives.observe_motion(
            tally, before.actors, frame.actors, before.time, frame.time - before.time, lines, rules
        )
        if lines.blocked_at < math.inf:
            objectives.observe_obstacle(tally, before.actors, frame.actors, lines.blocked_at)
        if rules.sampled:
            for _, actors in frame.samples or [(frame.time, frame.actors)]:  # other simulators sample once a tick
                objectives.observe_sample(tally, actors, lines, rules)
        reported, ttc = detections or (no_actors(), NO_DANGER)
        objectives.observe_tick(tally, frame.actors, frame.time, frame.commanded_acceleration, reported, ttc, rules)
        self._before = frame

    def values(self) -> dict[str, float]:
        last, time = self._before.actors, self._before.time
        objectives.conclude(self._tally, last, time, self._lines, self._rules)
        objectives.conclude_risk(self._tally, self._plan, self._profile, last, time, self._lines, self._rules)
        return dict(zip(objectives.VALUES, self._tally.tolist(), strict=False))


class MockDetector:
    def __init__(self, seed: int) -> None:
        self._seen = detectors.mock_detects(seed)

    def detect(self, frame: Frame, readings: Readings) -> Detections:
        return Detections(detectors.true_pedestrian(frame.actors, self._seen), NO_DANGER)


class PerfectDetector:
    def detect(self, frame: Frame, readings: Readings) -> Detections:
        objects = detectors.all_that_matters(frame.actors)
        return Detections(objects, time_to_collision(frame.actors[EGO], objects))


class ReferenceDetector:
    def __init__(self, radar: Model, camera: Model, confirm_after: int) -> None:
        self._radar, self._camera, self._confirm_after = radar, camera, confirm_after
        self._tracks = tracker.no_tracks()

    def detect(self, frame: Frame, readings: Readings) -> Detections:
        self._tracks = tracker.predict(self._tracks, TICK)
        for report, model in (readings.radar, self._radar), (readings.camera, self._camera):
            if report:
                self._tracks = detectors.fuse(self._tracks, report.objects, report.age, report.pose, model)
        objects = detectors.confirmed_pedestrians(self._tracks, self._confirm_after)
        return Detections(objects, time_to_collision(frame.actors[EGO], objects))


class EmergencyBrake:
    def __init__(self, brake: brakes.Brake) -> None:
        self._brake, self._bites_at, self._acceleration = brake, math.inf, 0.0

    def command(self, time: float, ego: Actor, objects: Actors) -> float:
        self._bites_at, self._acceleration = brakes.command(
            self._brake, self._bites_at, self._acceleration, time, ego, objects
        )
        return self._acceleration
