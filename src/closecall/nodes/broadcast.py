"""Everything that the simulator's node publishes at a tick. What nobody subscribes to is not even computed."""

from collections.abc import Mapping, Set
from contextlib import suppress
from typing import Any

from rosgraph_msgs.msg import Clock
from std_msgs.msg import Header

from closecall.campaign.settings import Campaign
from closecall.nodes import standard
from closecall.ros import encode, graph
from closecall.ros.link import Link
from closecall.scene.base import Frame
from closecall.sensors.rig import Rig


class Broadcast:
    def __init__(self, link: Link, campaign: Campaign, existing: Mapping[str, Any], provided: Set[str]) -> None:
        self._sensors, self._truth = campaign.sensors, existing[graph.TRUTH]
        self._outboxes = {}
        for topic in graph.FOR_OUTSIDERS:
            with suppress(ImportError):  # tf2_msgs has no wheel, and nothing of ours needs it
                if topic not in provided:
                    self._outboxes[topic] = existing.get(topic) or link.outbox(topic)
        self._views = [(topic, make) for topic, make in standard.VIEWS.items() if topic in self._outboxes]
        if graph.TF in self._outboxes:
            self._mounts = link.outbox(graph.TF_STATIC)
            self._mounts.publish(standard.mounts(encode.stamp(0), self._sensors))

    def begin(self, attempt: int, seed: int) -> None:
        self._attempt, self._rig = attempt, Rig(self._sensors, seed)

    def publish_clock(self, now: int) -> None:
        """Before the rest of a tick."""
        if (outbox := self._outboxes.get(graph.CLOCK)) and outbox.get_subscription_count():
            outbox.publish(Clock(clock=encode.stamp(now)))

    def publish(self, frame: Frame, now: int) -> None:
        """The ground truth first, by which the recorder dates the rest; tf before the sensors."""
        sensors, stamp = self._sensors, encode.stamp(now)
        header = Header(stamp=stamp, frame_id=sensors.map_frame)
        self._truth.publish(encode.ground_truth(frame, header, self._attempt))
        heard = {topic for topic, outbox in self._outboxes.items() if outbox.get_subscription_count()}
        for topic, make in self._views:
            if topic in heard:
                self._outboxes[topic].publish(make(frame.actors, stamp, sensors))
        readings = self._rig.read(frame, [name for name in ("radar", "camera") if graph.SENSOR_TOPICS[name] in heard])
        for topic, report, mount in (
            (graph.RADAR, readings.radar, sensors.radar),
            (graph.CAMERA, readings.camera, sensors.camera),
        ):
            if report:
                header = Header(stamp=stamp, frame_id=mount.frame)
                self._outboxes[topic].publish(encode.object_list(report, header, self._attempt, frame.tick))
        if graph.LIDAR in heard and (sweep := self._rig.sweep(frame)):
            self._outboxes[graph.LIDAR].publish(standard.point_cloud(sweep, stamp, sensors.lidar))
