"""The steps of a ladder as scenarios. Each carries its case, so that only the campaign's own process reads files."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.intersection.case import LONGEST_HORIZON, Case, load_cases
from closecall.intersection.check.events import Survey
from closecall.intersection.check.proof import prove_harder
from closecall.intersection.drive.driver import Driver
from closecall.intersection.drive.judge import VALUES, Referee
from closecall.intersection.drive.observed import is_astray
from closecall.intersection.drive.settings import Autopilot, CarlaAutopilot, IntersectionSettings, Witness
from closecall.intersection.drive.view import Seen, Site
from closecall.intersection.drive.world import Crossroads
from closecall.scene.actors import EGO
from closecall.scene.base import Controller, Frame, Judge, Scenario, Scene, World
from closecall.scene.clock import TICK


class IntersectionScene(Scene):
    objectives = ("clearance",)
    values = VALUES
    horizon = LONGEST_HORIZON
    settings: IntersectionSettings

    def listed(self) -> dict[str, Floats]:
        return {"step": np.array(list(self.steps), float)}

    def case(self, inputs: dict[str, float]) -> str:
        if inputs["step"] not in self.steps:
            raise BadInput(f"{self.settings.cases} has no step {inputs['step']:g}")
        return self.steps[int(inputs["step"])].model_dump_json()

    def start(self, scenario: Scenario) -> World:
        return Crossroads(case_of(scenario.case))

    def ending(self, scenario: Scenario) -> Callable[[Frame], bool]:
        """At the horizon, or when the ego leaves the scene or its route. Never because of a car, even in a crash."""
        site = Site(case_of(scenario.case))
        horizon, end = site.frame.horizon - TICK / 2, site.ego.sweep.body.end - 1e-6  # both short, for rounding

        def is_last(frame: Frame) -> bool:
            ego = frame.actors[EGO]
            astray = self._steers_itself and is_astray(site.ego, ego)
            return frame.time > horizon or astray or site.ego.place(Seen.of(ego)).distance > end

        return is_last

    def measure(self, scenario: Scenario) -> Judge:
        return Referee(case_of(scenario.case), steers_itself=self._steers_itself)

    def controller(self, scenario: Scenario) -> Controller:
        assert isinstance(self.settings.driver, Autopilot | Witness), "other drivers run only on the graph"
        return Driver(self.settings.driver, case_of(scenario.case))

    @property
    def _steers_itself(self) -> bool:
        return isinstance(self.settings.driver, CarlaAutopilot)

    @cached_property
    def steps(self) -> dict[int, Case]:
        """From the empty junction up. A verdict at step N means something only if the steps are what they claim."""
        cases = load_cases(self.settings.cases)
        for (first, earlier), (second, later) in pairwise(cases.items()):
            follows = later.step > earlier.step + 1 or (later.parent and later.parent.sha256 == earlier.digest())
            if not follows:
                raise BadInput(f"{first} and {second} are not steps of one ladder. Drive each from a folder of its own")
        steps = [next(iter(cases.values())).emptied(), *cases.values()]
        survey = Survey(steps[0].frame)
        for file, (easier, case) in zip(cases, pairwise(steps), strict=True):
            if objections := prove_harder(survey, case, easier).objections:
                raise BadInput(
                    f"{file}: it is not proved solvable and harder than step {easier.step}, for {objections[0]}. "
                    "Has it been edited, or is it from another ladder? See `closecall intersection check`"
                )
        return {case.step: case for case in steps}


@lru_cache(maxsize=1)
def case_of(text: str) -> Case:
    return Case.model_validate_json(text)
