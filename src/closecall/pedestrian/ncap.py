"""Euro NCAP's car-to-pedestrian scenes of 2026, with the figures of vectorgrp/OSC-NCAP-scenarios (ee7aa11)."""

from itertools import product
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import ValidationInfo, model_validator

from closecall.pedestrian.bodies import Body
from closecall.pedestrian.settings import Lead, PedestrianSettings, Size
from closecall.scene.inputs import InputSpec
from closecall.settings import at, source

KMH = 1 / 3.6
LEAD_TIME = 6.0  # s of travel from the car's rear axle to a crossing pedestrian's path; in CPLA, added to the approach
AXLE_TO_BUMPER = 3.528  # m


class Dummy(NamedTuple):
    length: float  # along its walk
    width: float
    height: float
    reference: float  # m from its front back to the point that the impact location refers to

    def body(self, **placing: Any) -> Body:
        return Body(length=self.length, width=self.width, height=self.height, **placing)


ADULT, CHILD = Dummy(0.6, 0.5, 1.8, 0.36), Dummy(0.711, 0.298, 1.154, 0.396)


class NcapSettings(PedestrianSettings):
    """The impact location is where a car that never brakes meets the pedestrian, in per cent of its width."""

    default_method = "table"
    speeds: ClassVar[tuple[int, ...]] = (10, 20, 30, 40, 50, 60)  # km/h
    standard: ClassVar[tuple[int, ...]] = (50,)  # impact locations
    extended: ClassVar[tuple[int, ...]]
    dummy: ClassVar[Dummy] = ADULT
    walk: ClassVar[float] = 5 * KMH
    run_up: ClassVar[float] = 1.0  # m

    car: Size = Size(length=4.358, width=1.815, height=1.577)

    @model_validator(mode="after")
    def _moves_as_stated(self, info: ValidationInfo) -> Self:
        if getattr(self.simulator, "profile", "ideal") != "ideal" and not source(info).stored:
            raise at("simulator.profile", "it would move the dummy off Euro NCAP's collision course: use ideal")
        return self

    def input_specs(self) -> dict[str, InputSpec]:
        locations = self.standard + self.extended
        return {
            "car_speed": InputSpec(self.speeds[0] * KMH, self.speeds[-1] * KMH, "m/s", (2, 40), plausible=(2, 28)),
            "impact_location": InputSpec(min(locations), max(locations), "%", possible=(0, 100)),
        }

    def listed(self) -> dict[str, list[float]]:
        speeds, locations = zip(*product(self.speeds, sorted(self.standard + self.extended)), strict=True)
        return {"car_speed": [speed * KMH for speed in speeds], "impact_location": list(locations)}

    def caveats(self) -> list[str]:
        return [*super().caveats(), "The scene follows Euro NCAP's geometry. These results are no official score."]

    def _past_centre(self, inputs: dict[str, Any]) -> Any:
        """Metres beyond the car's centre line at the impact, from the side that the location counts from."""
        return (inputs["impact_location"] / 100 - 0.5) * self.car.width


class _Crossing(NcapSettings):
    start: ClassVar[float] = -4.0  # the y of the dummy's centre

    def place(self, inputs: dict[str, Any]) -> list[Body]:
        speed, dummy, leftward = inputs["car_speed"], self.dummy, 1 if self.start < 0 else -1
        to_path = LEAD_TIME * speed - AXLE_TO_BUMPER  # from the bumper
        contact = (to_path - dummy.width / 2) / speed
        # The dummy's centre is this far beyond the car's centre line when its reference point is at the location.
        beyond = self._past_centre(inputs) + dummy.reference - dummy.length / 2
        # The stretch at full speed is the same for every location, so the run-up takes up the difference.
        run_up = np.maximum(self.run_up + beyond, 0.0)
        walking = (abs(self.start) + beyond + run_up) / self.walk
        pedestrian = dummy.body(
            x=self.car.length / 2 + to_path,
            y=self.start,
            heading=90 * leftward,
            speed=self.walk,
            wait=contact - walking,  # negative before the slowest cars: the dummy has then just set off
            run_up=run_up,
        )
        return [Body(speed=speed, **dict(self.car)), pedestrian]


class Cpna(_Crossing):
    """An adult walks in from the right."""

    standard, extended = (25, 50, 75), (10, 90)


class Cpfa(_Crossing):
    """An adult runs in from the left."""

    extended, start, walk, run_up = (10, 25, 75, 90), 6.0, 8 * KMH, 1.5


class Cpnco(_Crossing):
    """A child comes from the right, from behind two parked cars."""

    extended, dummy = (25, 75), CHILD

    def place(self, inputs: dict[str, Any]) -> list[Body]:
        bodies = super().place(inputs)
        edge = bodies[1].x - self.dummy.width / 2
        for length, width, height in (4.316, 1.79, 1.48), (4.418, 1.82, 1.533):  # each 1 m short of what is ahead
            y = -(self.car.width / 2 + 1.91)
            bodies.append(Body(length=length, width=width, height=height, x=edge - 1 - length / 2, y=y))
            edge = edge - 1 - length
        return bodies


class Cpla(NcapSettings):
    """An adult stands in the lane, then walks ahead with the car's direction. The location counts from the right."""

    extended = (10, 25, 75)
    steady: ClassVar[float] = 10.0  # m at full speed before the impact

    false_alarm_lead: Lead = 4.0  # every run needs braking, so a car that never drives would pass them all

    def place(self, inputs: dict[str, Any]) -> list[Body]:
        speed, walked = inputs["car_speed"], self.run_up + self.steady
        gap = speed * (walked + self.run_up) / self.walk - walked  # from the bumper to the dummy as it sets off
        approach = LEAD_TIME * speed - AXLE_TO_BUMPER - self.dummy.length / 2  # m that the car drives until then
        pedestrian = self.dummy.body(
            x=(self.car.length + self.dummy.length) / 2 + gap + approach,
            y=self._past_centre(inputs),
            speed=self.walk,
            wait=approach / speed,
            run_up=self.run_up,
        )
        return [Body(speed=speed, **dict(self.car)), pedestrian]


class CplaFast(Cpla):
    """CPLA at the speeds of the collision-warning test."""

    speeds, standard, extended, steady = (50, 60, 70, 80), (25,), (10, 50, 75), 18.0
