"""The built-in drivers behind one step function."""

from typing import NamedTuple

from closecall.intersection.case import Case
from closecall.intersection.drivers import rss
from closecall.intersection.drivers.autopilot import TEMPERAMENTS, autopilot
from closecall.intersection.drivers.settings import Autopilot, Witness
from closecall.intersection.drivers.view import Seen, Site
from closecall.intersection.motion import Motion

TICK = 0.05  # s


class Memory(NamedTuple):
    """All that a driver carries from one tick to the next."""

    must_stop: bool
    duties: dict[int, rss.Duty]


class Driver:
    def __init__(self, settings: Autopilot | Witness, case: Case) -> None:
        self.settings, self.site = settings, Site(case)
        self._witnesses = {"passing": Motion(case.passing), "separating": Motion(case.separating)}

    def start(self) -> Memory:
        signed = self.site.connector.approach in self.site.frame.stop_signs
        return Memory(signed and isinstance(self.settings, Autopilot) and self.settings.stop_signs, {})

    def step(self, memory: Memory, time: float, ego: Seen, cars: dict[int, Seen]) -> tuple[float, Memory]:
        """The acceleration for the coming tick."""
        settings = self.settings
        if isinstance(settings, Witness):
            return (float(self._witnesses[settings.which].speed(time + TICK)) - ego.speed) / TICK, memory
        view, duties = self.site.view(time, ego, cars), memory.duties
        acceleration, must_stop = autopilot(self.site, TEMPERAMENTS[settings.temperament], view, memory.must_stop)
        if settings.rss:
            acceleration, duties = rss.restrain(self.site, rss.Parameters(), view, acceleration, duties)
        return acceleration, Memory(must_stop, duties)
