"""Stages a pedestrian scene in CARLA."""

import math
from collections.abc import Iterator

from geometry_msgs.msg import Pose, Twist, Vector3

from closecall.errors import RunError, Unavailable
from closecall.nodes.carla import convert
from closecall.nodes.carla.session import CarlaSession
from closecall.pedestrian.motion import WALKER
from closecall.ros.link import message_class
from closecall.scene.actors import EGO, HEIGHT, VX, VY, WIDTH, YAW, Actor, Actors, X, Y
from closecall.scene.base import Frame, Scenario
from closecall.scene.clock import TICK, TICK_RATE
from closecall.simulators.placement import Placement

CAR, PEDESTRIAN = "ego_vehicle", "walker"
DROP = {EGO: 0.3, WALKER: 1.2}  # m above the ground; any lower, and the spawn meets the road's mesh
LONGEST_LEAD_IN = 3 * TICK_RATE  # ticks, to land and again to get up to speed
AT_REST = 0.002  # m in a tick
MOST_TRIM = 0.5  # m/s
SIZE_THAT_MATTERS = {EGO: ("car", WIDTH, "wide"), WALKER: ("pedestrian", HEIGHT, "tall")}
SIZE_WITHIN = 0.1  # as a share


class CarlaRelay(CarlaSession):
    """The car's speed is set at every tick until it brakes, and from then on CARLA's physics has it."""

    def set_up(self) -> None:
        super().set_up()
        road = self.settings.road
        self._place = Placement(road.x, road.y, math.radians(road.heading))

    def run(self, scenario: Scenario) -> None:
        self._run, self._seed = self.observed_run(scenario), scenario.seed
        self._names = [CAR, PEDESTRIAN, *(f"car{n}" for n in range(1, len(self._run.start) - 1))]
        self._trim = 0.0  # what the car loses in a tick, to drag and to its engine
        self._walk_kind = message_class("carla_msgs/msg/CarlaWalkerControl")
        self._walks = self.bridge.outbox(self._walk_kind, f"{PEDESTRIAN}/walker_control_cmd")
        self._speeds = self.bridge.outbox(Twist, f"{CAR}/control/set_target_velocity")
        self._places = [self.bridge.outbox(Pose, f"{name}/control/set_transform") for name in (CAR, PEDESTRIAN)]
        self._contacts = self.bridge.inbox(message_class("carla_msgs/msg/CarlaCollisionEvent"), f"{CAR}/collision")
        super().run(scenario)

    def warm_up(self, scenario: Scenario) -> Iterator[Frame]:
        self._stage(1)
        car = self._run.start[EGO].copy()
        car[X] -= min(car[VX], self.settings.road.behind)  # it drives up to its start
        self._put(EGO, car)
        for tick in range(-TICK_RATE, 0):
            self._drive(car[VX])
            self.bridge.step()
            yield Frame(tick, tick * TICK, self._seen(1))

    def begin(self, scenario: Scenario) -> Frame:
        """Bodies take time to reach a speed, so they are put back one tick short of their starts until they have."""
        start = self._run.start
        self._stage(len(start))
        self._refuse_easier_bodies(self._seen(len(start)))
        for _ in range(LONGEST_LEAD_IN):
            for row in EGO, WALKER:
                self._put(row, start[row])
            self._drive(start[EGO, VX])
            self._walk(math.hypot(start[WALKER, VX], start[WALKER, VY]))
            self.bridge.step()
            actors = self._seen(len(start))
            if self._is_exact(actors) and not self._run.start_fault(actors) and not self.bridge.brake_in_force():
                break
            if 0 <= (trim := self._trim + start[EGO, VX] - actors[EGO, VX]) <= MOST_TRIM:
                self._trim = trim
        list(self._contacts)  # with the ground, on landing
        return self._run.first(actors)

    def advance(self, acceleration: float) -> Frame:
        pedal = min(max(-acceleration / self.settings.full_braking, 0.0), 1.0)
        if acceleration >= 0:
            self._drive(self._run.speed_after(acceleration))
        self._walk(self._run.pedestrian_speed())
        self.bridge.step(pedal)
        if abs((applied := self.bridge.brake_in_force()) - pedal) > 1e-4:
            raise RunError(f"a control reached CARLA after its tick: the brake was {applied:.2f}, not {pedal:.2f}")
        actors = self._seen(len(self._names))
        if actors[EGO, X] > self.settings.road.ahead:
            raise RunError(f"the car reached the end of CARLA's road, {self.settings.road.ahead:g} m on")
        hit = self.bridge.id_of(PEDESTRIAN) in [it.other_actor_id for it in self._contacts]
        return self._run.next(actors, acceleration, contact_reported=hit)

    def _refuse_easier_bodies(self, seen: Actors) -> None:
        """A narrower car hits less, and a taller pedestrian or a lower parked car is easier to see past."""
        for row, (body, asked) in enumerate(zip(seen, self._run.start, strict=True)):
            key, column, word = SIZE_THAT_MATTERS.get(row, ("parked_car", HEIGHT, "tall"))
            gain = body[column] / asked[column] - 1
            if (gain if row == WALKER else -gain) > SIZE_WITHIN:
                raise Unavailable(
                    f"CARLA's {getattr(self.settings, key)} is {body[column]:.2f} m {word}, where the scene has "
                    f"{asked[column]:.2f} m: choose another blueprint as simulator.{key}"
                )

    def _is_exact(self, actors: Actors) -> bool:
        """Whether the car's speed is as near as the trim can bring it."""
        return abs(actors[EGO, VX] - self._run.start[EGO, VX]) < 0.001 or self._trim > 0

    def _stage(self, count: int) -> None:
        """Have the first `count` bodies in the world, and the sensors that anyone reads."""
        bridge, settings = self.bridge, self.settings
        missing = [row for row in range(count) if not bridge.id_of(self._names[row])]
        if missing and EGO not in missing:  # after a warm-up, the car must not run into the newcomers
            self._drive(0.0)
            bridge.step(brake=1.0)
        for row, body in zip(missing, self._place.into_world(self._run.start[missing]), strict=True):
            name, pose = self._names[row], convert.pose(body[X], body[Y], self._drop(row), body[YAW])
            if row == WALKER:
                bridge.spawn(settings.pedestrian, name, pose, is_invincible="false")
            else:
                bridge.spawn(settings.car if row == EGO else settings.parked_car, name, pose)
            if row <= WALKER:
                bridge.spawn("actor.pseudo.control", f"{name}/control")
            if row == EGO:
                bridge.spawn("sensor.other.collision", f"{name}/collision")
        if self.sensors.spawn_missing(self._seed) or missing:
            bridge.register()
        if missing:
            self._settle(count)

    def _drop(self, row: int) -> float:
        return self.settings.road.z + DROP.get(row, DROP[EGO])

    def _settle(self, count: int) -> None:
        before, still = [math.inf] * count, 0
        for _ in range(LONGEST_LEAD_IN):
            self.bridge.step(brake=1.0)
            self._seen(count)
            heights = [self.bridge.objects[name].pose.position.z for name in self._names[:count]]
            still = still + 1 if all(abs(a - b) < AT_REST for a, b in zip(heights, before, strict=True)) else 0
            if still == 2:  # once might be the turn of a bounce
                return
            before = heights
        raise RunError("the bodies do not come to rest in CARLA: is simulator.road.z the height of the ground?")

    def _seen(self, count: int) -> Actors:
        objects, names = self.bridge.objects, self._names[:count]
        if strange := sorted(objects.keys() ^ set(names)):
            raise RunError(f"{strange[0]} {'appeared in' if strange[0] in objects else 'vanished from'} CARLA's world")
        return self._place.into_scene(convert.actors_of(objects[name] for name in names))

    def _put(self, row: int, after_a_tick: Actor) -> None:
        body = self._place.into_world(after_a_tick[None])[0]
        height = self.bridge.objects[self._names[row]].pose.position.z
        self._places[row].publish(convert.pose(body[X] - body[VX] * TICK, body[Y] - body[VY] * TICK, height, body[YAW]))

    def _drive(self, speed: float) -> None:
        self._speeds.publish(Twist(linear=Vector3(x=float(speed + self._trim) if speed > 0 else 0.0)))

    def _walk(self, speed: float) -> None:
        heading = self._run.start[WALKER, YAW] + self._place.yaw
        direction = Vector3(x=math.cos(heading), y=math.sin(heading))
        self._walks.publish(self._walk_kind(direction=direction, speed=float(speed)))
