"""One run in one process, through the same parts that the nodes wrap."""

from closecall.scene.actors import EGO
from closecall.scene.base import Measured, Scenario, Scene, Trace
from closecall.sensors.rig import Rig


def simulate(scene: Scene, scenario: Scenario, trace: Trace | None = None) -> Measured:
    """Run a scenario on the built-in simulator."""
    perception, control = scene.settings.perception(), scene.settings.control()
    world, is_last, judge = scene.start(scenario), scene.ending(scenario), scene.measure(scenario)
    detector = scene.detector(scenario) if perception else None
    controller = scene.controller(scenario) if control else None
    rig = Rig(scene.settings.sensors, scenario.seed)
    wanted = perception.sensors if perception and not scenario.perfect_perception else ()
    frame = world.frame
    while True:
        frame.check()
        frame.last = is_last(frame)
        detections = detector.detect(frame, rig.read(frame, wanted)) if detector else None
        judge.observe(frame, detections)
        if trace is not None:
            trace.frames.append(frame)
            trace.detections.append(detections)
        if frame.last:
            return Measured(judge.values(), frame.time, judge.reason)
        objects = detections.objects if detections else frame.actors[1:]
        frame = world.step(controller.command(frame.time, frame.actors[EGO], objects) if controller else 0.0)
