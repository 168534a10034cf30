"""The pedestrian detection system (PDS) as a node: the mock, the reference, or a user's Python class."""

import math
from typing import Any

from closecall import wire
from closecall.arrays import Floats
from closecall.errors import RunError
from closecall.nodes.worker import Worker
from closecall.ros import encode, graph
from closecall.scene.actors import no_actors
from closecall.scene.base import NO_DANGER, Detections, Readings, Scenario


class DetectorNode(Worker):
    def prepare(self) -> None:
        self.scene.load()

    def run(self, scenario: Scenario) -> None:
        detector = self.scene.detector(scenario)
        self.ready()
        for truth in self.ticks(graph.TRUTH):
            readings = self._readings(truth)
            if truth.tick < 0:  # a warm-up is for external stacks alone
                found = Detections(no_actors(), NO_DANGER)
            else:
                found = detector.detect(wire.frame_of(truth), readings)
            self.outboxes[graph.DETECTIONS].publish(encode.detections(found, truth, False, math.nan))

    def _readings(self, truth: Any) -> Readings:
        sensors, readings = self.campaign.sensors, Readings()
        if graph.RADAR in self.inboxes and truth.tick % sensors.radar.period == 0:
            readings.radar = wire.object_list_of(self.receive_at(graph.RADAR, truth.tick))
        if graph.CAMERA in self.inboxes and truth.tick % sensors.camera.period == 0:
            readings.camera = wire.object_list_of(self.receive_at(graph.CAMERA, truth.tick))
        if graph.LIDAR in self.inboxes and truth.tick % sensors.lidar.period == 0:
            readings.lidar = self._cloud_at(truth.header.stamp)
        return readings

    def _cloud_at(self, stamp: Any) -> Floats:
        from closecall.nodes.standard import points_of

        inbox = self.inboxes[graph.LIDAR]
        cloud = self.wait_for(
            lambda: next((it for it in inbox if it.header.stamp == stamp), None), [inbox], seconds=self.timeout
        )
        if cloud is None:
            raise RunError(f"node simulator was silent on {graph.LIDAR} for {self.timeout:g} s")
        return points_of(cloud)
