"""The doctor's look at a user's running stack."""

import time
from collections.abc import Iterator

from rcl_interfaces.srv import GetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from closecall.campaign.settings import Campaign
from closecall.nodes.external.wiring import outside_nodes, wiring_faults
from closecall.ros import graph
from closecall.ros.link import ros_node

DISCOVERY = 8.0  # s for a new participant to learn the graph; only a faulty one takes it all
ANSWER_WITHIN = 3.0  # s


def check_stack(campaign: Campaign, recorded: list[str]) -> Iterator[tuple[bool, str]]:
    with ros_node("_doctor", graph.ros_arguments(campaign)) as node:
        deadline = time.monotonic() + DISCOVERY
        while not _all_known(node, campaign) and time.monotonic() < deadline:
            time.sleep(0.05)
        faults = list(wiring_faults(node, campaign))
        yield from ((False, fault) for fault in faults)
        if not faults:
            yield True, "each topic that the stack reads is published, with its type and a QoS that fits"
        for stack in campaign.external_stacks():
            if (writers := node.count_publishers(node.resolve_topic_name(stack.topic))) > 1:
                yield False, f"{stack.topic} has {writers} publishers, whose answers would mix: start the stack once"
        for topic in recorded:
            if not node.count_publishers(node.resolve_topic_name(topic)):
                yield False, f"nobody publishes {topic}, which `record.topics` names"
        for name, namespace in outside_nodes(node, campaign):
            uses = _uses_sim_time(node, f"{namespace.rstrip('/')}/{name}")
            if uses is not None:
                advice = "is set" if uses else "is false: start it with --ros-args -p use_sim_time:=true"
                yield uses, f"use_sim_time on node {name} {advice}"


def _all_known(node: Node, campaign: Campaign) -> bool:
    """Nothing says when discovery is complete, so a fault counts only if it lasts."""
    outputs = [node.resolve_topic_name(stack.topic) for stack in campaign.external_stacks()]
    writers = {
        (it.node_name, it.node_namespace) for topic in outputs for it in node.get_publishers_info_by_topic(topic)
    }
    return bool(writers & set(outside_nodes(node, campaign))) and not any(wiring_faults(node, campaign))


def _uses_sim_time(node: Node, other: str) -> bool | None:
    """None if the node does not say."""
    client, executor = (
        node.create_client(GetParameters, f"{other}/get_parameters"),
        SingleThreadedExecutor(context=node.context),
    )
    if not client.wait_for_service(timeout_sec=0.5):
        return None
    answer = client.call_async(GetParameters.Request(names=["use_sim_time"]))
    executor.add_node(node)
    executor.spin_until_future_complete(answer, timeout_sec=ANSWER_WITHIN)
    executor.remove_node(node)
    return answer.result().values[0].bool_value if answer.done() and answer.result().values else None
