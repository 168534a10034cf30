"""The doctor's look at a user's running stack."""

import time
from collections.abc import Iterator

from rclpy.node import Node

from closecall.campaign.settings import Campaign
from closecall.nodes.external.wiring import UNKNOWN_NAME, Wiring, name_of
from closecall.ros import graph
from closecall.ros.link import ros_node

DISCOVERY = 8.0  # s for a new participant to learn the graph; only a faulty one takes it all
STEADY_FOR = 1.0  # s without news


def check_stack(campaign: Campaign, recorded: list[str]) -> Iterator[tuple[bool, str]]:
    """Nothing says when discovery is complete, so a finding counts only once the graph has stopped changing."""
    with ros_node("_doctor", graph.ros_arguments(campaign)) as node:
        began = changed = time.monotonic()
        findings: list[tuple[bool, str]] = []
        while (now := time.monotonic()) - began < DISCOVERY:
            if (latest := list(_findings(node, campaign, recorded))) != findings:
                findings, changed = latest, now
            elif now - changed > STEADY_FOR and all(ok for ok, _ in findings):
                break
            time.sleep(0.1)
    yield from findings


def _findings(node: Node, campaign: Campaign, recorded: list[str]) -> Iterator[tuple[bool, str]]:
    wiring = Wiring(node, campaign)
    faults = [fault.sentence for fault in (*wiring.faults(), *wiring.doubled_outputs())]
    faults += [f"the wiring could not be checked: nobody publishes {it}" for it, by in wiring.outputs.items() if not by]
    yield from ((False, fault) for fault in faults)
    if not faults:
        yield True, "each topic that the stack reads is published, with its type and a QoS that fits"
    for topic in recorded:
        if not node.count_publishers(node.resolve_topic_name(topic)):
            yield False, f"nobody publishes {topic}, which `record.topics` names"
    for publisher in wiring.nodes:
        if publisher.node_name == UNKNOWN_NAME:
            yield False, "use_sim_time could not be checked on a node that does not tell its name"
        elif wiring.uses_sim_time(publisher):
            yield True, f"use_sim_time on {name_of(publisher)} is set"
    yield from ((False, fault.sentence) for fault in wiring.nodes_on_wall_time())
