"""A user's stack in command of the car's speed. Steering is ignored."""

import math
from collections import deque
from typing import Any

from closecall import wire
from closecall.nodes.controller import ControllerNode
from closecall.nodes.external.commands import CommandAdapter
from closecall.nodes.external.stack import Stack
from closecall.scene.actors import VX, VY
from closecall.scene.actuator import follow
from closecall.scene.base import Scenario
from closecall.scene.clock import whole_ticks
from closecall.scene.stack import ExternalControl

GENTLEST_BRAKING = -0.5  # m/s²; less is a cruise controller at work


class ExternalControllerNode(ControllerNode):
    def set_up(self) -> None:
        super().set_up()
        settings = self.campaign.external_stacks()[-1]
        assert isinstance(settings, ExternalControl)
        self.settings, self._stack = settings, Stack(self, settings)
        self._adapter = CommandAdapter(settings)

    def prepare(self) -> None:
        self._stack.prepare()

    def close(self) -> None:
        self._stack.close()

    def before_waiting(self, seen: Any) -> None:
        """For a scene that gives the stack more at each tick, such as a route."""

    def run(self, scenario: Scenario) -> None:
        settings, on_the_way = self.settings, deque[tuple[int, Any]]()
        # Both latencies count from sensing, and a command cannot come sooner than the detections that lead to it.
        latency = max(stack.latency for stack in self.campaign.external_stacks())
        delay, in_force, acceleration = whole_ticks(latency + settings.delay), None, 0.0
        self._stack.begin_run()
        self.ready()
        for seen in self.ticks(self.source):
            self.before_waiting(seen)
            outputs = self._stack.outputs_at(wire.nanoseconds(seen.header.stamp), is_warm_up=seen.tick < 0)
            speed = math.hypot(*self.actors_in(seen)[0][[VX, VY]])
            for message, _ in outputs:
                waits_to_start = seen.tick < 0 and speed < 0.1
                self._stack.note(is_quiet=waits_to_start or self._adapter.demand(message, speed) > GENTLEST_BRAKING)
            if seen.tick < 0:
                self.answer(seen, 0.0, self._stack.is_warming_up())
                continue
            on_the_way.extend((seen.tick + delay, message) for message, age in outputs if seen.time - age > -1e-3)
            while on_the_way and on_the_way[0][0] <= seen.tick:
                in_force = on_the_way.popleft()[1]
            demand = 0.0 if in_force is None else self._adapter.demand(in_force, speed)
            acceleration = follow(acceleration, demand, settings.jerk, 1.0)
            self.answer(seen, acceleration, response_time=self._stack.response_time)
        self._stack.end_run()
