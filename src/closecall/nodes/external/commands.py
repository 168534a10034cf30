"""Reads the acceleration that each supported type of command asks for."""

import math
from typing import Any

from closecall.errors import RunError
from closecall.scene.stack import ExternalControl

SPEED_RESPONSE = 0.25  # s in which a target speed is to be reached


class CommandAdapter:
    def __init__(self, settings: ExternalControl) -> None:
        self._settings, self._type = settings, settings.type.rpartition("/")[2]
        self._fills_in_velocity = False

    def demand(self, message: Any, speed: float) -> float:
        """In m/s², within the car's limits."""
        least, most = -self._settings.max_deceleration, self._settings.max_acceleration

        def toward(target: float) -> float:
            return least if target <= 0 else (target - speed) / SPEED_RESPONSE

        match self._type:
            case "AccelStamped":
                demand = message.accel.linear.x
            case "TwistStamped":
                demand = toward(message.twist.linear.x)
            case "Twist":
                demand = toward(message.linear.x)
            case "AckermannDriveStamped":
                demand = toward(message.drive.speed)
                if limit := abs(message.drive.acceleration):  # 0 means as fast as possible
                    least, most = max(least, -limit), min(most, limit)
            case "Control":
                along = message.longitudinal
                # Stacks leave the field that they do not use at 0, and not all set the flag for the acceleration.
                self._fills_in_velocity |= along.velocity != 0
                gives_acceleration = along.is_defined_acceleration or along.acceleration or not self._fills_in_velocity
                demand = along.acceleration if gives_acceleration else toward(along.velocity)
            case _:
                demand = least if message.hand_brake else message.brake * least or message.throttle * most
        if not math.isfinite(demand):
            raise RunError(f"the command on {self._settings.topic} is not a number")
        return min(max(demand, least), most)
