"""The tick loop, and one run through it in one process, with the same parts that the nodes wrap."""

import math
from collections.abc import Callable
from numbers import Real

from closecall.errors import BadInput, RunError
from closecall.scene.actors import EGO
from closecall.scene.base import Frame, Measured, Scenario, Scene, Trace
from closecall.scene.verdict import conclude
from closecall.sensors.rig import Rig

LONGEST_HORIZON = 86_400  # s
SHORTEST_TICK = 1e-4  # s; a time that only creeps would never reach the horizon
ROUNDING = 1e-6  # s


def horizon_of(scene: Scene) -> float:
    """Raises BadInput for a scene whose runs could go on for ever."""
    horizon = getattr(scene, "horizon", None)
    if not (isinstance(horizon, Real) and 0 < float(horizon) <= LONGEST_HORIZON):
        found = "it has none" if horizon is None else f"it is {horizon!r}"
        raise BadInput(
            f"{type(scene).__name__} needs a horizon, the seconds that no run exceeds, "
            f"above 0 and at most {LONGEST_HORIZON:,}: {found}"
        )
    return float(horizon)


def run_ticks(
    scene: Scene,
    frame: Frame,
    is_last: Callable[[Frame], bool],
    answer: Callable[[Frame], float],
    advance: Callable[[float], Frame],
) -> Frame:
    """Go from the first frame to the last, which is returned. Raises RunError if the run breaks or does not end.

    `answer` is given each checked frame, the last one too. It returns the acceleration that `advance` then applies.
    """
    horizon, tick, earlier = horizon_of(scene), 0, -math.inf
    while True:
        _check_clock(frame, tick, earlier)
        frame.check()
        frame.last = bool(is_last(frame))
        if not frame.last and frame.time > horizon + ROUNDING:
            raise RunError(f"the run had not ended at the scene's horizon of {horizon:g} s")
        acceleration = answer(frame)
        if frame.last:
            return frame
        if not math.isfinite(acceleration):
            raise RunError(f"at {frame.time:.2f} s the command is not a number")
        tick, earlier = tick + 1, frame.time
        frame = advance(acceleration)


def _check_clock(frame: Frame, tick: int, earlier: float) -> None:
    if not math.isfinite(frame.time):
        raise RunError(f"the time of tick {tick} is not a number")
    if frame.time - earlier < SHORTEST_TICK:
        raise RunError(f"the scene's time does not advance: tick {tick} is at {frame.time:g} s, after {earlier:g} s")
    if frame.tick != tick:
        raise RunError(f"the scene's ticks must count up from 0, but tick {tick} has the number {frame.tick}")


def simulate(scene: Scene, scenario: Scenario, trace: Trace | None = None, *, with_stack: bool = True) -> Measured:
    """Run a scenario on the built-in simulator. Without its stack, the car holds its speed."""
    perception, control = (scene.settings.perception(), scene.settings.control()) if with_stack else (None, None)
    world, is_last, judge = scene.start(scenario), scene.ending(scenario), scene.measure(scenario)
    detector = scene.detector(scenario) if perception else None
    controller = scene.controller(scenario) if control else None
    rig = Rig(scene.settings.sensors, scenario.seed)
    wanted = perception.sensors if perception and not scenario.perfect_perception else ()

    def answer(frame: Frame) -> float:
        detections = detector.detect(frame, rig.read(frame, wanted)) if detector else None
        judge.observe(frame, detections)
        if trace is not None:
            trace.frames.append(frame)
            trace.detections.append(detections)
        if frame.last or not controller:
            return 0.0
        return controller.command(frame.time, frame.actors[EGO], detections.objects if detections else frame.actors[1:])

    return conclude(scene, judge, run_ticks(scene, world.frame, is_last, answer, world.step).time)
