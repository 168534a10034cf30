"""What the launch files share: the graph as launch_ros actions, and a failure that reaches the shell."""

import difflib
import shlex
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from launch.actions import (
    DeclareLaunchArgument,
    EmitEvent,
    OpaqueFunction,
    RegisterEventHandler,
    SetEnvironmentVariable,
)
from launch.event_handlers import OnProcessExit, OnShutdown
from launch.events import Shutdown
from launch_ros.actions import Node

from closecall.campaign.file import campaign_keys, load_campaign
from closecall.campaign.folder import new_folder, write_resolved
from closecall.campaign.limit import with_limit
from closecall.campaign.plan import Plan
from closecall.campaign.settings import Campaign
from closecall.conduct import set_up
from closecall.errors import BadInput, CannotFinish
from closecall.ros import graph, logs
from closecall.ros.network import claimed_network
from closecall.ros.supervisor import RESPAWN_DELAY
from launch import LaunchContext

ARGUMENTS = ("campaign", "out", "set", "resume", "fail_on_failure", "max_probability")


def graph_actions(default_campaign: Path, *, serve: bool = False) -> list[Any]:
    """The arguments and the actions of a launch file."""
    arguments = {
        "campaign": (str(default_campaign), "The campaign file"),
        "out": ("", "The folder for each goal's results" if serve else "The results folder; by default a new one"),
        "set": ("", "Overrides, as 'budget.runs=500 seed=2'; or give each as an argument, as budget.runs:=500"),
    }
    if not serve:
        arguments["resume"] = ("false", "Go on with the campaign in `out`")
        arguments["fail_on_failure"] = ("false", "Exit with an error if any run fails")
        arguments["max_probability"] = ("", "Exit with an error unless an estimate rules out a probability above this")
    declared = [DeclareLaunchArgument(name, default_value=it[0], description=it[1]) for name, it in arguments.items()]
    return [*declared, OpaqueFunction(function=_start, kwargs={"serve": serve})]


def launched_campaign(context: LaunchContext) -> Campaign:
    """The campaign that the arguments describe."""
    given = context.launch_configurations
    path, overrides = Path(given["campaign"]), shlex.split(given["set"])
    keys = campaign_keys(path, [*overrides, f"scene={given['scene']}"] if given.get("scene") else overrides)
    # launch ignores an argument that nobody declared, which would drop an override without a word.
    known = [*keys, *ARGUMENTS]
    for key, value in given.items():
        if "." in key or key in keys:
            overrides += [f"{key}={value}"] if value else []
        elif key not in known and (meant := difflib.get_close_matches(key.lower(), known, 1, cutoff=0.8)):
            raise BadInput(f"unknown argument {key}; did you mean '{meant[0]}'?")  # others may be an including file's
    resumes = Path(given["out"]) if given["out"] and flag(context, "resume") else None
    return with_limit(load_campaign(path, overrides, resumes=resumes), given.get("max_probability") or None)


def flag(context: LaunchContext, name: str) -> bool:
    value = context.launch_configurations.get(name, "false").lower()
    if value not in ("true", "false", "1", "0"):
        raise BadInput(f"{name} must be true or false, not {value}")
    return value in ("true", "1")


def _start(context: LaunchContext, *, serve: bool) -> list[Any]:
    campaign, given = launched_campaign(context), context.launch_configurations
    out, options = Path(given["out"]) if given["out"] else None, ["--serve"] if serve else []
    options += ["--fail-on-failure"] if flag(context, "fail_on_failure") else []
    held = ExitStack()
    environment = held.enter_context(claimed_network(campaign, shared=serve))
    if serve:
        Plan(campaign)  # refuses bad input before any node starts
        folder = new_folder(out or Path("results"), ".graph")
        write_resolved(folder, campaign.resolved())
    else:
        _, folder = set_up(campaign, out, Path(given["campaign"]).stem, resume=flag(context, "resume"))
    logs.folder_in(folder)

    def node(name: str, *more: str, **how: Any) -> Node:
        python, *arguments = graph.command(name, folder)
        return Node(
            executable=python,
            exec_name=name,
            arguments=[*arguments, *more],
            ros_arguments=graph.ros_arguments(campaign),
            output="screen",
            **how,
        )

    coordinator = node("coordinator", *options)
    workers = graph.workers(campaign) if campaign.engine.name == "ros" else []
    return [
        *(SetEnvironmentVariable(name, value) for name, value in environment.items()),
        RegisterEventHandler(OnProcessExit(target_action=coordinator, on_exit=_end)),
        RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: held.close())),
        coordinator,
        *(node(worker.name, respawn=True, respawn_delay=RESPAWN_DELAY) for worker in workers),
    ]


def _end(event: Any, _: LaunchContext) -> list[Any]:
    if event.returncode:  # `ros2 launch` exits with 0 whatever its nodes do, unless a handler raises
        raise CannotFinish(f"the campaign ended with status {event.returncode}")
    return [EmitEvent(event=Shutdown(reason="the campaign has ended"))]
