"""Stages a pedestrian scene in CARLA."""

import math
from collections.abc import Iterator

from geometry_msgs.msg import Pose, Twist, Vector3

from closecall.errors import RunError, Unavailable
from closecall.nodes.carla import convert
from closecall.nodes.carla.convert import CAR_DROP, EGO_NAME, WALKER_DROP
from closecall.nodes.carla.session import CarlaSession
from closecall.pedestrian.motion import WALKER
from closecall.ros.link import message_class
from closecall.scene.actors import EGO, HEIGHT, LENGTH, VX, VY, WIDTH, YAW, Actor, Actors, X, Y
from closecall.scene.base import Frame, Scenario
from closecall.scene.clock import TICK, TICK_RATE
from closecall.simulators.placement import Placement

WALKER_NAME = "walker"
LONGEST_LEAD_IN = 3 * TICK_RATE  # ticks, to land and again to get up to speed
AT_REST = 0.002  # m in a tick
MOST_TRIM = 0.5  # m/s; a car that lacks more has not taken its speed yet
EXACT_SPEED = 0.001  # m/s
PEDAL_WITHIN = 1e-4  # the bridge echoes it in single precision
HEIGHT_WITHIN = 0.5  # m from where a body came to rest; more than a kerb
# By the blueprint's key: the sizes that can make a scene easier, and whether by growing (1) or by shrinking (-1).
EASIER = {
    "car": {LENGTH: -1, WIDTH: -1},  # it hits less
    "pedestrian": {HEIGHT: 1},  # it shows over a parked car
    "parked_car": {LENGTH: -1, WIDTH: -1, HEIGHT: -1},  # it hides less
}
SIZE_WORDS = {LENGTH: "long", WIDTH: "wide", HEIGHT: "tall"}
SIZE_WITHIN = 0.1  # as a share


class CarlaRelay(CarlaSession):
    """The car's speed is set at every tick until it brakes, and from then on CARLA's physics has it."""

    def set_up(self) -> None:
        super().set_up()
        road = self.settings.road
        self._place = Placement(road.x, road.y, math.radians(road.heading))

    def run(self, scenario: Scenario) -> None:
        self._run, self._seed = self.observed_run(scenario, full_braking=self.settings.full_braking), scenario.seed
        self._names = [EGO_NAME, WALKER_NAME, *(f"car{n}" for n in range(1, len(self._run.start) - 1))]
        self._trim = 0.0  # what the car loses in a tick, to drag and to its engine
        self._walk_message = message_class("carla_msgs/msg/CarlaWalkerControl")
        self._walks = self.bridge.outbox(self._walk_message, f"{WALKER_NAME}/walker_control_cmd")
        self._speeds = self.bridge.outbox(Twist, f"{EGO_NAME}/control/set_target_velocity")
        self._places = [self.bridge.outbox(Pose, f"{name}/control/set_transform") for name in (EGO_NAME, WALKER_NAME)]
        self._contacts = self.bridge.inbox(message_class("carla_msgs/msg/CarlaCollisionEvent"), f"{EGO_NAME}/collision")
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
        self._resting_heights = {name: self._height_of(name) for name in self._names}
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
        if abs((applied := self.bridge.brake_in_force()) - pedal) > PEDAL_WITHIN:
            raise RunError(f"a control reached CARLA after its tick: the brake was {applied:.2f}, not {pedal:.2f}")
        actors = self._seen(len(self._names))
        if actors[EGO, X] > self.settings.road.ahead:
            raise RunError(f"the car reached the end of CARLA's road, {self.settings.road.ahead:g} m on")
        hit = self.bridge.id_of(WALKER_NAME) in [it.other_actor_id for it in self._contacts]
        frame = self._run.next(actors, acceleration, contact_reported=hit)
        if not self._run.touched:
            self._check_heights()
        return frame

    def _refuse_easier_bodies(self, seen: Actors) -> None:
        for row, (body, asked) in enumerate(zip(seen, self._run.start, strict=True)):
            key = _blueprint_key(row)
            for column, sign in EASIER[key].items():
                if sign * (body[column] / asked[column] - 1) > SIZE_WITHIN:
                    raise Unavailable(
                        f"CARLA's {getattr(self.settings, key)} is {body[column]:.2f} m {SIZE_WORDS[column]}, where "
                        f"the scene has {asked[column]:.2f} m: choose another blueprint as simulator.{key}"
                    )

    def _check_heights(self) -> None:
        """The scene has no heights, so a body that fell through the ground would still seem to be in its place."""
        for name, at_rest in self._resting_heights.items():
            if not abs(risen := self._height_of(name) - at_rest) <= HEIGHT_WITHIN:
                raise RunError(f"{name} is {abs(risen):.1f} m {'above' if risen > 0 else 'below'} the road in CARLA")

    def _height_of(self, name: str) -> float:
        return self.bridge.objects[name].pose.position.z

    def _is_exact(self, actors: Actors) -> bool:
        """Whether the car's speed is as near as the trim can bring it."""
        return abs(actors[EGO, VX] - self._run.start[EGO, VX]) < EXACT_SPEED or self._trim > 0

    def _stage(self, count: int) -> None:
        """Have the first `count` bodies in the world, and the sensors that anyone reads."""
        bridge, settings = self.bridge, self.settings
        missing = [row for row in range(count) if not bridge.id_of(self._names[row])]
        if missing and EGO not in missing:  # after a warm-up, the car must not run into the newcomers
            self._drive(0.0)
            bridge.step(brake=1.0)
        for row, body in zip(missing, self._place.into_world(self._run.start[missing]), strict=True):
            name, pose = self._names[row], convert.pose(body[X], body[Y], self._drop(row), body[YAW])
            attributes = {"is_invincible": "false"} if row == WALKER else {}  # or no contact is reported
            bridge.spawn(getattr(settings, _blueprint_key(row)), name, pose, **attributes)
            if row <= WALKER:
                bridge.spawn("actor.pseudo.control", f"{name}/control")
            if row == EGO:
                bridge.spawn("sensor.other.collision", f"{name}/collision")
        if self.sensors.spawn_missing(self._seed) or missing:
            bridge.register()
        if missing:
            self._settle(count)

    def _drop(self, row: int) -> float:
        return self.settings.road.z + (WALKER_DROP if row == WALKER else CAR_DROP)

    def _settle(self, count: int) -> None:
        before, still = [math.inf] * count, 0
        for _ in range(LONGEST_LEAD_IN):
            self.bridge.step(brake=1.0)
            self._seen(count)
            heights = [self._height_of(name) for name in self._names[:count]]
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
        height = self._height_of(self._names[row])
        self._places[row].publish(convert.pose(body[X] - body[VX] * TICK, body[Y] - body[VY] * TICK, height, body[YAW]))

    def _drive(self, speed: float) -> None:
        self._speeds.publish(Twist(linear=Vector3(x=float(speed + self._trim) if speed > 0 else 0.0)))

    def _walk(self, speed: float) -> None:
        heading = self._run.start[WALKER, YAW] + self._place.yaw
        direction = Vector3(x=math.cos(heading), y=math.sin(heading))
        self._walks.publish(self._walk_message(direction=direction, speed=float(speed)))


def _blueprint_key(row: int) -> str:
    return {EGO: "car", WALKER: "pedestrian"}.get(row, "parked_car")
