"""A pedestrian scene's settings, turned into the parts of its runs."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.pedestrian import contact, course, loop, motion, objectives, parts
from closecall.pedestrian.brakes import Brake
from closecall.pedestrian.ending import HORIZON
from closecall.pedestrian.plain_view import FAIR_TIME, view_of
from closecall.pedestrian.plugin import Instances, PluggedDetector
from closecall.pedestrian.published import STUDY_SAMPLE_PERIOD
from closecall.pedestrian.settings import (
    ExternalBrakes,
    PedestrianSettings,
    PythonDetector,
    ReferenceBrakes,
    ReferenceDetector,
)
from closecall.plugins import load_class
from closecall.scene import actors
from closecall.scene.base import BatchRunner, Controller, Detector, Frame, Judge, Scenario, Scene, World
from closecall.sensors.objects import model_of
from closecall.sensors.settings import Mounted
from closecall.simulators.settings import Builtin

_RULES = {
    "contact": objectives.CONTACT,
    "late_detection": objectives.LATE_DETECTION,
    "undetected": objectives.UNDETECTED,
}
_COMPILED_DETECTORS = {"none": loop.BLIND, "mock": loop.MOCK, "reference": loop.REFERENCE}


class PedestrianScene(Scene):
    objectives, values = objectives.OBJECTIVES, objectives.VALUES
    horizon = HORIZON
    settings: PedestrianSettings

    def __init__(self, settings: PedestrianSettings) -> None:
        super().__init__(settings)
        self._setup = _setup_for(settings)

    def plans(self, inputs: dict[str, Any], runs: int) -> Floats:
        """(runs, actors, motion.PLAN_COLUMNS), from one value or one array for each input."""
        bodies = self.settings.place({name: np.broadcast_to(value, runs) for name, value in inputs.items()})
        if len(bodies) < 2 or np.any(bodies[0].heading) or any(np.any(body.speed) for body in bodies[2:]):
            raise BadInput("a pedestrian scene places a car with heading 0, a pedestrian, and only parked cars besides")
        plans = np.zeros((runs, len(bodies), motion.PLAN_COLUMNS))
        for n, body in enumerate(bodies):
            columns = {
                actors.ID: n,
                actors.KIND: actors.PEDESTRIAN if n == motion.WALKER else actors.CAR,
                actors.X: body.x,
                actors.Y: body.y,
                actors.YAW: np.radians(body.heading),
                actors.LENGTH: body.length,
                actors.WIDTH: body.width,
                actors.HEIGHT: body.height,
                motion.SPEED: body.speed,
                motion.WAIT: body.wait,
                motion.RUN_UP: body.run_up,
            }
            for column, value in columns.items():
                plans[:, n, column] = value
        if not np.isfinite(plans).all():
            raise BadInput("the scene placed a body with a value that is not a finite number")
        if (plans[..., [actors.LENGTH, actors.WIDTH, actors.HEIGHT]] <= 0).any():  # nothing could touch or see it
            raise BadInput("the scene placed a body whose length, width or height is not above 0")
        if (plans[..., [motion.SPEED, motion.RUN_UP]] < 0).any():
            raise BadInput("the scene placed a body with a negative speed or run_up: its heading gives the direction")
        return plans

    def check_fit(self, inputs: dict[str, Floats]) -> None:
        self.settings.simulator.check_starts(self.plans(inputs, len(next(iter(inputs.values())))))

    def guide(self, inputs: dict[str, Floats]) -> Floats | None:
        if self.settings.rule == "undetected" or getattr(self.settings.simulator, "profile", "ideal") != "ideal":
            return None  # failure needs no collision course, or the actors do not move as planned
        plans = self.plans(inputs, len(next(iter(inputs.values()))))
        return course.guide(plans, may_slow_early=isinstance(self.settings.brakes, ExternalBrakes))

    def start(self, scenario: Scenario) -> World:
        return parts.Road(self.plans(scenario.inputs, 1)[0], self._setup.profile)

    def ending(self, scenario: Scenario) -> Callable[[Frame], bool]:
        brakes = self.settings.brakes
        patience = brakes.standstill if isinstance(brakes, ExternalBrakes) else 0.0
        return parts.Ending(self._setup.profile.road_end, patience)

    def measure(self, scenario: Scenario) -> Judge:
        views = [view_of(sensor) for sensor in _sensors_that_must_see(self.settings)]
        return parts.Measurement(self.plans(scenario.inputs, 1)[0], self._setup.profile, self._setup.rules, views)

    def load(self) -> None:
        if isinstance(self.settings.detector, PythonDetector):
            load_class(self.settings.detector.class_)

    def detector(self, scenario: Scenario) -> Detector:
        chosen = self.settings.detector
        if scenario.perfect_perception:
            return parts.PerfectDetector()
        if isinstance(chosen, PythonDetector):
            return PluggedDetector(self._instances.fresh(), chosen.latency, self.settings.sensors)
        if isinstance(chosen, ReferenceDetector):
            return parts.ReferenceDetector(self._setup.radar, self._setup.camera, chosen.confirm_after)
        assert chosen.name == "mock", "an external detector runs only on the graph"
        return parts.MockDetector(scenario.seed)

    def controller(self, scenario: Scenario) -> Controller:
        return parts.EmergencyBrake(self._setup.brake)

    def time_to_collision(self, ego: actors.Actor, objects: actors.Actors) -> float:
        return contact.time_to_collision(ego, objects)

    def listed(self) -> dict[str, Floats]:
        return {name: np.array(values, float) for name, values in (self.settings.listed() or {}).items()}

    @property
    def can_review(self) -> bool:
        return self._setup.has_brakes and self.settings.rule == "contact"

    def compiled(self, compile_loop: Callable[..., Callable[..., None]]) -> BatchRunner | None:
        if self.settings.detector.name not in _COMPILED_DETECTORS:
            return None
        run_batch = compile_loop(loop.run_batch, loop.STEP_MODULES)

        def run(inputs: dict[str, Floats], seeds: NDArray[np.int64], perfect: bool) -> tuple[Floats, Floats]:
            tallies, seconds = np.empty((len(seeds), objectives.TALLY_COLUMNS)), np.empty(len(seeds))
            setup = self._setup._replace(detector=loop.PERFECT) if perfect else self._setup
            run_batch(self.plans(inputs, len(seeds)), seeds, setup, tallies, seconds)
            return tallies[:, : len(self.values)], seconds

        run({name: np.empty(0) for name in self.settings.input_specs()}, np.empty(0, np.int64), False)  # compiles
        return run

    @cached_property
    def _instances(self) -> Instances:
        assert isinstance(self.settings.detector, PythonDetector)
        return Instances(self.settings.detector)


def _sensors_that_must_see(settings: PedestrianSettings) -> list[Mounted]:
    """Those that a real stack may depend on. Of an external stack that is not known, so all of them count."""
    detector, sensors = settings.detector, settings.sensors
    if isinstance(detector, ReferenceDetector):
        return [sensors.camera]  # the radar alone cannot tell a pedestrian
    if isinstance(detector, PythonDetector):
        return [getattr(sensors, name) for name in detector.sensors]
    return [sensors.radar, sensors.camera, sensors.lidar] if settings.external_stacks() else []


def _view_time(settings: PedestrianSettings) -> float:
    if not (sensors := _sensors_that_must_see(settings)):
        return np.inf
    in_stack = sum(getattr(part, "latency", 0.0) for part in (settings.detector, settings.brakes))
    return FAIR_TIME + max(getattr(sensor, "latency", 0.0) for sensor in sensors) + in_stack


def _setup_for(settings: PedestrianSettings) -> loop.Setup:
    builtin = settings.simulator if isinstance(settings.simulator, Builtin) else Builtin()
    profile, as_published = motion.PROFILES[builtin.profile], settings.objectives == "published"
    period = builtin.sample_period or profile.sample_period or (STUDY_SAMPLE_PERIOD if as_published else 0.0)
    brakes = settings.brakes if isinstance(settings.brakes, ReferenceBrakes) else ReferenceBrakes()
    rules = objectives.Rules(
        fails_on=_RULES[settings.rule],
        warning_time=float(settings.warning_time),
        false_alarm_clearance=float(settings.false_alarm_clearance),
        false_alarm_lead=float(settings.false_alarm_lead or np.inf),
        sampled=period > 0,
        published=as_published,
        awa_edge=-1.0 if builtin.profile == "prescan" else 1.0,
        own_ttc=as_published or settings.detector.name == "mock",
        view_time=_view_time(settings),
    )
    return loop.Setup(
        profile=profile._replace(sample_period=period),
        rules=rules,
        detector=_COMPILED_DETECTORS.get(settings.detector.name, loop.BLIND),
        confirm_after=settings.detector.confirm_after if isinstance(settings.detector, ReferenceDetector) else 0,
        radar=model_of(settings.sensors.radar),
        camera=model_of(settings.sensors.camera),
        camera_view=view_of(settings.sensors.camera),
        has_brakes=settings.brakes.name == "reference",
        brake=Brake(*(float(getattr(brakes, name)) for name in Brake._fields)),
    )
