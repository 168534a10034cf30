"""NSGA-II from pymoo's operators, on plain arrays: pymoo's populations of objects cost more than a local run."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pymoo.operators.crossover.sbx import cross_sbx
from pymoo.operators.survival.rank_and_crowding.metrics import get_crowding_function
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.methods.base import Feedback, Input, Method, bounds
from closecall.methods.settings import Nsga2
from closecall.settings import suggest

REDRAWS = 10  # of children that repeat a scenario
FRESH_SHARE = 0.5  # of each generation until a run fails: a brake that stops short leaves a flat margin to get stuck on


class Nsga2Search(Method):
    """With `failures_first`, failing is a constraint: failures compete on the objectives, and passes on the margin."""

    def __init__(self, settings: Nsga2, inputs: dict[str, Input], seed: int) -> None:
        if unknown := sorted(settings.mutation_sigma.keys() - inputs.keys()):
            raise BadInput(f"method.mutation_sigma: {unknown[0]} is not searched; {suggest(unknown[0], list(inputs))}")
        self._settings, self._random = settings, np.random.default_rng(seed)
        self._low, self._high = bounds(inputs)
        spans = zip(inputs, self._high - self._low, strict=True)
        self._sigma = [settings.mutation_sigma.get(name, settings.mutation_share * span) for name, span in spans]
        self._population = self._asked = np.empty((0, len(inputs)))  # the fittest first
        self._objectives: Floats | None = None
        self._shortfall = np.empty(0)  # how far each member is from failing; all 0 without `failures_first`

    def ask(self) -> Floats:
        size = self._settings.population_size
        if len(self._population) < 2:
            self._asked = self._fresh(size)
        else:
            self._asked = self._mutated(self._crossed((size + 1) // 2)[:size])
            if self._shortfall[0] > 0:
                fresh = int(FRESH_SHARE * size)
                self._asked[:fresh] = self._fresh(fresh)
        return self._asked

    def tell(self, feedback: Feedback) -> None:
        finished = ~feedback.errored
        if not finished.any():
            return
        points, objectives = np.vstack([self._population, self._asked[finished]]), feedback.objectives[finished]
        if self._objectives is not None:
            objectives = np.vstack([self._objectives, objectives])
        shortfall = np.concatenate([self._shortfall, self._shortfall_of(feedback)[finished]])
        met, missed = np.flatnonzero(shortfall == 0), np.flatnonzero(shortfall > 0)
        order = [met[front] for front in self._fronts(objectives[met])]
        order.append(missed[np.lexsort((-missed, shortfall[missed]))])  # in a tie the newer, so that it moves on
        kept = np.concatenate(order)[: self._settings.population_size]
        self._population, self._objectives, self._shortfall = points[kept], objectives[kept], shortfall[kept]

    def _shortfall_of(self, feedback: Feedback) -> Floats:
        if not self._settings.failures_first:
            return np.zeros(len(feedback.failed))
        return np.where(feedback.failed, 0.0, 1.0 if feedback.margin is None else feedback.margin)

    def _fronts(self, objectives: Floats) -> Iterator[NDArray[np.int64]]:
        """Enough Pareto fronts to fill the population, each with its least crowded row first."""
        for front in NonDominatedSorting().do(objectives, n_stop_if_ranked=self._settings.population_size):
            shuffled = self._random.permutation(front)  # ties, too, are settled by the seed
            yield shuffled[np.argsort(-get_crowding_function("cd").do(objectives[shuffled]), kind="stable")]

    def _fresh(self, count: int) -> Floats:
        return self._random.uniform(self._low, self._high, (count, len(self._low)))

    def _crossed(self, matings: int) -> Floats:
        # The population is in order of rank and crowding, so the lower index wins a binary tournament.
        size = len(self._population)
        first, second = self._random.integers(size, size=(2, 2, matings)).min(axis=0)
        parents = self._population[np.stack([first, np.where(first == second, (second + 1) % size, second)])]
        crossing = self._random.random((matings, 1)) < self._settings.crossover_probability
        eta, swap = np.full((matings, 1), self._settings.crossover_eta), np.full((matings, 1), 0.5)
        children = cross_sbx(parents, self._low, self._high, eta, crossing * 1.0, swap, random_state=self._random)
        return np.concatenate(children)

    def _mutated(self, children: Floats) -> Floats:
        """Gaussian mutation. A child that only repeats a known scenario would waste a run, so it always mutates."""
        chosen = self._random.random(len(children)) < self._settings.mutation_probability
        for _ in range(REDRAWS):
            noise = self._random.normal(0, self._sigma, children[chosen].shape)
            children[chosen] = np.clip(children[chosen] + noise, self._low, self._high)
            known = {point.tobytes() for point in self._population}
            for index, child in enumerate(children):
                chosen[index] = child.tobytes() in known
                known.add(child.tobytes())
            if not chosen.any():
                break
        return children
