"""Holds the world until every part of a stack has dealt with a tick, not only the node that gives its output.

The warm-up first waits until every input is fed and has carried a message. It then learns how often each inner topic
answers, and whether a timer drives any node. From then on each tick waits for the inner topics that are due.

A timer would race with the frame of its own tick. So for a stack with one, the clock goes out first, and the frame
only once the stack is idle again: the timer always acts on the frame before.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, auto
from typing import Any

from closecall.errors import RunError, Unavailable
from closecall.nodes.external.activity import Activity
from closecall.nodes.external.startup import Startup
from closecall.nodes.external.wiring import Endpoint, Fault, Wiring, name_of
from closecall.nodes.worker import Worker
from closecall.ros.link import Inbox, is_latched, message_class, qos_to_hear
from closecall.scene.base import Frame
from closecall.scene.clock import TICK, TICK_RATE

LOOK_EVERY = 0.25  # wall s between looks at the graph of a stack that is starting
DISCOVERY = 4.0  # wall s; Fast DDS announces a process every 3 s
IDLE_POLL = 0.0003  # wall s
# While learning, a topic is not due at a tick if it stays silent for this many wall seconds and the stack is idle.
# A node that waits for a GPU or a server looks idle too, so a topic gets longer until its pace is known.
FIRST_PATIENCE, LATER_PATIENCE = 1.5, 0.05
PATIENT_TICKS = 4
LONGEST_PERIOD = TICK_RATE  # ticks; a slower topic is not waited for
LONGEST_QUEUE = 12  # messages; a topic that sends more while the world stands still is on a wall timer
HOW_TO_EXCUSE = "List an input that may stay silent under `unused_inputs`"


class _Phase(Enum):
    STARTING = auto()
    LEARNING = auto()
    LOCKED = auto()


class _Topic:
    """One that the stack publishes. Its messages are counted, and never decoded."""

    def __init__(self, inbox: Inbox) -> None:
        self.inbox = inbox
        self.has_spoken = False  # in this run
        self.period = 1  # the most ticks from one message to the next
        self.silent_ticks = 0
        self.count = 0  # of messages in this tick
        self.slowest_answer: float | None = None  # wall s for which the stack looked idle before it came

    def listen(self) -> int:
        news = sum(1 for _ in self.inbox)
        self.count += news
        self.has_spoken |= news > 0
        return news

    @property
    def is_awaited(self) -> bool:
        return not self.count and self.silent_ticks + 1 >= self.period and self.period <= LONGEST_PERIOD

    def end_tick(self) -> None:
        self.silent_ticks, self.count = 0 if self.count else self.silent_ticks + 1, 0


class Lockstep:
    """The simulator's node calls `after_clock` and `after_frame` at each tick of a run, its warm-up included."""

    def __init__(self, worker: Worker) -> None:
        self._worker, stacks = worker, worker.campaign.external_stacks()
        self._timeout = max(stack.timeout for stack in stacks)
        self._startup_timeout = max(stack.startup_timeout for stack in stacks)
        self._needs_sim_time = any(stack.needs_sim_time for stack in stacks)
        self._has_unused_inputs = any(stack.unused_inputs for stack in stacks)
        self._subscriptions: set[bytes] = set()
        self._topics: dict[str, _Topic] = {}
        self._inner: dict[str, _Topic] = {}
        self._phase, self._last_run_ended, self._starts = _Phase.STARTING, False, 0
        self._waits_for_idle = False
        self._late_inputs: set[str] = set()  # which the stack began to read only after it seemed whole
        self._has_ended_a_run, self._spoilt = False, ""

    @property
    def is_ready(self) -> bool:
        return self._phase is _Phase.LOCKED

    def begin_run(self) -> None:
        """What was learnt holds only for the same processes, and only if they finished their last tick."""
        wiring = self._look()
        if self._last_run_ended and wiring.subscription_ids() > self._wiring.subscription_ids():
            self._new_inputs(wiring)
        if self._spoilt:
            raise Unavailable(self._spoilt)
        is_same = self._last_run_ended and wiring.subscription_ids() == self._wiring.subscription_ids()
        if not is_same or self._activity.has_lost_a_process():
            for topic in self._topics.values():
                topic.inbox.close()
            self._phase, self._topics, self._inner = _Phase.STARTING, {}, {}
            self._startup, self._began = Startup(self._worker.folder), time.monotonic()
            self._starts, self._has_ended_a_run = self._starts + 1, False
            self._adopt(wiring)
        self._last_run_ended = False
        for topic in self._topics.values():
            topic.has_spoken = False

    def after_clock(self, frame: Frame) -> None:
        if frame.last:  # the last moment at which the run can still become an error
            self._refuse_changed_stack()
        if self._phase is _Phase.LEARNING or (self.is_ready and self._waits_for_idle):
            self._await_idle()
        if self._phase is _Phase.LEARNING and self._listen():
            self._waits_for_idle = True  # the clock alone made it publish

    def after_frame(self, frame: Frame) -> None:
        if self._phase is _Phase.STARTING:
            self._await_start(frame)
        elif self._phase is _Phase.LEARNING:
            self._learn(frame)
        else:
            self._await_inner_topics()
        for topic in self._topics.values():
            topic.end_tick()
        self._last_run_ended = frame.last
        self._has_ended_a_run |= frame.last

    def _await_start(self, frame: Frame) -> None:
        """The world goes on meanwhile, slowly, since a node may need frames or the clock to finish its start."""
        if time.monotonic() - self._looked > LOOK_EVERY or frame.tick == -1:
            self._adopt(self._look())
        if not self._wait(self._is_whole, TICK):
            self._give_up_if_hopeless()
        elif frame.tick == -1:
            self._refuse_crash()
            if unread := self._worker.campaign.unread_settings(self._wiring.read_by_anyone()):
                raise Unavailable("; ".join(unread))
            self._drain_queues()
            self._activity = Activity(self._worker.node.context.get_domain_id())
            unheard = self._wiring.inner_topics().keys() - self._inner.keys()
            self._waits_for_idle = bool(unheard) or self._wiring.has_optional_inner_topics()
            self._phase, self._learnt_ticks, self._has_missed = _Phase.LEARNING, 0, False

    def _is_whole(self) -> bool:
        self._listen()
        has_answered = all(it in self._topics and self._topics[it].has_spoken for it in self._wiring.outputs)
        # A node may answer before it subscribes, as while it loads a model.
        may_yet_subscribe = not self._wiring.reads_the_world() and time.monotonic() - self._began < self._timeout
        # No message proves that the node behind an unused input is up and connected, so discovery gets its time.
        may_yet_subscribe |= self._has_unused_inputs and time.monotonic() - self._rewired < DISCOVERY
        return (
            has_answered
            and not may_yet_subscribe
            and not self._faults
            and all(topic.has_spoken for topic in self._inner.values())
        )

    def _give_up_if_hopeless(self) -> None:
        """An output that stays silent for no cause seen here is left to its adapter, which knows more of it."""
        faults = self._faults or [
            self._silence_of(name) for name, topic in reversed(self._inner.items()) if not topic.has_spoken
        ]
        if not faults:
            return
        causes = "; ".join(fault.sentence for fault in faults)
        if self._faults and (death := self._startup.fatal_death()):
            raise Unavailable(f"{death}. So {causes}")
        is_final = not all(it.may_mend_itself for it in faults) and self._startup.seconds_settled() > self._timeout
        if is_final or time.monotonic() - self._began > self._startup_timeout:
            longer = "timeout" if is_final else "startup_timeout"
            advice = f"{HOW_TO_EXCUSE}, or raise `{longer}` for a node that starts late"
            advice *= any(fault.is_of_an_input for fault in faults)
            raise Unavailable(". ".join(filter(None, [self._startup.last_error(), causes, advice])))

    def _silence_of(self, topic: str) -> Fault:
        reader = self._wiring.inputs[topic][0]
        if all(map(is_latched, self._wiring.inner_topics()[topic])) and not self._reads_latched(topic):
            advice = "make the subscription transient-local"
            return Fault(f"{name_of(reader)} reads {topic}, and may have missed its latched message: {advice}", True)
        return Fault(f"{name_of(reader)} reads {topic}, on which nothing is sent", True)

    def _drain_queues(self) -> None:
        """A slow node is still at work on the frames that came while the others started."""
        inner = self._inner.values()
        for topic in inner:
            topic.count = 1
        while queued := [topic for topic in inner if topic.count <= LONGEST_QUEUE]:
            if not self._await_any(queued, FIRST_PATIENCE):
                return

    def _learn(self, frame: Frame) -> None:
        self._give_time([topic for topic in self._inner.values() if topic.is_awaited])
        self._await_idle()
        self._listen()
        frame_period = round(TICK_RATE / self._wiring.input_rate())
        for topic in self._inner.values():
            if topic.is_awaited:
                topic.period, self._has_missed = topic.period + 1, True
            self._waits_for_idle |= topic.count > 1 or topic.period > frame_period  # counting cannot follow it
        self._learnt_ticks += 1
        if frame.tick == -1:
            self._phase, self._has_missed = _Phase.LEARNING if self._has_missed else _Phase.LOCKED, False
            if (wiring := self._look()).due_inputs() - self._wiring.due_inputs():
                self._phase = _Phase.STARTING
                self._adopt(wiring)

    def _give_time(self, topics: list[_Topic]) -> None:
        """For topics that may or may not answer at this tick."""
        while awaited := [topic for topic in topics if not topic.count]:
            self._await_idle()
            idle_since = time.monotonic()
            if not self._await_any(awaited, max(map(self._patience_with, awaited))):
                return
            for topic in awaited:
                if topic.count:
                    topic.slowest_answer = max(time.monotonic() - idle_since, topic.slowest_answer or 0)

    def _patience_with(self, topic: _Topic) -> float:
        if topic.slowest_answer is None:
            return FIRST_PATIENCE if self._learnt_ticks < PATIENT_TICKS else LATER_PATIENCE
        return LATER_PATIENCE + 2 * topic.slowest_answer

    def _await_inner_topics(self) -> None:
        def silent() -> list[str]:
            self._listen()
            return [name for name, topic in reversed(self._inner.items()) if topic.is_awaited]

        # A topic that skips ticks may be at any point of its period as a run begins.
        self._give_time([it for it in self._inner.values() if not it.has_spoken and 1 < it.period <= LONGEST_PERIOD])
        self._wait(lambda: not silent(), self._timeout)
        if names := silent():
            cause = f"the stack was silent on its inner topic {names[0]} for {self._timeout:g} s"
            raise RunError(f"{cause}. {self._startup.last_error() or HOW_TO_EXCUSE}")
        if self._waits_for_idle:
            self._await_idle()
            self._listen()

    def _await_idle(self) -> None:
        while not self._worker.wait_for(self._activity.is_idle, seconds=self._timeout, every=IDLE_POLL):
            self._activity.ignore_the_restless()

    def _refuse_changed_stack(self) -> None:
        """Discovery never says that it is complete, so each run ends with another look."""
        wiring = self._look()
        causes = [fault.sentence for fault in wiring.faults()]
        causes += [f"it began to read {topic}" for topic in self._new_inputs(wiring)]
        if self._spoilt:
            raise Unavailable(self._spoilt)
        if causes:
            raise RunError(f"the stack's wiring changed during the run: {'; '.join(causes)}")
        if crash := self._startup.new_crash():
            raise RunError(crash)

    def _refuse_crash(self) -> None:
        """The stack may look whole without that node, as when another publishes on the same topic."""
        self._startup.note_programs()
        if crash := self._startup.new_crash():
            raise Unavailable(f"{crash}. If it plays no part in the test, do not start it")

    def _new_inputs(self, wiring: Wiring) -> list[str]:
        """A later start waits for them. Runs that have ended without them cannot be taken back."""
        new = sorted(wiring.due_inputs() - self._wiring.due_inputs())
        self._late_inputs.update(new)
        if new and self._has_ended_a_run:
            self._spoilt = (
                f"the stack began to read {new[0]} only after some runs, which therefore tested a part of it. "
                "Have it publish its output only once all its nodes are up, and start anew"
            )
        return new

    def _look(self) -> Wiring:
        self._looked = time.monotonic()
        return Wiring(self._worker.node, self._worker.campaign)

    def _adopt(self, wiring: Wiring) -> None:
        if wiring.subscription_ids() != self._subscriptions or not self._subscriptions:
            self._subscriptions, self._rewired = wiring.subscription_ids(), time.monotonic()
        self._wiring = wiring
        self._faults = wiring.faults() + (wiring.nodes_on_wall_time() if self._needs_sim_time else [])
        # A killed stack's publishers linger in the graph beside those of its next start.
        self._faults += wiring.doubled_outputs() if self._starts == 1 else []
        self._faults += [Fault(f"nobody reads {it} any more", True) for it in self._late_inputs - wiring.inputs.keys()]
        inner = wiring.inner_topics()
        for name, writers in (wiring.outputs | inner).items():
            if writers and name not in self._topics:
                with suppress(ImportError):  # without its type it cannot be heard, so the stack's idleness must do
                    self._topics[name] = _Topic(self._subscribe(name, writers))
        self._inner = {name: self._topics[name] for name in inner if name in self._topics}

    def _subscribe(self, topic: str, writers: list[Endpoint]) -> Inbox:
        qos = qos_to_hear(writers, depth=10, latched=self._reads_latched(topic))
        return Inbox(self._worker.node, message_class(writers[0].topic_type), topic, qos, raw=True)

    def _reads_latched(self, topic: str) -> bool:
        """We must not hear an old message that the stack's own subscription never gets."""
        return all(map(is_latched, self._wiring.inputs.get(topic, ())))

    def _listen(self) -> int:
        return sum(topic.listen() for topic in self._topics.values())

    def _await_any(self, topics: list[_Topic], seconds: float) -> bool:
        return bool(self._wait(lambda: sum(topic.listen() for topic in topics), seconds, topics))

    def _wait(self, condition: Callable[[], Any], seconds: float, topics: Iterable[_Topic] = ()) -> Any:
        """`condition` must take the messages of `topics`, by default of all."""
        inboxes = [topic.inbox for topic in topics or self._topics.values()]
        return self._worker.wait_for(condition, inboxes, seconds=seconds, every=0.1)
