"""Examines a campaign's set-up before a long run: the install, the wiring of a user's stack, and one trial scenario."""

import importlib.util
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from closecall import __version__
from closecall.campaign.plan import Plan
from closecall.campaign.runs import Engine
from closecall.campaign.settings import Campaign, Record
from closecall.engines.choice import trial_engine
from closecall.errors import CannotFinish
from closecall.ros.network import require_ros

Findings = Iterator[tuple[bool, str]]  # whether all is well, and a sentence
TRIAL_RUNS = 5  # at most, until one detects the pedestrian


def examine(campaign: Campaign, stop: Callable[[], bool]) -> Findings:
    plan = Plan(campaign)
    yield True, f"closecall {__version__} reads the campaign and the files that it names"
    if campaign.engine.name == "ros" or campaign.needs_graph():
        install = list(_install(campaign))
        yield from install
        if not all(ok for ok, _ in install):
            return
        trial = {"engine": campaign.graph_settings().for_trial(), "record": Record(name="none")}
        campaign = campaign.model_copy(update=trial)
    yield from campaign.simulator.doctor(campaign)
    try:
        with trial_engine(campaign, plan.scene, stop) as engine:
            yield True, f"the engine starts, on the simulator {engine.simulator_version}"
            yield from _trial(plan, engine, stop)
            if campaign.external_stacks():
                from closecall.nodes.external.checkup import check_stack

                yield from check_stack(campaign, plan.campaign.record.topics)
    except CannotFinish as error:
        yield False, str(error)


def _install(campaign: Campaign) -> Findings:
    try:
        require_ros()
    except CannotFinish as error:
        yield False, str(error)
        return
    yield True, "ROS 2 and closecall's messages are installed"
    for stack in campaign.external_stacks():
        package = stack.type.partition("/")[0]
        if not importlib.util.find_spec(package):
            yield False, f"{package} is not installed: source its workspace, or build it with `closecall messages`"
        program = (stack.start_command() or ["python"])[0]
        if program != "python" and not shutil.which(str(Path(stack.folder, program)) if "/" in program else program):
            yield False, f"{program}, which starts the stack, is not on PATH or cannot be run"


def _trial(plan: Plan, engine: Engine, stop: Callable[[], bool]) -> Findings:
    """A few of the campaign's own first scenarios: a stack that sees nothing in any is most likely miswired."""
    scenarios = plan.scenarios(plan.method.ask()[:TRIAL_RUNS], 0)
    stacks = plan.campaign.external_stacks()
    perceives = bool((perception := plan.campaign.perception()) and perception.external)
    for runs in engine.run(scenarios[: TRIAL_RUNS if perceives else 1], stop):
        if runs.errored.any():
            yield False, f"a trial scenario broke: {runs.reason[0]}"
            return
        if runs.column("detection")[0] == 1:
            break
    else:
        if perceives and not stop():
            advice = "check `labels`, its frame and the mounts"
            yield False, f"the stack answers, but never where the pedestrian is: {advice}"
    if not stop():
        yield True, f"a trial scenario runs to its end: {runs.verdicts[0]}"
        if stacks and (measured := runs.response_time[0]) > (stated := max(stack.latency for stack in stacks)):
            yield False, f"the stack takes {measured:.3f} s here, more than its stated latency of {stated:g} s"
