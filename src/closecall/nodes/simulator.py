"""The simulator's node: it publishes each tick, and advances once the loop has answered that tick."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from closecall import wire
from closecall.nodes.broadcast import Broadcast
from closecall.nodes.external.lockstep import Lockstep
from closecall.nodes.worker import Worker
from closecall.ros import graph
from closecall.scene.actors import VX, VY, X, Y
from closecall.scene.base import Frame, Scenario
from closecall.scene.clock import TICK, TICK_NS, TICK_RATE
from closecall.scene.stepping import run_ticks
from closecall.simulators.settings import BUILTIN_VERSION


class SimulatorNode(Worker):
    """A relay to another simulator supplies the abstract methods, and connects in `prepare`."""

    provides: frozenset[str] = frozenset()  # topics that the simulator fills itself, in place of our models

    @abstractmethod
    def warm_up(self, scenario: Scenario) -> Iterator[Frame]:
        """A second of empty road, with ticks that count up to -1. Asked again until an external stack is ready."""

    @abstractmethod
    def begin(self, scenario: Scenario) -> Frame:
        """Tick 0."""

    @abstractmethod
    def advance(self, acceleration: float) -> Frame: ...

    @abstractmethod
    def now(self) -> int:
        """The stamp of the latest frame, in ns. It never goes back."""

    def publish_own(self, frame: Frame) -> None:
        """Publish this frame's messages on the topics in `provides`."""

    def clean_up(self) -> None:
        """After each run, also one that broke."""

    def set_up(self) -> None:
        self.broadcast = Broadcast(self.link, self.campaign, self.outboxes, self.provides)
        self._answers = next((topic for topic in (graph.CONTROL, graph.DETECTIONS) if topic in self.inboxes), None)
        self._lockstep = Lockstep(self) if self.campaign.external_stacks() else None
        # Longer than the other deadlines, whose messages name the cause more closely.
        self._patience = 2 * self.timeout + sum(stack.timeout for stack in self.campaign.external_stacks())

    def run(self, scenario: Scenario) -> None:
        self.ready()
        self.receive(graph.START)
        self.broadcast.begin(self.request.attempt, scenario.seed)
        try:
            if self._lockstep and not scenario.perfect_perception:
                self._warm_up_stack(scenario, self._lockstep)
            run_ticks(self.scene, self.begin(scenario), self.scene.ending(scenario), self._command_after, self.advance)
        finally:
            self.clean_up()

    def _warm_up_stack(self, scenario: Scenario, lockstep: Lockstep) -> None:
        lockstep.begin_run()
        is_warm = False
        while not is_warm:
            for frame in self.warm_up(scenario):
                is_warm = not self._exchange(frame).warming_up and lockstep.is_ready

    def _command_after(self, frame: Frame) -> float:
        answer = self._exchange(frame)
        return answer.acceleration if self._answers == graph.CONTROL else 0.0

    def _exchange(self, frame: Frame) -> Any:
        lockstep = None if self.request.perfect_perception else self._lockstep
        self.broadcast.publish_clock(self.now())
        if lockstep:
            lockstep.after_clock(frame)
        self.broadcast.publish(frame, self.now())
        self.publish_own(frame)
        if self._answers is None:
            return self.wait_for(lambda: True, seconds=0)  # nobody to wait for, but a sign of life may be due
        answer = self.receive_at(self._answers, frame.tick, self._patience)
        if lockstep:
            lockstep.after_frame(frame)
        return answer


class BuiltinSimulator(SimulatorNode):
    def set_up(self) -> None:
        super().set_up()
        self.status.version = BUILTIN_VERSION
        self._now = 0

    def run(self, scenario: Scenario) -> None:
        self._now = wire.nanoseconds(self.request.not_before) - TICK_NS
        self._world = self.scene.start(scenario)
        super().run(scenario)

    def warm_up(self, scenario: Scenario) -> Iterator[Frame]:
        for tick in range(-TICK_RATE, 0):
            ego = self._world.frame.actors[:1].copy()
            ego[:, [X, Y]] += ego[:, [VX, VY]] * tick * TICK  # it drives up to its start
            yield self._stamped(Frame(tick, tick * TICK, ego))

    def begin(self, scenario: Scenario) -> Frame:
        return self._stamped(self._world.frame)

    def advance(self, acceleration: float) -> Frame:
        return self._stamped(self._world.step(acceleration))

    def now(self) -> int:
        return self._now

    def _stamped(self, frame: Frame) -> Frame:
        self._now += TICK_NS
        return frame
