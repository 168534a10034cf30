"""Runs single crossings on a campaign's simulator, and each again on the built-in one."""

import itertools
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from closecall.arrays import Floats
from closecall.bags.reader import read_trace
from closecall.campaign.file import SCENES, campaign_model
from closecall.campaign.runs import Engine, Scenarios
from closecall.campaign.settings import Campaign
from closecall.engines.choice import trial_engine
from closecall.errors import CannotFinish, RunError
from closecall.pedestrian.detectors import mock_detects
from closecall.pedestrian.frames import INPUTS
from closecall.pedestrian.motion import WALKER
from closecall.scene.actors import EGO, HEIGHT, LENGTH
from closecall.scene.base import Trace
from closecall.scene.stepping import simulate

# The mock detector tosses a coin for each seed, so one graph gives runs with brakes and runs without.
SEEDS = {sees: next(seed for seed in itertools.count() if mock_detects(seed) == sees) for sees in (False, True)}


class Played(NamedTuple):
    values: dict[str, float]
    actors: Floats  # (ticks, actors, columns)


class Trial(NamedTuple):
    seen: Played
    expected: Played  # on the built-in simulator, with bodies of the same sizes
    wall_seconds: float


def _crossing(**keys: object) -> Campaign:
    """Under late_detection no failure is run a second time to see whether it was avoidable."""
    usual = {"detector": "mock", "brakes": "reference", "fail_on": "late_detection", "record": "all"}
    return campaign_model(SCENES["pedestrian_crossing"]).model_validate(usual | keys)


class Bench:
    def __init__(self, engine: Engine, stop: Callable[[], bool]) -> None:
        self._engine, self._stop, self._runs = engine, stop, itertools.count()
        self.version = engine.simulator_version

    def run(self, *inputs: float, brakes: bool = False) -> Trial:
        """The inputs are the crossing scene's, in their order. Raises RunError if the run breaks."""
        number, began = next(self._runs), time.monotonic()
        single = Scenarios(INPUTS, np.array([number]), np.array([SEEDS[brakes]]), np.array([inputs], float))
        finished = list(self._engine.run(single, self._stop))
        if not finished:
            raise CannotFinish("it was interrupted")
        wall_seconds, bag = time.monotonic() - began, self._engine.take_bag(number)
        if finished[0].errored[0] or bag is None:
            raise RunError(finished[0].reason[0] or "the run was not recorded")
        seen = Played(finished[0].values_of(0), _stacked(read_trace(bag)))
        shutil.rmtree(bag)
        car, walker = (
            dict(zip(("length", "width", "height"), seen.actors[0, row, LENGTH : HEIGHT + 1].tolist(), strict=True))
            for row in (EGO, WALKER)
        )
        scene, trace = _crossing(car=car, pedestrian=walker).build(), Trace()
        values = simulate(scene, single.scenario(0, scene), trace).values
        return Trial(seen, Played(values, _stacked(trace)), wall_seconds)


def _stacked(trace: Trace) -> Floats:
    return np.array([frame.actors for frame in trace.frames])


@contextmanager
def open_bench(campaign: Campaign, stop: Callable[[], bool]) -> Iterator[Bench]:
    """Of the campaign, only the simulator and the graph's settings count. No run is retried."""
    crossing = _crossing(simulator=campaign.simulator, engine=campaign.graph_settings().for_trial())
    with trial_engine(crossing, crossing.build(), stop) as engine:
        yield Bench(engine, stop)
