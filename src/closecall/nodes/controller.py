"""The brakes, or another scene's driver, as a node."""

import math
from typing import Any

from closecall_msgs.msg import Control

from closecall import wire
from closecall.nodes.worker import Worker
from closecall.ros import graph
from closecall.scene.actors import EGO, Actor, Actors
from closecall.scene.base import Scenario


class ControllerNode(Worker):
    """It answers the detections; with no detector, the ground truth."""

    def set_up(self) -> None:
        self.source = self.spec.subscribes[0]

    def run(self, scenario: Scenario) -> None:
        controller = self.scene.controller(scenario)
        self.ready()
        for seen in self.ticks(self.source):
            self.answer(seen, controller.command(seen.time, *self.actors_in(seen)) if seen.tick >= 0 else 0.0)

    def actors_in(self, seen: Any) -> tuple[Actor, Actors]:
        """The car, and the objects around it."""
        actors = wire.actors_of(seen.actors if self.source == graph.TRUTH else [seen.ego, *seen.objects])
        return actors[EGO], actors[EGO + 1 :]

    def answer(self, seen: Any, acceleration: float, warming_up: bool = False, response_time: float = math.nan) -> None:
        command = Control(
            header=seen.header,
            attempt=seen.attempt,
            tick=seen.tick,
            acceleration=float(acceleration),
            warming_up=warming_up or (self.source == graph.DETECTIONS and seen.warming_up),
            response_time=response_time,
        )
        self.outboxes[graph.CONTROL].publish(command)
