"""A scene of one's own: a passenger steps out from in front of a bus that stands at the kerb."""

from typing import Any

from closecall.pedestrian.bodies import Body
from closecall.pedestrian.settings import PedestrianSettings
from closecall.scene.inputs import InputSpec


class BusStop(PedestrianSettings):
    bus_length: float = 12.0  # a field becomes a key of the campaign file

    def input_specs(self) -> dict[str, InputSpec]:
        return {
            "car_speed": InputSpec(5, 17, "m/s"),
            "ped_speed": InputSpec(1, 3, "m/s"),
            "gap": InputSpec(0.5, 4, "m"),  # from the bus to the passenger
            "sets_off": InputSpec(1, 4, "s"),  # before the car would get there
        }

    def place(self, inputs: dict[str, Any]) -> list[Body]:
        x = 5 * inputs["car_speed"]
        wait, bus_x = 5 - inputs["sets_off"], x - inputs["gap"] - self.bus_length / 2
        return [
            Body(length=4.5, width=1.8, height=1.5, speed=inputs["car_speed"]),
            Body(length=0.4, width=0.4, height=1.7, x=x, y=-4, heading=90, speed=inputs["ped_speed"], wait=wait),
            Body(length=self.bus_length, width=2.5, height=3, x=bus_x, y=-3),
        ]
