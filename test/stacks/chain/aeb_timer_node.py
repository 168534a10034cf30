"""The same emergency brake, publishing on a 20 Hz timer."""

from aeb_node import Aeb
from common import spin


class TimedAeb(Aeb):
    def __init__(self):
        super().__init__()
        self.create_timer(0.05, lambda: self.command(self.get_clock().now().to_msg()))

    def on_tracks(self, m):
        self.decide(m)


if __name__ == "__main__":
    spin(TimedAeb)
