"""Many runs through the step functions, for the local engine to compile. It mirrors scene.stepping, tick by tick."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Floats
from closecall.pedestrian import (
    brakes,
    contact,
    detectors,
    ending,
    motion,
    objectives,
    obstacles,
    plain_view,
    published,
    unbraked,
)
from closecall.scene import actors as actor_steps
from closecall.scene import actuator, boxes, clock, noise
from closecall.scene.actors import COLUMNS, EGO, Actors, mounted
from closecall.scene.base import NO_DANGER
from closecall.scene.clock import TICK
from closecall.sensors import objects, tracker

STEP_MODULES = (
    *(actor_steps, actuator, boxes, clock, noise, objects, tracker),
    *(brakes, contact, detectors, ending, motion, objectives, obstacles, plain_view, published, unbraked),
)
BLIND, MOCK, PERFECT, REFERENCE = range(4)


class Setup(NamedTuple):
    profile: motion.Profile
    rules: objectives.Rules
    detector: int
    confirm_after: int
    radar: objects.Model
    camera: objects.Model
    camera_view: plain_view.View
    has_brakes: bool
    brake: brakes.Brake


def run_batch(plans: Floats, seeds: NDArray[np.int64], setup: Setup, tallies: Floats, seconds: Floats) -> None:
    """Fill a tally and the simulated seconds for each plan."""
    # The latest ticks, as far back as the sensors' latency reaches.
    history = np.empty((max(setup.radar.lag, setup.camera.lag) + 2, plans.shape[1], COLUMNS))
    sample = np.empty((plans.shape[1], COLUMNS))
    for run in range(len(plans)):
        for slot in range(len(history)):
            motion.start(plans[run], setup.profile, history[slot])
        motion.start(plans[run], setup.profile, sample)
        seconds[run] = _run(plans[run], seeds[run], setup, history, sample, tallies[run])


def _run(plan: Floats, seed: int, setup: Setup, history: Floats, sample: Actors, tally: Floats) -> float:
    profile, rules, period = setup.profile, setup.rules, setup.profile.sample_period
    before = actors = history[0]
    lines = ending.lines_for(actors, profile.road_end)
    objectives.begin(tally, actors, rules)
    if rules.sampled:
        objectives.observe_sample(tally, sample, lines, rules)
    seen = setup.detector == MOCK and detectors.mock_detects(seed)
    tracks = tracker.no_tracks()
    tick, earlier, time, moved, bites_at, command = 0, 0.0, 0.0, 0.0, math.inf, 0.0
    while True:
        if setup.detector == REFERENCE:
            tracks = tracker.predict(tracks, TICK)
            tracks = _sense_and_fuse(tracks, history, setup.radar, seed, tick)
            tracks = _sense_and_fuse(tracks, history, setup.camera, seed, tick)
            reported = detectors.confirmed_pedestrians(tracks, setup.confirm_after)
            if not tally[objectives.IN_PLAIN_VIEW]:
                objectives.observe_view(tally, plain_view.shows_pedestrian(setup.camera_view, actors), time, rules)
        elif setup.detector == PERFECT:
            reported = detectors.all_that_matters(actors)
        else:
            reported = detectors.true_pedestrian(actors, seen)
        ttc = NO_DANGER if setup.detector == MOCK else contact.time_to_collision(actors[EGO], reported)
        objectives.observe_motion(tally, before, actors, earlier, time - earlier, lines, rules)
        if lines.blocked_at < math.inf:
            objectives.observe_obstacle(tally, before, actors, lines.blocked_at)
        objectives.observe_tick(tally, actors, time, command, reported, ttc, rules)
        moved = ending.last_moved(actors, time, moved)
        if ending.is_over(lines, sample if period else actors, time, moved, 0.0):
            objectives.conclude(tally, actors, time, lines, rules)
            objectives.conclude_risk(tally, plan, profile, actors, time, lines, rules)
            return time
        if setup.has_brakes:
            bites_at, command = brakes.command(setup.brake, bites_at, command, time, actors[EGO], reported)
        tick += 1
        earlier, time, before, actors = time, tick * TICK, actors, history[tick % len(history)]
        motion.step(plan, profile, before, command, TICK, time, actors)
        if period:
            for n in range(motion.samples_until(earlier, period), motion.samples_until(time, period)):
                motion.step(plan, profile, before, command, n * period - earlier, n * period, sample)
                objectives.observe_sample(tally, sample, lines, rules)


def _sense_and_fuse(tracks: tracker.Tracks, history: Floats, model: objects.Model, seed: int, tick: int) -> Floats:
    if tick % model.period or tick < model.lag:
        return tracks
    actors = history[(tick - model.lag) % len(history)]
    pose = mounted(actors[EGO], model.x, model.y, model.yaw)
    return detectors.fuse(tracks, objects.sense(actors, pose, model, seed, tick), model.lag * TICK, pose, model)
