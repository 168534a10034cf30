"""Which nodes make a campaign's graph, as plain data. The launch files and `closecall run` both start it from here."""

import sys
from dataclasses import dataclass
from pathlib import Path

from closecall.campaign.settings import Campaign
from closecall.sensors import uses

# The latest message of each of these is kept for nodes that start late.
REQUEST, SCENARIO, START, STATUS = "scenario_request", "scenario", "start", "node_status"
OUTCOME, RESULT = "outcome", "result"
# Streams, with up to one message a tick.
TRUTH, DETECTIONS, CONTROL = uses.TRUTH, uses.DETECTIONS, "control"
RADAR, CAMERA, LIDAR = uses.RADAR, uses.CAMERA, uses.LIDAR
CLOCK, TF, ODOMETRY, MARKERS = "/clock", uses.TF, uses.ODOMETRY, uses.MARKERS
TF_STATIC = uses.TF_STATIC  # the sensors' mounts, sent once and kept for late readers
ACTION = "run_campaign"
UNMATCHED = "no connection to"  # begins the status of a node whose discovery failed

SENSOR_TOPICS = uses.SENSOR_TOPICS
FOR_OUTSIDERS = (CLOCK, TF, ODOMETRY, MARKERS, RADAR, CAMERA, LIDAR)  # published only while someone subscribes
TYPES = {
    **dict.fromkeys((REQUEST, SCENARIO, START), "closecall_msgs/msg/Scenario"),
    **dict.fromkeys((OUTCOME, RESULT), "closecall_msgs/msg/Outcome"),
    **dict.fromkeys((RADAR, CAMERA), "closecall_msgs/msg/ObjectList"),
    STATUS: "closecall_msgs/msg/NodeStatus",
    TRUTH: "closecall_msgs/msg/GroundTruth",
    DETECTIONS: "closecall_msgs/msg/Detections",
    CONTROL: "closecall_msgs/msg/Control",
    LIDAR: "sensor_msgs/msg/PointCloud2",
    CLOCK: "rosgraph_msgs/msg/Clock",
    **dict.fromkeys((TF, TF_STATIC), "tf2_msgs/msg/TFMessage"),
    ODOMETRY: "nav_msgs/msg/Odometry",
    MARKERS: "visualization_msgs/msg/MarkerArray",
}
LATCHED = frozenset((REQUEST, SCENARIO, START, STATUS, OUTCOME, RESULT, TF_STATIC))


@dataclass(frozen=True)
class NodeSpec:
    name: str
    implementation: str  # module:Class
    publishes: tuple[str, ...] = ()
    subscribes: tuple[str, ...] = ()


def workers(campaign: Campaign) -> list[NodeSpec]:
    """Every node but the coordinator."""
    perception, control = campaign.perception(), campaign.control()
    sensors = tuple(SENSOR_TOPICS[name] for name in perception.sensors) if perception else ()
    seen = (DETECTIONS,) if perception else ()
    answers = (*seen, CONTROL) if control else seen
    measured = answers if control and control.external else seen  # commands carry a stack's response time
    nodes = [
        NodeSpec("scenario_publisher", "closecall.nodes.scenario_publisher:ScenarioPublisher", (START,), (STATUS,)),
        NodeSpec("simulator", campaign.simulator_node(), (TRUTH, *sensors), (START, *answers[-1:])),
        NodeSpec("objectives", "closecall.nodes.objectives:Objectives", (OUTCOME,), (TRUTH, *measured)),
    ]
    if perception:
        usual = "external.detector:ExternalDetectorNode" if perception.external else "detector:DetectorNode"
        nodes.append(NodeSpec("detector", perception.node or f"closecall.nodes.{usual}", seen, (TRUTH, *sensors)))
    if control:
        usual = "external.controller:ExternalControllerNode" if control.external else "controller:ControllerNode"
        nodes.append(NodeSpec("controller", control.node or f"closecall.nodes.{usual}", (CONTROL,), seen or (TRUTH,)))
    if campaign.record.name != "none":
        recorded = (RESULT, TRUTH, *sensors, *answers)
        nodes.append(NodeSpec("recorder", "closecall.nodes.recorder:Recorder", (), recorded))
    return nodes


def has_large_messages(campaign: Campaign) -> bool:
    """Whether the simulator may have to send images or clouds."""
    reads_lidar = any(LIDAR in node.subscribes for node in workers(campaign))
    return bool(reads_lidar or campaign.simulator.sensor_topics or campaign.external_stacks() or campaign.record.topics)


def command(name: str, folder: Path) -> list[str]:
    """Starts one node. `folder` holds the resolved campaign.yaml, and takes logs and bags in the making."""
    # -P keeps the working folder off the path: a checkout of tf2_msgs there would pass for the package.
    return [sys.executable, "-P", "-m", "closecall.nodes", name, str(folder.resolve())]


def ros_arguments(campaign: Campaign) -> list[str]:
    """What goes after --ros-args, for every node."""
    settings = campaign.graph_settings()
    rules = {**({"__ns": "/" + settings.namespace.lstrip("/")} if settings.namespace else {}), **settings.remap}
    return ["--disable-external-lib-logs", *(word for old, new in rules.items() for word in ("-r", f"{old}:={new}"))]


def staging(folder: Path) -> Path:
    """Where the recorder leaves each bag, under its attempt's number."""
    return folder / ".recording"
