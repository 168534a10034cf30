"""The search coordinator: it runs campaigns, as goals of its action server, on a graph that is already started."""

import re
import sys
import traceback
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path

from closecall.campaign.file import RESOLVED_NAME, load_campaign
from closecall.campaign.plan import Plan
from closecall.campaign.provenance import changed_files, tested
from closecall.campaign.results import Results
from closecall.campaign.runs import Ask, Engine
from closecall.campaign.settings import Campaign
from closecall.conduct import conduct_aloud, set_up
from closecall.engines.choice import open_engine
from closecall.engines.ros import connected
from closecall.errors import BadInput, CannotFinish, describe
from closecall.files import full_path
from closecall.methods.settings import Nsga2
from closecall.nodes.action_server import Goal, sendable, serving
from closecall.ros import graph
from closecall.ros.link import ros_node
from closecall.signals import stop_on_signals

GOAL_MAY_SET = ("inputs", "method", "budget", "seed")


def launched(folder: Path, *, serve: bool, fail_on_failure: bool) -> int:
    """The process that a launch file starts. Returns its exit status."""
    try:
        with stop_on_signals() as stop:
            campaign = load_campaign(folder / RESOLVED_NAME)
            if serve:
                return serve_goals(campaign, folder, stop)
            return coordinate_one(Plan(campaign), folder, stop).exit_status(fail_on_failure=fail_on_failure)
    except (BadInput, CannotFinish) as error:
        print(f"closecall: {error}", file=sys.stderr)
        return error.exit_status


def coordinate_one(plan: Plan, folder: Path, stop: Ask) -> Results:
    with (
        ros_node("coordinator", graph.ros_arguments(plan.campaign)) as node,
        serving(node, own_goal_only=True) as goals,
    ):
        goal = goals.next(stop)
        if goal is None:
            raise CannotFinish("interrupted before the first run")
        return _pursue(goal, plan, folder, _engine(plan, folder, stop), stop)


def serve_goals(campaign: Campaign, graph_folder: Path, stop: Ask) -> int:
    """Each goal's results go in a folder beside `graph_folder`."""
    loaded = tested(campaign.model_copy(update={"method": Nsga2(), "inputs": {}}))  # those two are read for each goal
    with ExitStack() as stack:
        engine = stack.enter_context(_engine(Plan(campaign), graph_folder, stop))
        node = stack.enter_context(ros_node("coordinator", graph.ros_arguments(campaign)))
        goals = stack.enter_context(serving(node, own_goal_only=False))
        node.get_logger().info(f"Waiting for goals on {graph.ACTION}; results go in {graph_folder.parent}")
        while goal := goals.next(stop):
            try:
                if changed := changed_files(loaded):  # the results would name the new file, and be of the old one
                    raise BadInput(f"{changed[0]} has changed since the graph started: launch it again")
                plan, folder = _accept(goal, graph_folder)
                _pursue(goal, plan, folder, nullcontext(engine), stop)
            except (BadInput, CannotFinish) as error:
                node.get_logger().error(sendable(str(error)))
                goal.refuse(error.exit_status, str(error))
            except (Exception, SystemExit) as error:  # whatever one goal caused, the next may still be served
                traceback.print_exc()
                goal.refuse(CannotFinish.exit_status, describe(error))
    return 0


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
