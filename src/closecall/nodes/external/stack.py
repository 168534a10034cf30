"""Holds the world in lockstep with a stack that knows nothing of it."""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from rclpy.qos import QoSProfile, ReliabilityPolicy

from closecall import wire
from closecall.errors import RunError, Unavailable
from closecall.nodes import graph
from closecall.nodes.external.process import Process
from closecall.nodes.external.wiring import outside_nodes, wiring_faults
from closecall.nodes.link import Inbox, message_class
from closecall.nodes.worker import Worker
from closecall.scene.clock import TICK_NS, TICK_RATE, whole_ticks
from closecall.scene.stack import ExternalStack

HALF_TICK = TICK_NS // 2  # stamps match within this
PROBE_EVERY = 0.1  # wall s between frames, until a run's first output
LONGEST_FLUSH = 10.0  # simulated s for which a warm-up waits for old tracks to die


class Output(NamedTuple):
    message: Any
    age: float  # simulated s from its stamp to this tick


class Stack:
    def __init__(self, worker: Worker, settings: ExternalStack) -> None:
        self._worker, self._settings = worker, settings
        self._topic = worker.node.resolve_topic_name(settings.topic)
        self._period = round(TICK_RATE / (settings.rate or worker.campaign.sensors.slowest_rate())) * TICK_NS
        self._process: Process | None = None
        self._inbox: Inbox | None = None
        self._is_loaded = self._needs_restart = False
        self.response_time = math.nan  # wall s for which the last tick was held

    def prepare(self) -> None:
        """Start the stack if that is ours to do, and wait for its output topic."""
        settings, worker = self._settings, self._worker
        try:
            kind = message_class(settings.type)
        except ImportError:
            raise Unavailable(f"{settings.type} is not installed: source the workspace that builds it") from None
        if self._process and (self._needs_restart or self._process.how_it_ended()):
            self.close()
        if self._process is None and (command := settings.start_command()):
            self._process = Process(command, settings.folder, worker.folder / "logs" / f"{worker.spec.name}-stack.log")
            self._is_loaded = self._needs_restart = False
        if self._inbox is None:
            self._inbox = Inbox(worker.node, kind, settings.topic, self._matching_qos())
            worker.wait_for(self._reads_a_sensor, seconds=1)  # so that the recorder taps it from the first run

    def close(self) -> None:
        if self._process:
            self._process.end()
            self._process = None

    def begin_run(self) -> None:
        self._first: int | None = None  # the stamp of the run's first frame
        self._answered: int | None = None  # the stamp up to which the stack has answered
        self._has_spoken = False
        self._warm_ticks, self._began = 0, time.monotonic()
        self._needs_restart = self._settings.restart_each_run
        self._is_loaded &= not any(stack.restart_each_run for stack in self._worker.campaign.external_stacks())

    def outputs_at(self, now: int) -> list[Output]:
        """The outputs since the last tick. It waits as long as the newest is a whole period old."""
        if self._first is None:
            self._first = self._probed = now
        outputs: list[Output] = []
        held = time.monotonic()

        def is_answered() -> bool:
            outputs.extend(self._take(now))
            return self._answered is not None and now - self._answered < self._period - HALF_TICK

        self.response_time = math.nan
        if self._answered is None:
            self._probe(now, lambda: is_answered() or self._answered is not None)
        elif self._wait(is_answered, self._settings.timeout):
            self.response_time = time.monotonic() - held if outputs else math.nan
        else:
            raise RunError(self._silence(self._settings.timeout))
        self._warm_ticks += self._answered is not None
        return outputs

    def is_warming_up(self, *, is_quiet: bool) -> bool:
        """A stack that still reports what it saw in the last run gets longer to forget it."""
        least = whole_ticks(self._settings.warm_up)
        return self._warm_ticks < (
            least - self._period // TICK_NS + 1 if is_quiet else least + whole_ticks(LONGEST_FLUSH)
        )

    def _probe(self, now: int, is_answered: Callable[[], bool]) -> None:
        """A stack that is still loading misses frames, so the world moves on, slowly, until it first answers."""
        if (now - self._probed + TICK_NS + HALF_TICK) >= self._period:
            self._probed = now + TICK_NS
            self._wait(is_answered, PROBE_EVERY * self._period / TICK_NS)
        patience = self._settings.timeout if self._is_loaded else self._settings.startup_timeout
        if self._answered is None and time.monotonic() - self._began > patience:
            raise Unavailable(self._silence(patience))

    def _take(self, now: int) -> list[Output]:
        assert self._inbox is not None and self._first is not None
        outputs = []
        for message in self._inbox:
            stamp = getattr(getattr(message, "header", message), "stamp", None)
            by_timer = self._settings.sync == "timer" or stamp is None
            stamped = (stamp and wire.nanoseconds(stamp)) or (now if by_timer else 0)
            self._has_spoken = True
            if stamped > now + HALF_TICK:
                raise Unavailable(
                    f"the stamps on {self._topic} are not simulated time ({stamped / 1e9:.2f} s at {now / 1e9:.2f} s): "
                    "set use_sim_time to true on the stack, or copy the input's stamp"
                )
            if stamped >= self._first - HALF_TICK:  # else a late answer to an earlier run
                self._answered, self._is_loaded = now if by_timer else max(stamped, self._answered or 0), True
                outputs.append(Output(message, max(now - stamped, 0) / 1e9))
        return outputs

    def _wait(self, condition: Callable[[], Any], seconds: float) -> Any:
        def while_alive() -> Any:
            found = condition()
            if not found and self._process and (ending := self._process.how_it_ended()):
                error = RunError if self._is_loaded else Unavailable
                raise error(f"the stack behind {self._topic} {ending}")
            return found

        inboxes = [self._inbox] if self._inbox else []
        return self._worker.wait_for(while_alive, inboxes, seconds=seconds, every=0.1 if inboxes else 0.02)

    def _matching_qos(self) -> QoSProfile:
        """Reliable if the stack is, since a reliable reader never hears a best-effort writer."""
        node, settings = self._worker.node, self._settings
        if not self._process:
            node.get_logger().info(f"Waiting for your stack on {self._topic}, in domain {node.context.get_domain_id()}")
        writers = self._wait(lambda: node.get_publishers_info_by_topic(self._topic), settings.startup_timeout)
        if not writers:
            alike = [topic for topic, types in node.get_topic_names_and_types() if settings.type in types]
            hint = f"; did you mean {' or '.join(alike)}?" if alike else ""
            domain = node.context.get_domain_id()
            raise Unavailable(
                f"nobody published {self._topic} in domain {domain} for {settings.startup_timeout:g} s{hint}"
            )
        if wrong := [writer.topic_type for writer in writers if writer.topic_type != settings.type]:
            raise Unavailable(f"{self._topic} is {wrong[0]}, not {settings.type}: change `type`, or `topic`")
        lossy = any(writer.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT for writer in writers)
        return QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT if lossy else ReliabilityPolicy.RELIABLE)

    def _reads_a_sensor(self) -> bool:
        node, campaign = self._worker.node, self._worker.campaign
        topics = (*graph.FOR_OUTSIDERS, *campaign.simulator.sensor_topics, graph.TRUTH, graph.DETECTIONS)
        readers = (
            it for topic in topics for it in node.get_subscriptions_info_by_topic(node.resolve_topic_name(topic))
        )
        return not {(it.node_name, it.node_namespace) for it in readers}.isdisjoint(outside_nodes(node, campaign))

    def _silence(self, seconds: float) -> str:
        self._needs_restart = True
        causes = list(wiring_faults(self._worker.node, self._worker.campaign))
        if self._has_spoken and self._warm_ticks < TICK_RATE:
            causes.append("it does not answer each frame's stamp: set `rate`, or `sync: timer` for a node on a timer")
        return "; ".join([f"the stack was silent on {self._topic} for {seconds:g} s", *causes[:3]])
