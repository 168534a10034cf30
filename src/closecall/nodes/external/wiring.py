"""Looks over the ROS graph for the usual reasons why a stack hears nothing."""

from collections.abc import Iterator

from rclpy.node import Node
from rclpy.qos import QoSCompatibility, qos_check_compatible

from closecall.campaign.settings import Campaign
from closecall.ros import graph
from closecall.scene.clock import TICK_RATE

_IGNORED = ("/parameter_events", "/rosout", "/tf_static", graph.CLOCK)


def outside_nodes(node: Node, campaign: Campaign) -> list[tuple[str, str]]:
    """Names and namespaces of the nodes that are not ours."""
    ours = {"coordinator", "engine", *(worker.name for worker in graph.workers(campaign))}
    everyone = node.get_node_names_and_namespaces()
    return [it for it in everyone if not (it[0] in ours and it[1] == node.get_namespace()) and it[0][0] != "_"]


def inputs_read(node: Node, campaign: Campaign) -> set[str]:
    """Those of the graph's streams to which an outside node subscribes."""
    outsiders = set(outside_nodes(node, campaign))
    return {
        topic
        for topic in (*graph.FOR_OUTSIDERS, *campaign.simulator.sensor_topics, graph.TRUTH, graph.DETECTIONS)
        for reader in node.get_subscriptions_info_by_topic(node.resolve_topic_name(topic))
        if (reader.node_name, reader.node_namespace) in outsiders
    }


def input_rate(node: Node, campaign: Campaign) -> float:
    """Of the slowest input that a stack reads. A slower sensor that it ignores would let the world run ahead of it."""
    sensors = campaign.sensors
    rates = dict.fromkeys(campaign.simulator.sensor_topics, sensors.slowest_rate())
    rates |= {topic: getattr(sensors, name).rate for name, topic in graph.SENSOR_TOPICS.items()}
    rates |= dict.fromkeys((graph.TRUTH, graph.DETECTIONS), TICK_RATE)
    return min((rates[it] for it in inputs_read(node, campaign) if it in rates), default=sensors.slowest_rate())


def wiring_faults(node: Node, campaign: Campaign) -> Iterator[str]:
    """For each subscription of an outside node that will get no message: why, and what to change."""
    outsiders = set(outside_nodes(node, campaign))
    for topic, _ in node.get_topic_names_and_types():
        if topic in _IGNORED:
            continue
        writers = node.get_publishers_info_by_topic(topic)
        for reader in node.get_subscriptions_info_by_topic(topic):
            if (reader.node_name, reader.node_namespace) not in outsiders:
                continue
            who = f"node {reader.node_name} reads {topic}"
            if not writers:
                yield f"{who}, which nobody publishes: {_advice(reader.topic_type, node, campaign)}"
            elif all(writer.topic_type != reader.topic_type for writer in writers):
                yield f"{who} as {reader.topic_type}, but it is {writers[0].topic_type}"
            elif all(
                qos_check_compatible(it.qos_profile, reader.qos_profile)[0] == QoSCompatibility.ERROR for it in writers
            ):
                yield f"{who} with a QoS that is not offered: make the subscription volatile, with no deadline"


def _advice(type_name: str, node: Node, campaign: Campaign) -> str:
    if type_name.endswith(("/Image", "/CompressedImage", "/CameraInfo")) and campaign.simulator.name == "builtin":
        return "the built-in simulator renders no images, so use simulator: carla or prosivic"
    offered = [
        node.resolve_topic_name(it) for it in (*graph.FOR_OUTSIDERS, graph.DETECTIONS) if graph.TYPES[it] == type_name
    ]
    return f"remap it to {' or '.join(offered)}" if offered else f"closecall offers no {type_name}"
