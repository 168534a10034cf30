"""OpenSBT's half of versus_opensbt.py. It runs in OpenSBT's own environment, and talks JSON lines."""

import json
import sys
import time
from contextlib import redirect_stdout, suppress
from io import StringIO

import numpy as np
from opensbt.algorithm.nsga2_optimizer import NsgaIIOptimizer
from opensbt.algorithm.nsga2dt_optimizer import NsgaIIDTOptimizer
from opensbt.evaluation.critical import CriticalAdasFrontCollisions
from opensbt.evaluation.fitness import FitnessMinDistanceVelocity
from opensbt.experiment.search_configuration import DefaultSearchConfiguration
from opensbt.problem.adas_problem import ADASProblem
from opensbt.simulation.dummy_simulation import DummySimulator
from pymoo.core.problem import Problem

PIPE = sys.stdout


def say(**values):
    print(f"\nJSON {json.dumps(values)}", file=PIPE, flush=True)


class BudgetSpent(Exception):
    pass


class Remote(Problem):
    """The other side simulates, so both tools meet the same system."""

    def __init__(self, request):
        super().__init__(n_var=len(request["low"]), n_obj=request["objectives"], xl=request["low"], xu=request["high"])
        self.design_names = [f"x{n}" for n in range(self.n_var)]

    def _evaluate(self, x, out, *args, **kwargs):
        say(points=x.tolist())
        if not (answer := json.loads(input())):
            raise BudgetSpent
        out["F"], out["CB"] = np.array(answer["objectives"]), answer["failed"]

    def is_simulation(self):
        return False


def search(optimizer, problem, population, runs):
    settings = DefaultSearchConfiguration()
    settings.population_size, settings.n_generations, settings.n_func_evals_lim = population, runs // population, runs
    chosen = optimizer(problem, settings)
    chosen.save_history = False  # the fair setting: its history mostly times deep copies
    with redirect_stdout(StringIO()), suppress(BudgetSpent):
        chosen.run()


for line in sys.stdin:
    request = json.loads(line)
    np.random.seed(request["seed"])
    began = time.perf_counter()
    if request["job"] == "throughput":
        names = ["orientation_ego", "velocity_ego", "orientation_ped", "velocity_ped"]
        fitness, critical = FitnessMinDistanceVelocity(), CriticalAdasFrontCollisions()
        dummy = ADASProblem(
            [0, 1, 0, 1], [360, 10, 360, 5], "", fitness, DummySimulator.simulate, critical, names, 10, 0.25
        )
        search(NsgaIIOptimizer, dummy, 100, request["runs"])
    else:  # asked for more than the budget, which the other side cuts off exactly
        search(
            NsgaIIDTOptimizer if request["job"] == "tree" else NsgaIIOptimizer, Remote(request), 20, 2 * request["runs"]
        )
    say(seconds=time.perf_counter() - began)
