"""A user's perception stack in the detector's place."""

import bisect
from typing import Any

from closecall import wire
from closecall.nodes.detector import DetectorNode
from closecall.nodes.external.adapters import Adapter
from closecall.nodes.external.stack import Stack
from closecall.ros import encode, graph
from closecall.scene.actors import EGO, Actor, no_actors
from closecall.scene.base import NO_DANGER, Detections, Scenario
from closecall.scene.stack import ExternalDetector
from closecall.sensors.follower import Follower


class ExternalDetectorNode(DetectorNode):
    def set_up(self) -> None:
        settings = self.campaign.external_stacks()[0]
        assert isinstance(settings, ExternalDetector)
        self._stack, self._adapter = Stack(self, settings), Adapter(settings, self.campaign.sensors)
        self._latency = settings.latency

    def prepare(self) -> None:
        self._stack.prepare()

    def close(self) -> None:
        self._stack.close()

    def run(self, scenario: Scenario) -> None:
        if scenario.perfect_perception:
            super().run(scenario)
            return
        follower, track = Follower(self._latency), _EgoTrack()
        self._stack.begin_run()
        self.ready()
        for truth in self.ticks(graph.TRUTH):
            ego = track.add(truth)
            for message, age in self._stack.outputs_at(wire.nanoseconds(truth.header.stamp), is_warm_up=truth.tick < 0):
                objects = self._adapter.pedestrians(message, track.at(truth.time - age))
                self._stack.note(is_quiet=not len(objects))
                if truth.time - age > -1e-3:
                    follower.add(truth.tick, truth.time - age, objects)
            if truth.tick < 0:
                found, warming_up = Detections(no_actors(), NO_DANGER), self._stack.is_warming_up()
            else:
                objects = follower.objects(truth.tick, truth.time)
                found, warming_up = Detections(objects, self.scene.time_to_collision(ego, objects)), False
            answer = encode.detections(found, truth, warming_up, self._stack.response_time)
            self.outboxes[graph.DETECTIONS].publish(answer)
        self._stack.end_run()


class _EgoTrack:
    """Where the car was at any stamp, which spares us tf."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._states: list[Actor] = []

    def add(self, truth: Any) -> Actor:
        if self._times and truth.time <= self._times[-1]:  # another second of warm-up
            self._times, self._states = [], []
        self._times.append(truth.time)
        self._states.append(wire.actors_of(truth.actors[:1])[EGO])
        return self._states[-1]

    def at(self, time: float) -> Actor:
        after = min(bisect.bisect_left(self._times, time), len(self._times) - 1)
        if after == 0:
            return self._states[0]
        share = (self._times[after] - time) / (self._times[after] - self._times[after - 1])
        return self._states[after] + share * (self._states[after - 1] - self._states[after])
