"""Measures each run from the topic streams alone, and publishes its outcome."""

import math
import statistics
from collections import defaultdict

from closecall_msgs.msg import Outcome

from closecall import wire
from closecall.nodes.worker import Worker
from closecall.ros import encode, graph
from closecall.scene.base import Scenario
from closecall.scene.verdict import conclude, verdict_of


class Objectives(Worker):
    def run(self, scenario: Scenario) -> None:
        judge, responses = self.scene.measure(scenario), defaultdict(list)
        self.ready()
        for truth in self.ticks(graph.TRUTH):
            answers = {topic: self.receive_at(topic, truth.tick) for topic in self.inboxes if topic != graph.TRUTH}
            if truth.tick < 0:
                continue
            seen = answers.get(graph.DETECTIONS)
            judge.observe(wire.frame_of(truth), seen and wire.detections_of(seen))
            for topic, answer in answers.items():
                if not math.isnan(answer.response_time):
                    responses[topic].append(answer.response_time)
        values, seconds, reason = conclude(self.scene, judge, truth.time)
        if responses:
            values["response_time"] = sum(map(statistics.fmean, responses.values()))
        outcome = Outcome(
            attempt=truth.attempt,
            run=scenario.run,
            verdict=verdict_of(values),
            reason=reason,
            inputs=self.request.inputs,
            values=encode.named_values(values),
            simulated_seconds=seconds,
            end=truth.header.stamp,
        )
        self.outboxes[graph.OUTCOME].publish(outcome)
