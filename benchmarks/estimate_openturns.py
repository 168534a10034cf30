"""The default estimator beside three methods of OpenTURNS (pip install openturns), at about 300 runs each."""

import time

import numpy as np
import openturns as ot
from risk_problems import FIVE, HELD_OUT, MANY_INPUTS, Problem
from scene_problems import Scene
from scipy import stats

import closecall
from closecall.methods.estimate.space import Space

SEEDS, RUNS = range(20), 300


def subset(event, spent):
    method = ot.SubsetSampling(event)
    method.setMaximumOuterSampling(100)  # for each level
    method.setBlockSize(1)
    return method


def cross_entropy(event, spent):
    method = ot.StandardSpaceCrossEntropyImportanceSampling(event, 0.25)
    method.setMaximumOuterSampling(10)
    method.setBlockSize(10)
    return method


def form_then_sampling(event, spent):
    solver = ot.AbdoRackwitz()
    solver.setMaximumIterationNumber(15)
    solver.setCheckStatus(False)
    solver.setMaximumConstraintError(1e-2)
    solver.setStartingPoint([0.1] * event.getAntecedent().getDimension())
    form = ot.FORM(solver, event)
    form.run()
    method = ot.PostAnalyticalImportanceSampling(form.getResult())
    method.setMaximumOuterSampling(max(RUNS - spent(), 100))
    method.setMaximumCoefficientOfVariation(0)
    return method


def theirs(make, problem, space, seed):
    """The estimate (0 if the method gave up) and the runs spent. It works on the same standard normal variables."""
    counts = []

    def margins(u):
        counts.append(len(u))
        if sum(counts) > 10 * RUNS:
            raise RuntimeError("ten times the budget")
        return problem.margin(space.rough_values(np.array(u)))[:, None]

    ot.RandomGenerator.SetSeed(seed)
    function = ot.PythonFunction(space.dimensions, 1, func_sample=margins)
    output = ot.CompositeRandomVector(function, ot.RandomVector(ot.Normal(space.dimensions)))
    try:
        method = make(ot.ThresholdEvent(output, ot.LessOrEqual(), 0), lambda: sum(counts))
        method.run()
        return method.getResult().getProbabilityEstimate(), sum(counts)
    except (RuntimeError, TypeError):  # what OpenTURNS turns its own exceptions into
        return 0.0, sum(counts)


def compare(name, problem, guide=None):
    space, ours = Space(problem.inputs), None
    methods = {"closecall": None, "FORM, then sampling": form_then_sampling, "subset": subset}
    for label, make in (methods | {"cross-entropy": cross_entropy}).items():
        began = time.process_time()
        if make:
            estimates, runs = np.array([theirs(make, problem, space, seed) for seed in SEEDS]).T
        else:
            risks = [closecall.estimate(problem.margin, problem.inputs, seed=seed, guide=guide) for seed in SEEDS]
            estimates, runs = np.array([(risk.probability, risk.runs) for risk in risks]).T
        errors, seconds = np.abs(estimates / problem.truth - 1), (time.process_time() - began) / len(SEEDS)
        ours = errors if ours is None else ours
        print(
            f"{name}; {label}: median error {np.median(errors):.2%} in {np.median(runs):g} runs, {seconds:.3f} s, "
            f"{(estimates == 0).sum()} gave up, Mann-Whitney p {stats.mannwhitneyu(errors, ours).pvalue:.1g}",
            flush=True,
        )


if __name__ == "__main__":
    ot.Log.Show(ot.Log.NONE)
    known = FIVE | MANY_INPUTS | HELD_OUT
    for name in "four-branch", "oscillator", "plane":
        compare(name, known[name])
    scene = Scene("risk.yaml")
    truth = closecall.estimate(scene, scene.inputs, runs=200_000, design="monte_carlo").probability
    compare("risk.yaml", Problem(scene, scene.inputs, truth), scene.guide)
