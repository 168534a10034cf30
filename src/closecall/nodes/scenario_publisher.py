"""Announces each scenario to the graph, and starts it once every node is ready for it."""

import math

from closecall_msgs.msg import NodeStatus

from closecall.nodes.worker import Worker
from closecall.ros import graph
from closecall.scene.base import Scenario


class ScenarioPublisher(Worker):
    scenario_topic = graph.REQUEST

    def set_up(self) -> None:
        self._announcer = self.link.outbox(graph.SCENARIO)
        self._others = {node.name for node in graph.workers(self.campaign)} - {self.spec.name}

    def run(self, scenario: Scenario) -> None:
        statuses, awaited = self.inboxes[graph.STATUS], set(self._others)

        def all_ready() -> bool:
            for status in statuses:
                if status.attempt == self.request.attempt and status.state == NodeStatus.READY:
                    awaited.discard(status.node)
            return not awaited

        self._announcer.publish(self.request)
        # The coordinator names a node that is silent, and one that waits has its own deadline.
        self.wait_for(all_ready, [statuses], seconds=math.inf, every=1)
        self.outboxes[graph.START].publish(self.request)
