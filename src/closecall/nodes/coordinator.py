"""The search coordinator: it runs campaigns, as goals of its action server, on a graph that is already started."""

import re
import traceback
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import Any

from closecall import guard
from closecall.campaign.file import RESOLVED_NAME, load_campaign
from closecall.campaign.file_kinds import is_source
from closecall.campaign.plan import Plan
from closecall.campaign.provenance import changed_files, tested
from closecall.campaign.results import Results
from closecall.campaign.runs import Ask, Engine
from closecall.campaign.settings import Campaign
from closecall.conduct import conduct_aloud, set_up
from closecall.engines.choice import open_engine
from closecall.engines.ros import connected
from closecall.errors import BadInput, CannotFinish, describe, printable
from closecall.files import full_path
from closecall.methods.settings import Nsga2
from closecall.nodes.action_server import Goal, serving
from closecall.ros import graph
from closecall.ros.link import ros_node
from closecall.ros.listeners import LoopbackCheck
from closecall.signals import stop_on_signals

GOAL_MAY_SET = ("inputs", "method", "budget", "seed")


def launched(folder: Path, *, serve: bool, fail_on_failure: bool) -> int:
    """The process that a launch file starts. Returns its exit status."""
    with stop_on_signals() as stop:
        campaign = load_campaign(folder / RESOLVED_NAME)
        guard.set_timeout(campaign.engine.timeout)
        plan = Plan(campaign)  # before ROS starts a thread, since the guard forks when the user's code is loaded
        _check_loopback(campaign)
        if serve:
            return serve_goals(plan, folder, stop)
        return coordinate_one(plan, folder, stop).exit_status(fail_on_failure=fail_on_failure)


def _check_loopback(campaign: Campaign) -> None:
    """On the other engines no node runs beside this one, to find that the middleware listens beyond loopback."""
    if campaign.engine.name != "ros" and campaign.graph_settings().discovery == "localhost":
        with ros_node("_loopback_check", ["--disable-external-lib-logs"]) as node:
            if fault := LoopbackCheck(node.context.get_domain_id()).fault():
                raise CannotFinish(f"node coordinator: {fault}")


def coordinate_one(plan: Plan, folder: Path, stop: Ask) -> Results:
    with (
        ros_node("coordinator", graph.ros_arguments(plan.campaign)) as node,
        serving(node, own_goal_only=True) as goals,
    ):
        goal = goals.next(stop)
        if goal is None:
            raise CannotFinish("interrupted before the first run")
        return _pursue(goal, plan, folder, _engine(plan, folder, stop), stop)


def serve_goals(launched_plan: Plan, graph_folder: Path, stop: Ask) -> int:
    """Each goal's results go in a folder beside `graph_folder`."""
    campaign = launched_plan.campaign
    loaded = tested(campaign.model_copy(update={"method": Nsga2(), "inputs": {}}))  # those two are read for each goal
    with ExitStack() as stack:
        engine = stack.enter_context(_engine(launched_plan, graph_folder, stop))
        _forget(loaded, [file for file in changed_files(loaded) if not is_source(Path(file))])
        node = stack.enter_context(ros_node("coordinator", graph.ros_arguments(campaign)))
        goals = stack.enter_context(serving(node, own_goal_only=False))
        node.get_logger().info(f"Waiting for goals on {graph.ACTION}; results go in {graph_folder.parent}")
        while goal := goals.next(stop):
            try:
                if changed := changed_files(loaded):  # the results would name the new file, and be of the old one
                    raise BadInput(f"{changed[0]} has changed since the graph started: launch it again")
                plan, folder = _accept(goal, graph_folder)
                results = _pursue(goal, plan, folder, nullcontext(engine), stop)
                _forget(loaded, loaded["files"].keys() - results.summary["tested"]["files"].keys())
            except (BadInput, CannotFinish) as error:
                node.get_logger().error(printable(str(error)))
                goal.refuse(error.exit_status, str(error))
            except (Exception, SystemExit) as error:  # whatever one goal caused, the next may still be served
                traceback.print_exc()
                goal.refuse(CannotFinish.exit_status, describe(error))
    return 0


def _forget(loaded: dict[str, Any], outputs: Iterable[str]) -> None:
    """What the stack writes itself is no edit: data that changed as it started, and what a goal took for output."""
    for file in outputs:
        del loaded["files"][file]


def _pursue(goal: Goal, plan: Plan, folder: Path, opening: AbstractContextManager[Engine], stop: Ask) -> Results:
    goal.planned_runs = plan.runs
    results = conduct_aloud(plan, folder, opening, lambda: stop() or goal.is_cancelled(), goal.watch)
    goal.finish(results)
    return results


def _engine(plan: Plan, folder: Path, stop: Ask) -> AbstractContextManager[Engine]:
    """The graph's nodes are running already; any other engine has yet to start."""
    opening = connected if plan.campaign.engine.name == "ros" else open_engine
    return opening(plan.campaign, plan.scene, folder, stop)


def _accept(goal: Goal, graph_folder: Path) -> tuple[Plan, Path]:
    """Anyone in the ROS domain can send a goal, so it may neither run code nor reach files outside the results."""
    request, root = goal.request, graph_folder.parent
    for override in request.overrides:
        if re.split(r"[.=]", override.strip().lower())[0] not in GOAL_MAY_SET:
            raise BadInput(f"a goal may set only {', '.join(GOAL_MAY_SET)}, not {override.partition('=')[0]}")
    if request.name and not re.fullmatch(r"\w[\w.-]{0,99}", request.name):
        raise BadInput("a goal's name is a plain folder name: letters, digits, dots, dashes and underscores")
    if request.name and not full_path(request.name, root).is_relative_to(root):
        raise BadInput(f"{request.name} leads outside {root}")
    campaign = load_campaign(graph_folder / RESOLVED_NAME, request.overrides, confined_to=root)
    return set_up(campaign, root / request.name if request.name else None, "goal", resume=request.resume, parent=root)
