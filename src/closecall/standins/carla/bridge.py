"""The bridge's loop in synchronous mode. Where the real one has a race, the client always loses it here."""

import itertools
import sys
import time
from collections.abc import Callable
from typing import Any

from builtin_interfaces.msg import Time
from carla_msgs.msg import CarlaControl, CarlaEgoVehicleControl, CarlaStatus, CarlaWeatherParameters, CarlaWorldInfo
from carla_msgs.srv import DestroyObject, GetBlueprints, SpawnObject
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header

from closecall.ros.link import Inbox, ros_node
from closecall.ros.middleware import make_room_for_large_messages
from closecall.standins.carla.server import Server
from closecall.standins.carla.topics import Fatal, Registered, carla_pose

CONTROL_TIMEOUT = 1.0  # s
MOST_TOPICS = 512


def serve(server: Server, *, waits_for_control: bool = False) -> None:
    """Until the process is ended."""
    make_room_for_large_messages()
    with ros_node("carla_stand_in", ["--disable-external-lib-logs"]) as node:
        bridge = Bridge(node, server, waits_for_control)
        print(f"CARLA stand-in, in ROS domain {node.context.get_domain_id()}", flush=True)
        try:
            while True:
                bridge.turn()
        except Fatal as error:
            sys.exit(f"the bridge has crashed: {error}")
        finally:
            bridge.close()


class Bridge:
    def __init__(self, node: Node, server: Server, waits_for_control: bool) -> None:
        self._node, self._server, self._waits_for_control = node, server, waits_for_control
        self._clock = node.create_publisher(Clock, "/clock", 10)
        self._status = node.create_publisher(CarlaStatus, "/carla/status", 10)
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._world = node.create_publisher(CarlaWorldInfo, "/carla/world_info", latched)
        self._world.publish(CarlaWorldInfo(map_name=server.map_name, opendrive=server.opendrive))
        self._run_control = Inbox(node, CarlaControl, "/carla/control", QoSProfile(depth=10))
        self._weather = Inbox(node, CarlaWeatherParameters, "/carla/weather_control", QoSProfile(depth=10))
        self._services: list[Any] = [
            node.create_service(SpawnObject, "/carla/spawn_object", self._spawn),
            node.create_service(DestroyObject, "/carla/destroy_object", self._destroy),
            node.create_service(GetBlueprints, "/carla/get_blueprints", self._get_blueprints),
        ]
        self._wait_set = rclpy_implementation.WaitSet(MOST_TOPICS, 0, 0, 0, 3, 0, node.context.handle)
        self._registered = {
            it.id: Registered(node, server, it.blueprint, it.attributes["role_name"], None, it)
            for it in server.bodies()
        }
        self._known: set[int] = set()  # spawned through the service, and not destroyed yet
        self._tasks: list[Callable[[], None]] = []
        self._pseudo_ids = itertools.count(10000)
        self._queue: list[int] = []
        self._is_running = True
        self._expected: list[Registered] = []
        self._has_controls = False

    def turn(self) -> None:
        self._await_go()
        self._expected = [it for it in self._registered.values() if it.is_ego and self._waits_for_control]
        tasks, self._tasks = self._tasks, []
        for task in tasks:
            task()
        self._server.tick()
        self._tell_status()
        seconds = self._server.elapsed
        header = Header(stamp=Time(sec=int(seconds), nanosec=int(seconds % 1 * 1e9)), frame_id="map")
        self._clock.publish(Clock(clock=header.stamp))
        # Commands that raced the step are applied only now, but the tick is reported as it was before them.
        late, everything = self._take_commands(), list(self._registered.values())
        for it in everything:
            it.report(header, everything)
        self._obey(late)
        if self._expected:
            deadline = time.monotonic() + CONTROL_TIMEOUT
            while not self._has_controls and time.monotonic() < deadline:
                self._serve(deadline - time.monotonic(), with_commands=True)
            if not self._has_controls:
                print("waited 1 s for a vehicle control", flush=True)
            self._has_controls = False

    def close(self) -> None:
        if not self._is_running:
            print("ended while paused, where the real bridge would hang", flush=True)
        self._wait_set.destroy_when_not_in_use()

    def _await_go(self) -> None:
        """Of the commands that have piled up, only the last counts."""
        due = time.monotonic() + self._server.step  # a free run keeps to real time
        self._queue += [it.command for it in self._run_control]
        while not self._queue and time.monotonic() < due:
            self._serve(due - time.monotonic())
        while self._queue:
            command, self._queue = self._queue[-1], []
            if (command != CarlaControl.PAUSE) != self._is_running:
                self._is_running = not self._is_running
                self._tell_status()
            if command == CarlaControl.STEP_ONCE:
                self._queue.append(CarlaControl.PAUSE)
                return
            while command == CarlaControl.PAUSE and not self._queue:
                self._serve(0.2)

    def _serve(self, seconds: float, *, with_commands: bool = False) -> None:
        """Commands wait for a tick or for a service call, unless the bridge is waiting for a control."""
        self._wait_set.clear_entities()
        commands = [inbox for it in self._registered.values() for inbox in it.commands] if with_commands else []
        for inbox in self._run_control, *commands:
            inbox.join(self._wait_set)
        for service in self._services:
            self._wait_set.add_service(service.handle)
        self._wait_set.wait(int(max(seconds, 1e-6) * 1e9))
        called = self._wait_set.get_ready_entities("service")
        if called or with_commands:
            self._obey(self._take_commands())
        for service in self._services:
            if service.handle.pointer in called:
                request, header = service.handle.service_take_request(service.srv_type.Request)
                if request is not None:
                    service.send_response(service.callback(request, None), header)
        self._queue += [it.command for it in self._run_control]

    def _take_commands(self) -> list[tuple[Registered, Inbox, Any]]:
        return [(it, inbox, message) for it in self._registered.values() for inbox in it.commands for message in inbox]

    def _obey(self, commands: list[tuple[Registered, Inbox, Any]]) -> None:
        for weather in self._weather:
            self._server.weather = {name: getattr(weather, name) for name in weather.get_fields_and_field_types()}
        for owner, inbox, message in commands:
            owner.commands[inbox](message)
            if isinstance(message, CarlaEgoVehicleControl) and self._waits_for_control:
                self._expected = [it for it in self._expected if it is not owner]
                self._has_controls = self._has_controls or not self._expected

    def _tell_status(self) -> None:
        status = CarlaStatus(frame=self._server.frame, fixed_delta_seconds=self._server.step, synchronous_mode=True)
        status.synchronous_mode_running = self._is_running
        self._status.publish(status)

    def _spawn(self, request: Any, _: object) -> Any:
        actor = None
        try:
            if "pseudo" not in request.type:
                attributes = {"role_name": request.id, **{it.key: it.value for it in request.attributes}}
                actor = self._server.spawn(request.type, attributes, request.attach_to, *carla_pose(request.transform))
            elif request.attach_to and request.attach_to not in self._server.actors:
                raise IndexError(f"Parent actor {request.attach_to} not found")
        except (IndexError, RuntimeError) as error:
            return SpawnObject.Response(id=-1, error_string=str(error))
        spawned = actor.id if actor else next(self._pseudo_ids)

        def register() -> None:
            if spawned in self._registered:
                raise Fatal(f"an actor and a pseudo actor both have the id {spawned}")
            parent = self._registered.get(request.attach_to)
            self._registered[spawned] = Registered(self._node, self._server, request.type, request.id, parent, actor)

        self._known.add(spawned)
        self._tasks.append(register)
        return SpawnObject.Response(id=spawned)

    def _destroy(self, request: Any, _: object) -> Any:
        if request.id not in self._known:
            return DestroyObject.Response(success=False)
        parent = self._registered.get(request.id)
        children = [child for child, it in self._registered.items() if parent and it.parent is parent]
        doomed = [it for it in (*children, request.id) if it in self._known]

        def unregister() -> None:
            for it in doomed:
                self._registered.pop(it).destroy()

        self._known -= set(doomed)
        self._tasks.append(unregister)
        return DestroyObject.Response(success=True)

    def _get_blueprints(self, request: Any, _: object) -> Any:
        raise Fatal("/carla/get_blueprints does not work under ROS 2")
