"""NSGA-II from pymoo's operators, on plain arrays: pymoo's populations of objects cost more than a local run."""

import numpy as np
from pymoo.operators.crossover.sbx import cross_sbx
from pymoo.operators.survival.rank_and_crowding.metrics import get_crowding_function
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from closecall.arrays import Floats
from closecall.errors import BadInput
from closecall.methods.base import Feedback, Input, Method, bounds
from closecall.methods.settings import Nsga2
from closecall.settings import suggest

REDRAWS = 10  # of children that repeat a scenario


class Nsga2Search(Method):
    def __init__(self, settings: Nsga2, inputs: dict[str, Input], seed: int) -> None:
        if unknown := sorted(settings.mutation_sigma.keys() - inputs.keys()):
            raise BadInput(f"method.mutation_sigma: {unknown[0]} is not searched; {suggest(unknown[0], list(inputs))}")
        self._settings, self._random = settings, np.random.default_rng(seed)
        self._low, self._high = bounds(inputs)
        spans = zip(inputs, self._high - self._low, strict=True)
        self._sigma = [settings.mutation_sigma.get(name, settings.mutation_share * span) for name, span in spans]
        self._population = self._asked = np.empty((0, len(inputs)))  # the fittest first
        self._objectives: Floats | None = None

    def ask(self) -> Floats:
        size = self._settings.population_size
        if len(self._population) < 2:
            self._asked = self._random.uniform(self._low, self._high, (size, len(self._low)))
        else:
            self._asked = self._mutated(self._crossed((size + 1) // 2)[:size])
        return self._asked

    def tell(self, feedback: Feedback) -> None:
        points, objectives = self._asked[~feedback.errored], feedback.objectives[~feedback.errored]
        if not len(points):
            return
        if self._objectives is not None:
            points, objectives = np.vstack([self._population, points]), np.vstack([self._objectives, objectives])
        size, order = self._settings.population_size, []
        for front in NonDominatedSorting().do(objectives, n_stop_if_ranked=size):
            shuffled = self._random.permutation(front)  # ties, too, are settled by the seed
            order.append(shuffled[np.argsort(-get_crowding_function("cd").do(objectives[shuffled]), kind="stable")])
        survivors = np.concatenate(order)[:size]
        self._population, self._objectives = points[survivors], objectives[survivors]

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
