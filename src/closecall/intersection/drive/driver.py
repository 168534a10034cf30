"""The built-in drivers as the scene's controller. It holds the state of their step functions."""

from closecall.intersection.case import Case
from closecall.intersection.drive import rss
from closecall.intersection.drive.autopilot import TEMPERAMENTS, autopilot
from closecall.intersection.drive.settings import Autopilot, Witness
from closecall.intersection.drive.view import Seen, Site
from closecall.intersection.motion import Motion
from closecall.scene.actors import ID, Actor, Actors
from closecall.scene.clock import TICK


class Driver:
    def __init__(self, settings: Autopilot | Witness, case: Case) -> None:
        self._settings, self._site = settings, Site(case)
        self._witnesses = {"passing": Motion(case.passing), "separating": Motion(case.separating)}
        self._must_stop = case.frame.has_stop_sign(case.frame.ego.route)
        self._duties: dict[int, rss.Duty] = {}

    def command(self, time: float, ego: Actor, objects: Actors) -> float:
        settings, site, own = self._settings, self._site, Seen.of(ego)
        if isinstance(settings, Witness):
            return (float(self._witnesses[settings.which].speed(time + TICK)) - own.speed) / TICK
        view = site.view(own, {int(car[ID]) - 1: Seen.of(car) for car in objects})
        temperament = TEMPERAMENTS[settings.temperament]
        acceleration, self._must_stop = autopilot(site, temperament, view, self._must_stop and settings.stop_signs)
        if settings.rss:
            acceleration, self._duties = rss.restrain(site, rss.Parameters(), view, acceleration, self._duties)
        return acceleration
