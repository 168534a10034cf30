"""A client of the campaign action."""

import time

from closecall_msgs.action import RunCampaign
from rclpy.action import ActionClient
from rclpy.executors import SingleThreadedExecutor


class Client:
    def __init__(self, node, results):
        self.results, self.feedback = results, []
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        self._client = ActionClient(node, RunCampaign, "run_campaign")
        assert self._client.wait_for_server(90)
        time.sleep(1)  # nothing says when the server has found us in turn, and until then it drops its answers

    def answer(self, future):
        self._executor.spin_until_future_complete(future, timeout_sec=90)
        return future.result()

    def send(self, *overrides, **fields):
        self.feedback.clear()
        goal = RunCampaign.Goal(overrides=overrides, **fields)
        return self.answer(self._client.send_goal_async(goal, lambda it: self.feedback.append(it.feedback)))

    def run(self, *overrides, **fields):
        return self.answer(self.send(*overrides, **fields).get_result_async())

    def await_runs(self, count):
        while not self.feedback or self.feedback[-1].runs < count:
            self._executor.spin_once(timeout_sec=1)
