"""The car's sensors over one run: which are due at a tick, and what their latency lets them report."""

from collections import deque
from collections.abc import Container

from closecall.scene.actors import EGO, Actors, mounted
from closecall.scene.base import Frame, ObjectList, Readings
from closecall.scene.clock import TICK
from closecall.sensors.lidar import Scan, scan
from closecall.sensors.objects import Model, model_of, sense
from closecall.sensors.settings import Sensors


class Rig:
    def __init__(self, sensors: Sensors, seed: int) -> None:
        self._lidar, self._seed = sensors.lidar, seed
        self._radar, self._camera = model_of(sensors.radar), model_of(sensors.camera)
        self._history: deque[Actors] = deque(maxlen=max(self._radar.lag, self._camera.lag) + 1)

    def read(self, frame: Frame, wanted: Container[str]) -> Readings:
        """Call this for every frame, in order. Only the wanted sensors are computed."""
        if frame.tick == 0:
            self._history.clear()  # a warm-up is no part of the scenario
        self._history.append(frame.actors)
        sweep = self.sweep(frame) if "lidar" in wanted else None
        return Readings(
            self._report(self._radar, frame.tick) if "radar" in wanted else None,
            self._report(self._camera, frame.tick) if "camera" in wanted else None,
            sweep.points.astype(float) if sweep else None,
        )

    def sweep(self, frame: Frame) -> Scan | None:
        """The lidar's scan, if one is due."""
        return None if frame.tick % self._lidar.period else scan(frame.actors, self._lidar, self._seed, frame.tick)

    def _report(self, model: Model, tick: int) -> ObjectList | None:
        if tick % model.period:
            return None
        # Until its latency has passed, a sensor reports an empty road.
        actors = self._history[-1 - model.lag] if model.lag < len(self._history) else self._history[0][:1]
        pose = mounted(actors[EGO], model.x, model.y, model.yaw)
        return ObjectList(sense(actors, pose, model, self._seed, tick), model.lag * TICK, pose)
