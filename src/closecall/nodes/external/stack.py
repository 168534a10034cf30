"""Holds the world in lockstep with a stack that knows nothing of it."""

import math
import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any, NamedTuple

from rclpy.qos import QoSProfile

from closecall import wire
from closecall.errors import RunError, Unavailable
from closecall.nodes.external.process import Process
from closecall.nodes.external.startup import LOG_SUFFIX, Startup
from closecall.nodes.external.wiring import Wiring
from closecall.nodes.worker import Worker
from closecall.ros import graph, logs
from closecall.ros.link import Inbox, message_class, qos_to_hear
from closecall.scene.clock import TICK_NS, TICK_RATE, whole_ticks
from closecall.scene.stack import ExternalStack

HALF_TICK = TICK_NS // 2  # stamps match within this
PROBE_EVERY = 0.1  # wall s between frames, until a run's first output
LONGEST_FLUSH = 10.0  # simulated s for which a warm-up waits for old tracks to die
STALE_AFTER = 500_000_000  # ns, beyond the sensors' period, after which a timer only repeats an old frame


class Output(NamedTuple):
    message: Any
    age: float  # simulated s from its stamp to this tick


class Stack:
    def __init__(self, worker: Worker, settings: ExternalStack) -> None:
        self._worker, self._settings = worker, settings
        self._topic = worker.node.resolve_topic_name(settings.topic)
        slowest = worker.campaign.sensors.slowest_rate()
        self._period = _period_of(settings.rate or slowest)
        self._stale_after = STALE_AFTER + self._period + _period_of(slowest)
        self._process: Process | None = None
        self._inbox: Inbox | None = None
        self._startup = Startup(worker.folder)
        self._is_loaded = self._needs_restart = self._has_warmed_up = False
        self._restarts_each_run = settings.restart_each_run
        self._is_quiet, self._can_be_quiet = True, False
        self.response_time = math.nan  # wall s for which the last tick was held

    def prepare(self) -> None:
        """Start the stack if that is ours to do, and wait for its output topic."""
        settings, worker = self._settings, self._worker
        try:
            kind = message_class(settings.type)
        except ImportError:
            advice = "source its workspace, or build it with `closecall messages`"
            raise Unavailable(f"{settings.type} is not installed: {advice}") from None
        if self._process and (self._needs_restart or self._process.how_it_ended()):
            self.close()
        if self._process is None and (command := settings.start_command()):
            if find_spec("tf2_msgs"):  # a node may look a transform up only once, as it starts
                worker.wait_for(lambda: worker.node.count_publishers(graph.TF_STATIC), seconds=worker.timeout)
            log = logs.folder_in(worker.folder) / f"{worker.spec.name}{LOG_SUFFIX}"
            self._process = Process(command, settings.folder, log)
            self._is_loaded = self._needs_restart = False
        if self._inbox is None:
            self._inbox = Inbox(worker.node, kind, settings.topic, self._matching_qos())
            # So that the recorder taps its input from the first run.
            worker.wait_for(lambda: self._wiring().read_from_us(), seconds=1, every=0.05)

    def close(self) -> None:
        if self._process:
            self._process.end()
            self._process = None

    def begin_run(self) -> None:
        self._first: int | None = None  # the stamp of the run's first frame
        self._answered: int | None = None  # the stamp up to which the stack has answered
        self._has_spoken, self._lag = False, 0
        self._warm_ticks, self._began = 0, time.monotonic()
        self._needs_restart = True  # unless the run comes to its end
        self._is_loaded &= not any(stack.restart_each_run for stack in self._worker.campaign.external_stacks())
        self._can_be_quiet &= self._is_loaded
        self._lingers = self._can_be_quiet and not self._is_quiet  # it has not let go of the last run

    def end_run(self) -> None:
        """After a run that did not break. After any other, a node inside the stack may be dead or stuck."""
        self._needs_restart = self._restarts_each_run

    def outputs_at(self, now: int, *, is_warm_up: bool) -> list[Output]:
        """The outputs since the last tick. It waits as long as the newest is a whole period old."""
        if self._first is None:
            self._first = self._probed = now
        outputs: list[Output] = []
        held, self._lag = time.monotonic(), 0  # ns by which this tick's newest message trails it

        def is_answered() -> bool:
            outputs.extend(self._take(now))
            return self._answered is not None and now - self._answered < self._period - HALF_TICK

        self.response_time = math.nan
        if self._answered is None:
            self._probe(now, lambda: is_answered() or self._answered is not None)
        elif self._wait(is_answered, self._settings.timeout):
            self.response_time = time.monotonic() - held if outputs else math.nan
        else:
            # A stack that has never got through a warm-up is set up wrongly, and other scenarios would not mend that.
            raise (RunError if self._has_warmed_up else Unavailable)(self._silence(self._settings.timeout))
        self._warm_ticks += self._answered is not None
        if self._answered is not None and is_warm_up and self._warm_ticks % TICK_RATE == 1:  # nodes may still join
            self._period = _period_of(self._settings.rate or self._wiring().input_rate())
        self._has_warmed_up |= self._warm_ticks >= TICK_RATE
        return outputs

    def note(self, *, is_quiet: bool) -> None:
        """For each output: whether it is what an empty road calls for."""
        self._is_quiet = is_quiet
        self._can_be_quiet |= is_quiet
        self._lingers &= not is_quiet

    def is_warming_up(self) -> bool:
        """A stack that still acts on the last run gets longer to forget it. If it never does, this run cannot count."""
        least = whole_ticks(self._settings.warm_up)
        if self._is_quiet:
            return self._warm_ticks <= least - self._period // TICK_NS
        if self._warm_ticks < least + whole_ticks(LONGEST_FLUSH):
            return True
        if self._lingers:
            self._restarts_each_run = True
            raise (RunError if self._process else Unavailable)(
                f"the stack still acts on the last run, on {self._topic}, after {LONGEST_FLUSH:g} s of empty road: "
                "set `restart_each_run`, or a longer `warm_up`"
            )
        return False  # it is so from its start, as a stack that always brakes is

    def _probe(self, now: int, is_answered: Callable[[], bool]) -> None:
        """A stack that is still loading misses frames, so the world moves on, slowly, until it first answers."""
        if (now - self._probed + TICK_NS + HALF_TICK) >= self._period:
            self._probed = now + TICK_NS
            self._wait(is_answered, PROBE_EVERY * self._period / TICK_NS)
        stacks = self._worker.campaign.external_stacks()
        may_be_restarted = not self._process and any(it.start_command() for it in stacks)  # by the other part's node
        patience = (
            self._settings.timeout if self._is_loaded and not may_be_restarted else self._settings.startup_timeout
        )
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
            self._lag = now - stamped
            if stamped >= self._first - HALF_TICK and self._lag <= self._stale_after:  # else no answer to this frame
                self._answered, self._is_loaded = now if by_timer else max(stamped, self._answered or 0), True
                outputs.append(Output(message, max(now - stamped, 0) / 1e9))
        return outputs

    def _wait(self, condition: Callable[[], Any], seconds: float) -> Any:
        def while_alive() -> Any:
            found = condition()
            if not found and self._process and (ending := self._process.how_it_ended()):
                error = RunError if self._is_loaded else Unavailable
                raise error(
                    ". ".join(filter(None, [f"the stack behind {self._topic} {ending}", self._startup.last_error()]))
                )
            is_missing = not found and not self._is_loaded and not self._worker.node.count_publishers(self._topic)
            if is_missing and (death := self._startup.fatal_death()):
                raise Unavailable(f"{death}. So nobody publishes {self._topic}")
            return found

        inboxes = [self._inbox] if self._inbox else []
        return self._worker.wait_for(while_alive, inboxes, seconds=seconds, every=0.1 if inboxes else 0.02)

    def _matching_qos(self) -> QoSProfile:
        """It waits for the stack's publisher."""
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
        return qos_to_hear(writers, depth=100)

    def _silence(self, seconds: float) -> str:
        causes = [*filter(None, [self._startup.last_error()]), *(fault.sentence for fault in self._wiring().faults())]
        if self._settings.sync == "timer" and self._lag > self._stale_after:
            causes.append("it only repeats an old stamp: a node before its timer has stopped, or lags")
        elif self._lag > HALF_TICK or (self._has_spoken and self._warm_ticks < TICK_RATE):
            causes.append(
                "it does not answer each frame's stamp: copy the input's stamp, set `rate` if it skips frames, "
                "or set `sync: timer` for a node on a timer"
            )
        return "; ".join([f"the stack was silent on {self._topic} for {seconds:g} s", *causes])

    def _wiring(self) -> Wiring:
        return Wiring(self._worker.node, self._worker.campaign)


def _period_of(rate: float) -> int:
    """In ns."""
    return round(TICK_RATE / rate) * TICK_NS
