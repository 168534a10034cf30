"""A campaign made ready: its scene and its method, and the translation between their terms."""

from typing import Any

import numpy as np

from closecall.arrays import Floats
from closecall.campaign.inputs import Range, refuse_other_unit
from closecall.campaign.runs import Runs, Scenarios
from closecall.campaign.scenario_table import read_scenarios
from closecall.campaign.settings import Campaign
from closecall.errors import BadInput
from closecall.methods.base import Feedback, Input, Method, bounds
from closecall.methods.settings import MAX_RUNS, Estimate, Nsga2, Table
from closecall.methods.table import TableOfPoints
from closecall.scene.noise import run_seeds
from closecall.scene.stepping import horizon_of

UNAVOIDABLE_PENALTY = 1000.0  # added to each objective, which puts such a run behind all others
CORNERS = 4096  # of the ranges, drawn to see whether the simulator has room for them


class Plan:
    """Making one reads every file that the campaign names, so bad input is refused before anything starts."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.scene = campaign, campaign.build()
        horizon_of(self.scene)
        self.input_names = tuple(campaign.ranges())
        self.method: Method
        self.runs: int | None  # the budget; either may be open
        self.seconds: float | None
        self._fixed = np.array([low for low, _ in campaign.ranges().values()])
        if campaign.search_for == "avoidable" and not self.scene.can_review:
            raise BadInput("search_for: avoidable needs the reference brakes and fail_on: contact")
        if campaign.engine.name == "local":  # elsewhere it is loaded by the process that uses it
            try:
                self.scene.load()
            except SystemExit:  # its status, often 0, must not become ours
                raise BadInput("the detector's module ends the program when it is imported") from None
        if isinstance(campaign.method, Table):
            self.method = table = self._table(campaign.method)
            self._varied, self.runs, self.seconds = list(self.input_names), table.runs, None
        else:
            self._varied = campaign.free_inputs()
            self.runs, self.seconds = campaign.planned_runs(), campaign.budget.seconds
            self._check_fit(self._corners())
            self.inputs = self._inputs()
            if isinstance(campaign.method, Estimate):
                self.method = self._estimate(campaign.method)
            elif isinstance(campaign.method, Nsga2):
                self.method = self._nsga2(campaign.method)
            else:
                self.method = campaign.method.build(self.inputs, self.runs, campaign.seed)

    def scenarios(self, points: Floats, first_run: int) -> Scenarios:
        """The first points of the method's last batch, numbered and with the fixed inputs filled in."""
        runs, given = np.arange(first_run, first_run + len(points)), self.method.run_seeds()
        seeds = run_seeds(self.campaign.seed, runs) if given is None else given[: len(points)]
        return Scenarios(self.input_names, runs, seeds, self._with_fixed(points))

    def feedback(self, runs: Runs) -> Feedback:
        margin, objectives = runs.column("margin"), runs.columns(self.scene.objectives)
        if self.campaign.search_for == "avoidable":
            unavoidable = runs.column("avoidable") == 0
            margin = np.where(unavoidable, np.maximum(-margin, 1e-6), margin)
            objectives = objectives + UNAVOIDABLE_PENALTY * unavoidable[:, None]
        return Feedback(margin <= 0, runs.errored, margin, objectives, untested=runs.untested)

    def guide(self, points: Floats) -> Any:
        """The scene's guide at a method's points; None if it has none."""
        return self.scene.guide(dict(zip(self.input_names, self._with_fixed(points).T, strict=True)))

    def _with_fixed(self, points: Floats) -> Floats:
        inputs = np.tile(self._fixed, (len(points), 1))
        inputs[:, [self.input_names.index(name) for name in self._varied]] = points
        return inputs

    def _inputs(self) -> dict[str, Input]:
        ranges = {name: it for name, it in self.campaign.inputs.items() if isinstance(it, Range)}
        specs = self.campaign.all_input_specs()
        return {name: ranges.get(name, Range()).for_method(specs[name]) for name in self._varied}

    def _corners(self) -> Floats:
        ends = np.array(list(self.campaign.ranges().values()))
        return np.where(np.random.default_rng(0).random((CORNERS, len(ends))) < 0.5, ends[:, 0], ends[:, 1])

    def _nsga2(self, settings: Nsga2) -> Method:
        if settings.failures_first is None:
            on_objectives = "margin" in self.scene.objectives or self.scene.settings.follows_a_study
            settings = settings.model_copy(update={"failures_first": not on_objectives})
        return settings.build(self.inputs, self.runs, self.campaign.seed)

    def _estimate(self, settings: Estimate) -> Method:
        for name, given in self.inputs.items():
            refuse_other_unit(name, given, self.campaign.all_input_specs()[name].unit)
        guided = self.guide(np.array(bounds(self.inputs))) is not None
        # With a budget in seconds, the runs may be more than the published design would take.
        runs = None if self.seconds else self.runs
        return settings.build(self.inputs, runs, self.campaign.seed, self.guide if guided else None)

    def _table(self, settings: Table) -> TableOfPoints:
        ranges, seeds = self.campaign.ranges(), None
        given = {name: ranges[name] for name in self.campaign.inputs}
        if settings.file:
            columns, seeds = read_scenarios(settings.file, settings.frame, self.campaign.all_input_specs(), given)
        else:
            columns = self.scene.listed() or {}
            if unlisted := [name for name in self.campaign.free_inputs() if name not in columns]:
                raise BadInput(f"method.file: a table needs a file, or a fixed value for {', '.join(unlisted)}")
        points = np.column_stack(np.broadcast_arrays(*(columns.get(name, low) for name, (low, _) in ranges.items())))
        if not settings.file:
            for name, (low, high) in given.items():
                column = points[:, self.input_names.index(name)]
                points = points[(column >= low) & (column <= high)]
        if not 0 < len(points) * settings.repeats <= MAX_RUNS:
            raise BadInput(
                f"the table makes {len(points) * settings.repeats:,} runs; the limits are 1 and {MAX_RUNS:,}"
            )
        self._check_fit(points)
        return TableOfPoints(points, settings.repeats, seeds)

    def _check_fit(self, points: Floats) -> None:
        if self.campaign.simulator.name != "builtin":
            self.scene.check_fit(dict(zip(self.input_names, points.T, strict=True)))
