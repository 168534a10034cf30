"""A session with carla-ros-bridge: spawn, command, step, destroy. It knows no scene."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from carla_msgs.msg import (
    CarlaControl,
    CarlaEgoVehicleControl,
    CarlaEgoVehicleStatus,
    CarlaStatus,
    CarlaWeatherParameters,
    CarlaWorldInfo,
)
from carla_msgs.srv import DestroyObject, SpawnObject
from derived_object_msgs.msg import ObjectArray
from diagnostic_msgs.msg import KeyValue
from geometry_msgs.msg import Pose
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from closecall import wire
from closecall.errors import RunError, Unavailable
from closecall.nodes.carla.convert import EGO_NAME
from closecall.ros.link import Caller, Inbox
from closecall.scene.clock import TICK, TICK_NS

HALF_TICK = TICK_NS // 2  # stamps are truncated floating-point seconds
RESEND_AFTER = 1.5  # s; the bridge itself waits 1 s for a control
DISCOVERY = 0.5  # s for new topics to be matched, if nothing says that they are
DATA_LAG = 0.1  # s by which a status may overtake its tick's data
NOBODY = -1  # destroying this id does nothing
ID_ROOM = 200  # more than one run spawns
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Bridge:
    """`wait` is RelayNode.await_simulator. Any missed deadline ends the session, and `connect` begins another."""

    def __init__(self, node: Node, wait: Callable[..., Any], timeout: float) -> None:
        self._node, self._wait, self._timeout = node, wait, timeout
        self._spawner = Caller(node, SpawnObject, "/carla/spawn_object")
        self._destroyer = Caller(node, DestroyObject, "/carla/destroy_object")
        self._run_control = node.create_publisher(CarlaControl, "/carla/control", 10)
        self._weather = node.create_publisher(CarlaWeatherParameters, "/carla/weather_control", 10)
        self._status = Inbox(node, CarlaStatus, "/carla/status", QoSProfile(depth=1))
        self._world_info = Inbox(node, CarlaWorldInfo, "/carla/world_info", LATCHED)
        self._objects = Inbox(node, ObjectArray, "/carla/objects", QoSProfile(depth=10))
        self._outboxes: dict[str, Any] = {}
        self._inboxes: dict[str, Inbox] = {}
        self._pedals = self.outbox(CarlaEgoVehicleControl, f"{EGO_NAME}/vehicle_control_cmd")
        self._echo = self.inbox(CarlaEgoVehicleStatus, f"{EGO_NAME}/vehicle_status")
        self._ids: dict[str, int] = {}  # what this run has spawned, by path, parents first
        self._announced: set[str] = set()  # the paths whose topics exist
        self._objects_id = NOBODY  # of the pseudo actor behind /carla/objects, the session's first
        self._latest_pseudo_id, self._latest_id = NOBODY, 0
        self._control_is_due = False
        self.is_connected = False
        self.world: Any = None  # CarlaWorldInfo
        self.stamp = 0  # of the latest tick, in ns
        self.objects: dict[str, Any] = {}  # the latest tick's vehicles and walkers, by name

    def outbox(self, kind: Any, path: str) -> Any:
        """The publisher on /carla/<path>. Ask for it before `register`."""
        if path not in self._outboxes:
            self._outboxes[path] = self._node.create_publisher(kind, f"/carla/{path}", 10)
        return self._outboxes[path]

    def inbox(self, kind: Any, path: str) -> Inbox:
        if path not in self._inboxes:
            self._inboxes[path] = Inbox(self._node, kind, f"/carla/{path}", QoSProfile(depth=10))
        return self._inboxes[path]

    def connect(self, seconds: float, check_world: Callable[[Any], None]) -> None:
        """Leaves the bridge paused on an empty world. `check_world` sees CarlaWorldInfo before anything is spawned."""
        self.is_connected, deadline = False, time.monotonic() + seconds
        self._ids, self._announced, self._control_is_due = {}, set(), False
        status = self._insist(self._ask_for_pause, self._pause, self._status, deadline, seconds)
        if abs(status.fixed_delta_seconds - TICK) > 1e-6:
            raise Unavailable(f"CARLA's bridge has fixed_delta_seconds {status.fixed_delta_seconds:g}, not {TICK:g}")
        # A dead bridge's services look alive for a while. Neither request does anything.
        idle = {self._destroyer: DestroyObject.Request(id=NOBODY), self._spawner: SpawnObject.Request()}
        for caller, request in idle.items():
            self._insist(partial(caller.ask, request), caller.take, caller, deadline, seconds)
        self.world = self._await(lambda: _newest(self._world_info) or self.world, self._world_info, "its world")
        check_world(self.world)
        self._destroy(self._objects_id)  # an earlier session's
        self._latest_id = 0
        self._objects_id = self._latest_pseudo_id = self._spawn("sensor.pseudo.objects", "objects", Pose(), 0, {})
        leftovers = self._look_around()
        for it in leftovers:  # of a relay that was killed; the bridge refuses those that it did not spawn
            self._destroy(it.id)
        if leftovers and (others := self._look_around()):
            self._destroy(self._objects_id)
            raise Unavailable(f"CARLA's world holds {len(others)} vehicles or walkers of another client")
        self.is_connected = True

    def set_weather(self, weather: Mapping[str, float]) -> None:
        self._await(self._weather.get_subscription_count, None, "/carla/weather_control")
        self._weather.publish(CarlaWeatherParameters(**weather))

    def spawn(self, blueprint: str, path: str, pose: Pose | None = None, **attributes: object) -> int:
        """`path` is a name, or parent/name. Its topics exist only after `register`."""
        parent, _, name = path.rpartition("/")
        self._ids[path] = spawned = self._spawn(blueprint, name, pose or Pose(), self._ids.get(parent, 0), attributes)
        if "pseudo" in blueprint:
            self._latest_pseudo_id = spawned
        else:
            self._latest_id = spawned
        return spawned

    def id_of(self, path: str) -> int | None:
        return self._ids.get(path)

    def is_short_of_ids(self) -> bool:
        """The bridge confuses an actor with a pseudo actor of the same id, and both kinds of id only grow."""
        return self.is_connected and self._objects_id - ID_ROOM < self._latest_id < self._latest_pseudo_id + ID_ROOM

    def register(self) -> None:
        """One step, in which the bridge makes the topics of what was spawned; then wait until they are matched."""
        counters = {path: it.get_subscription_count for path, it in self._outboxes.items()}
        counters |= {path: it.subscription.get_publisher_count for path, it in self._inboxes.items()}
        new = [count for path, count in counters.items() if self._owner(path) in self._ids.keys() - self._announced]
        before = [count() for count in new]
        self.step()
        self._announced = set(self._ids)
        # The counts may include an earlier run's ends, so a rise is the better sign.
        self._wait(lambda: all(it() > n for it, n in zip(new, before, strict=True)), seconds=DISCOVERY, every=0.001)
        self._await(lambda: all(count() for count in new), None, "the topics of the new actors")

    def step(self, brake: float | None = 0.0, *, steer: float = 0.0) -> None:
        """One tick, after every command sent so far. The ego gets a control only when the bridge may wait for one.

        With `brake` None it gets none, for a control would overrule the autopilot.
        """
        if self._control_is_due and brake is not None:
            self._pedals.publish(CarlaEgoVehicleControl(brake=float(brake), steer=float(steer)))
        self._fence()
        self._control_is_due = EGO_NAME in self._announced
        self._run_control.publish(CarlaControl(command=CarlaControl.STEP_ONCE))
        tick = self._await(lambda: _first_after(self._objects, self.stamp + HALF_TICK), self._objects, "a step")
        before, self.stamp = self.stamp, wire.nanoseconds(tick.header.stamp)
        if abs(self.stamp - before - TICK_NS) > HALF_TICK:
            self.is_connected = False
            raise RunError(
                f"CARLA went on by {(self.stamp - before) / 1e9:.2f} s in one step: does another client tick?"
            )
        names = {spawned: path for path, spawned in self._ids.items()}
        self.objects = {names.get(it.id, f"actor {it.id}"): it for it in tick.objects}

    def at_this_tick(self, inbox: Inbox) -> Any:
        """The message with the latest tick's stamp. A later one would be from before the server was restarted."""

        def current() -> Any:
            return next((it for it in inbox if abs(wire.nanoseconds(it.header.stamp) - self.stamp) < HALF_TICK), None)

        return self._await(current, inbox, f"this tick on {inbox.topic}")

    def brake_in_force(self) -> float:
        """What the server applied during the latest tick."""
        return self.at_this_tick(self._echo).control.brake

    def clear(self) -> None:
        """Destroy what the run has spawned, children first."""
        if not (self.is_connected and self._ids):
            return
        for spawned in reversed(self._ids.values()):
            self._destroy(spawned)
        if self._control_is_due:
            # The step that destroys the ego would wait 1 s for its control, unless a spare one has come meanwhile.
            self._pedals.publish(CarlaEgoVehicleControl(brake=1.0))
            self._await(self._pause, self._status, "the end of a step")
        self._ids, self._announced = {}, set()
        self.step(brake=1.0)
        if self.objects:
            self.is_connected = False  # `connect` deals with them

    def release(self) -> None:
        """A bridge that is paused cannot be shut down."""
        if self.is_connected:
            self._destroyer.ask(DestroyObject.Request(id=self._objects_id))
        self._run_control.publish(CarlaControl(command=CarlaControl.PLAY))
        if self.is_connected:
            self._wait(lambda: (it := self._status.take()) and it.synchronous_mode_running, [self._status], seconds=1)

    def _spawn(self, blueprint: str, name: str, pose: Pose, parent: int, attributes: Mapping[str, object]) -> int:
        pairs = [KeyValue(key=key, value=str(value)) for key, value in attributes.items()]
        request = SpawnObject.Request(type=blueprint, id=name, attributes=pairs, transform=pose, attach_to=parent)
        answer = self._call(self._spawner, request)
        if answer.id < 0:
            raise RunError(f"CARLA refused to spawn {name} ({blueprint}): {answer.error_string}")
        return answer.id

    def _destroy(self, spawned: int) -> None:
        self._call(self._destroyer, DestroyObject.Request(id=spawned))

    def _fence(self) -> None:
        """Commands and services take turns in the bridge, so the answer to this idle call comes after the commands."""
        self._destroy(NOBODY)

    def _look_around(self) -> list[Any]:
        """Step until /carla/objects is heard, and take its last word."""
        deadline, tick = time.monotonic() + self._timeout, None
        _newest(self._objects)
        while tick is None:
            self._insist(self._ask_for_pause, self._pause, self._status, deadline, self._timeout)
            self._wait(lambda: None, seconds=DATA_LAG)
            tick = _newest(self._objects)
        self.stamp = wire.nanoseconds(tick.header.stamp)
        return list(tick.objects)

    def _ask_for_pause(self) -> None:
        """A single step ends in a pause, and says so, whatever the state before. PAUSE gets no answer when paused."""
        self._status.take()
        if self._wait(self._run_control.get_subscription_count, seconds=RESEND_AFTER):
            self._run_control.publish(CarlaControl(command=CarlaControl.STEP_ONCE))

    def _pause(self) -> Any:
        status = self._status.take()
        return None if status is None or status.synchronous_mode_running else status

    def _insist(
        self, ask: Callable[[], None], poll: Callable[[], Any], inbox: Inbox | Caller, deadline: float, seconds: float
    ) -> Any:
        """For requests that may be repeated, to a bridge that may not have found us yet."""
        while time.monotonic() < deadline:
            ask()
            if found := self._wait(poll, [inbox], seconds=min(RESEND_AFTER, max(deadline - time.monotonic(), 0.1))):
                return found
        self.is_connected = False
        is_free_running = self._destroyer.client.service_is_ready() and not self._run_control.get_subscription_count()
        raise RunError(
            f"CARLA's bridge did not answer in ROS domain {self._node.context.get_domain_id()} for {seconds:g} s"
            + (": start it with synchronous_mode:=True passive:=False" if is_free_running else "")
        )

    def _call(self, caller: Caller, request: Any) -> Any:
        caller.ask(request)
        return self._await(caller.take, caller, f"an answer from {caller.client.srv_name}")

    def _await(self, poll: Callable[[], Any], inbox: Inbox | Caller | None, what: str) -> Any:
        was_connected, self.is_connected = self.is_connected, False  # it stays so if the wait ends badly
        if found := self._wait(poll, [inbox] if inbox else [], seconds=self._timeout, every=0.1 if inbox else 0.002):
            self.is_connected = was_connected
            return found
        raise RunError(f"CARLA's bridge was silent for {self._timeout:g} s, while the relay waited for {what}")

    def _owner(self, topic: str) -> str:
        """The path of the actor that a topic belongs to."""
        parts = topic.split("/")
        is_childs = len(parts) > 2 or parts[1] in ("lidar", "radar", "collision")
        return "/".join(parts[:2]) if is_childs else parts[0]


def _newest(inbox: Inbox) -> Any:
    return [None, *inbox][-1]


def _first_after(inbox: Inbox, stamp: int) -> Any:
    return next((it for it in inbox if wire.nanoseconds(it.header.stamp) > stamp), None)
