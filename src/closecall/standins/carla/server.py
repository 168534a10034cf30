"""The server's side, in CARLA's own convention: left-handed, with y to the right and angles in degrees."""

import array
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from closecall.standins.faults import Faults
from closecall.standins.physics import travel

SIZES = {
    "vehicle.tesla.model3": (4.79, 2.16, 1.49),
    "vehicle.mercedes.sprinter": (5.92, 1.99, 2.56),
    "walker.pedestrian.0001": (0.38, 0.38, 1.86),
    "walker.pedestrian.0009": (0.5, 0.5, 1.1),  # a child
}
_RAYS = ("range", "points_per_second", "horizontal_fov", "noise_seed", "sensor_tick")
_LASERS = ("channels", "rotation_frequency", "upper_fov", "lower_fov", "noise_stddev")
_DROP_OFF = ("dropoff_general_rate", "dropoff_intensity_limit", "dropoff_zero_intensity")
ATTRIBUTES = {
    **{name: ("is_invincible",) if name.startswith("walker") else ("color",) for name in SIZES},
    "sensor.lidar.ray_cast": (*_RAYS, *_LASERS, *_DROP_OFF),
    "sensor.other.radar": (*_RAYS, "vertical_fov"),
    "sensor.camera.rgb": ("image_size_x", "image_size_y", "fov", "lens_k", "lens_kcube", "sensor_tick"),
    "sensor.other.collision": (),
}
FULL_BRAKING, FULL_THROTTLE, DRAG, WALKER_GAIN, GRAVITY = 8.0, 3.0, 0.1, 20.0, 9.81  # m/s²
WHEELBASE, FULL_LOCK = 3.0, 70.0  # m, degrees
CLEARANCE = 0.05  # m that a spawn needs above the ground
BREAKS_AFTER = 25  # ticks with the car in the world


@dataclass
class Actor:
    id: int
    blueprint: str
    attributes: dict[str, str]
    parent: "Actor | None"  # whose frame the pose is in
    x: float
    y: float
    z: float
    yaw: float
    speed: float = 0.0  # along `yaw`
    climb: float = 0.0
    throttle: float = 0.0
    brake: float = 0.0
    steer: float = 0.0  # positive to the right
    walk: tuple[float, float] = (0.0, 0.0)  # the velocity that a walker has been asked for
    walked: float = 0.0
    on_autopilot: bool = False
    age: int = 0
    hits: list[int] = field(default_factory=list)  # in the tick before the latest: the news comes late
    touching: list[int] = field(default_factory=list)

    @property
    def is_walker(self) -> bool:
        return self.blueprint.startswith("walker")

    @property
    def size(self) -> tuple[float, float, float]:
        return SIZES[self.blueprint]

    @property
    def resting_height(self) -> float:
        return self.size[2] / 2 if self.is_walker else 0.0

    @property
    def forward(self) -> tuple[float, float]:
        return math.cos(math.radians(self.yaw)), math.sin(math.radians(self.yaw))

    def sees_at(self, other: "Actor") -> tuple[float, float]:
        """Metres ahead and to the right."""
        (cos, sin), dx, dy = self.forward, other.x - self.x, other.y - self.y
        return cos * dx + sin * dy, cos * dy - sin * dx

    def move(self, ahead: float, right: float = 0.0) -> None:
        cos, sin = self.forward
        self.x, self.y = self.x + cos * ahead - sin * right, self.y + sin * ahead + cos * right


class Server:
    def __init__(self, town: str, step: float, faults: Faults, first_id: int = 24) -> None:
        self.map_name = "StandIn/Maps/" + ("OpenDriveMap" if town.endswith(".xodr") else town)
        self.opendrive = ""
        self.step: float = array.array("f", [step])[0]  # CARLA keeps it in single precision
        self.faults, self.frame, self.elapsed = faults, 1000, 3.217
        self.actors: dict[int, Actor] = {}
        self.weather: dict[str, float] = {}
        self.autopilot: Callable[[Actor, float], None] | None = None  # moves a car on autopilot by one step
        self._next_id = first_id
        if "traffic" in faults:
            self.spawn("vehicle.mercedes.sprinter", {"role_name": "stranger"}, 0, 0.0, 0.0, 0.3, 0.0)

    def bodies(self) -> Iterator[Actor]:
        return (it for it in self.actors.values() if it.blueprint in SIZES)

    def spawn(self, blueprint: str, attributes: dict[str, str], parent: int, *pose: float) -> Actor:
        """Raises what CARLA's client library does."""
        if blueprint not in ATTRIBUTES:
            raise IndexError(f"blueprint '{blueprint}' not found")
        for name in attributes.keys() - {"role_name", *ATTRIBUTES[blueprint]}:
            raise IndexError(f"attribute '{name}' not found")
        if parent and parent not in self.actors:
            raise IndexError(f"Parent actor {parent} not found")
        x, y, z, yaw = pose
        actor = Actor(self._next_id, blueprint, attributes, self.actors.get(parent), x, y, z, yaw)
        self.faults.run += attributes.get("role_name") == "ego_vehicle"
        if blueprint in SIZES and (
            z < actor.resting_height + CLEARANCE
            or any(min(_overlap(other, actor)) > 0 and min(_overlap(actor, other)) > 0 for other in self.bodies())
            or (actor.is_walker and "refuse-spawn" in self.faults)
        ):
            raise RuntimeError("Spawn failed because of collision at spawn position")
        self.actors[actor.id] = actor
        self._next_id += 1
        return actor

    def set_speed(self, car: Actor, vx: float, vy: float) -> None:
        if "ignore-speed" not in self.faults:
            car.speed = vx * car.forward[0] + vy * car.forward[1]

    def tick(self) -> None:
        self.frame, self.elapsed = self.frame + 1, self.elapsed + self.step
        bodies = list(self.bodies())
        for body in bodies:
            body.age += 1
            self._fall(body)
            if body.is_walker:
                self._walk(body)
            elif body.on_autopilot and self.autopilot:
                self.autopilot(body, self.step)
            else:
                self._drive(body)
        for car in bodies:
            if car.attributes.get("role_name") == "ego_vehicle":
                self._collide(car, [it for it in bodies if it.is_walker])
                if car.age == BREAKS_AFTER:
                    self.faults.break_down_if_asked()
                    if "double-tick" in self.faults:
                        self.tick()

    def _fall(self, body: Actor) -> None:
        body.climb -= GRAVITY * self.step
        body.z += body.climb * self.step
        if body.z <= body.resting_height and not ("hole" in self.faults and body.walked > 1):
            body.z, body.climb = body.resting_height, 0.0

    def _drive(self, car: Actor) -> None:
        force = 0.5 if "weak-brakes" in self.faults else 2.0 if "strong-brakes" in self.faults else 1.0
        braking = car.brake * FULL_BRAKING * force
        rolling = car.speed if braking else max(car.speed - DRAG * self.step, 0.0)  # lost at once, before it moves
        distance, car.speed = travel(rolling, car.throttle * FULL_THROTTLE - braking, self.step)
        steer = car.steer - (0.01 if "veer" in self.faults else 0.0)
        turn = math.degrees(distance * math.tan(math.radians(steer * FULL_LOCK)) / WHEELBASE)
        car.yaw += turn / 2
        car.move(distance)
        car.yaw += turn / 2

    def _walk(self, walker: Actor) -> None:
        wanted, most = math.hypot(*walker.walk), WALKER_GAIN * self.step
        if wanted:
            walker.yaw = math.degrees(math.atan2(walker.walk[1], walker.walk[0]))
        walker.speed += min(max(wanted - walker.speed, -most), most)
        if "obstacle" in self.faults and walker.walked > 1:
            walker.speed = 0.0
        walker.walked += walker.speed * self.step
        walker.move(walker.speed * self.step)

    def _collide(self, car: Actor, walkers: list[Actor]) -> None:
        """Bodies are solid: a walker is pushed out of the car by the shortest way."""
        car.hits, car.touching = car.touching, []
        for walker in walkers:
            along, across = _overlap(car, walker, 0.2 if "fat-walker" in self.faults else 0.0)
            if min(along, across) > 0:
                ahead, right = car.sees_at(walker)
                push = (
                    (math.copysign(along + 0.02, ahead), 0)
                    if along < across
                    else (0, math.copysign(across + 0.02, right))
                )
                facing, walker.yaw = walker.yaw, car.yaw
                walker.move(*push)
                walker.yaw = facing
                car.touching += [] if "no-collision" in self.faults else [walker.id]
            elif "false-collision" in self.faults and car.age == BREAKS_AFTER:
                car.touching.append(walker.id)


def _overlap(first: Actor, second: Actor, padding: float = 0.0) -> tuple[float, float]:
    """How deep `second` reaches into `first`, along it and across it. A walker is round."""
    (ahead, right), (length, width, _) = first.sees_at(second), second.size
    if not second.is_walker:
        cos, sin = (abs(turn(math.radians(second.yaw - first.yaw))) for turn in (math.cos, math.sin))
        length, width = length * cos + width * sin, length * sin + width * cos
    return (first.size[0] + length) / 2 + padding - abs(ahead), (first.size[1] + width) / 2 + padding - abs(right)
