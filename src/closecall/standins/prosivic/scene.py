"""The study's scene in Pro-SiVIC's world frame and units, with the quirks that its recorded runs show."""

import math
import re
from dataclasses import dataclass

from closecall.pedestrian.motion import PROFILES
from closecall.standins.faults import Faults
from closecall.standins.physics import travel

SCRIPT = "prescan_repl_minimal.script"
CAR, PEDESTRIAN = "ego_car/car", "dummy/pedestrian"
STEP = 0.005  # s
DRIFT = PROFILES["prosivic"]  # what the car does with its cruise control off
ARITY = {
    **{(CAR, it): 1 for it in ("SetInitSpeed", "SetSpeed", "SetInitSpeedLimit", "SetCruiseControlPosition")},
    **{(CAR, it): 1 for it in ("SetInitSpeedControl", "SetSpeedControl")},
    (PEDESTRIAN, "SetPosition"): 2,
    (PEDESTRIAN, "SetInitAngle"): 3,
    (PEDESTRIAN, "SetSpeed"): 1,
}


class Refused(Exception):
    """Answered with NOK."""


@dataclass
class Mover:
    x: float
    y: float
    angle: float  # degrees
    speed: float = 0.0  # m/s

    def go(self, distance: float) -> None:
        self.x += distance * math.cos(math.radians(self.angle))
        self.y += distance * math.sin(math.radians(self.angle))


class Scene:
    def __init__(self, faults: Faults) -> None:
        self.car = Mover(284.0, 301.75, 180.0)  # its rear axle
        self.pedestrian = Mover(240.0, 310.0, -90.0)
        self.steps, self.is_paused = 0, False
        self._faults, self._is_cruising, self._cruise, self._limit, self._walked = faults, False, 0.0, 50 / 3.6, 0.0

    def obey(self, target: str, arguments: list[str]) -> None:
        """One line of script: object.Property, and its numbers."""
        thing, _, setting = target.rpartition(".")
        if (thing, setting) not in ARITY:
            raise Refused(f"unknown object or property {target}")
        if len(arguments) != ARITY[thing, setting] or not all(re.fullmatch(r"-?\d+(\.\d+)?", it) for it in arguments):
            raise Refused(f"{target} takes {ARITY[thing, setting]} numbers in plain decimal")
        values = [float(it) for it in arguments]
        if thing == CAR:
            self._set_car(setting, values[0])
        elif setting == "SetPosition":
            if "refuse-spawn" in self._faults:
                raise Refused("the pedestrian cannot be placed")
            self.pedestrian.x, self.pedestrian.y = values
        elif setting == "SetInitAngle":
            self.pedestrian.angle = values[2]
        elif self.is_paused:  # any earlier, the speed is accepted and lost
            self.pedestrian.speed = values[0]

    def step(self) -> None:
        self.steps += 1
        car, walker = self.car, self.pedestrian
        aim = min(self._cruise, self._limit) if self._is_cruising else DRIFT.settles_at
        gain = min(max((aim - car.speed) / STEP, -DRIFT.slows_down_by), DRIFT.speeds_up_by)
        distance, car.speed = travel(car.speed, gain, STEP) if gain else (car.speed * STEP, car.speed)
        car.go(distance)
        car.angle += 0.2 * distance * ("veer" in self._faults)
        if self._walked > 1 and "obstacle" in self._faults:
            walker.speed = 0.0
        self._walked += walker.speed * STEP
        walker.go(walker.speed * STEP)

    def sees_pedestrian(self, ahead_of_axle: float) -> tuple[float, float]:
        """Metres ahead and to the left."""
        dx, dy = self.pedestrian.x - self.car.x, self.pedestrian.y - self.car.y
        bearing = math.atan2(dy, dx) - math.radians(self.car.angle)
        return math.hypot(dx, dy) * math.cos(bearing) - ahead_of_axle, math.hypot(dx, dy) * math.sin(bearing)

    def _set_car(self, setting: str, value: float) -> None:
        speed = value / 3.6  # the car's speeds are in km/h; the pedestrian's is not
        self._faults.run += setting == "SetInitSpeed"
        if setting == "SetCruiseControlPosition":
            self._is_cruising = value == 1
        elif setting == "SetInitSpeedLimit":
            self._limit = speed
        elif setting.endswith("Control"):
            self._cruise = speed
        elif "ignore-speed" not in self._faults:
            self.car.speed = speed
