"""The crossing scene on a simulator that can be slow, hang or die, and that keeps a journal of the runs it starts."""

import os
import signal
import time
from pathlib import Path

from closecall.errors import Unavailable
from closecall.pedestrian.scene import PedestrianScene
from closecall.pedestrian.settings import CrossingSettings


class Watched(CrossingSettings):
    pause: float = 0  # s at the start of each run
    slow_run: int = -1  # lasts until five more have started
    dies_in: int = -1
    down_in: int = -1  # unavailable at the first two tries
    hangs_in: int = -1  # at the first try only

    def build(self):
        return _Scene(self)


class _Scene(PedestrianScene):
    def compiled(self, compile_loop):
        return None

    def start(self, scenario):
        journal = Path(os.environ.get("JOURNAL", os.devnull))
        is_film = (journal.parent / "out/runs.csv").exists()  # the report draws the worst runs, after the last
        if not scenario.perfect_perception and not is_film:
            self._misbehave(scenario.run, journal)
        return super().start(scenario)

    def _misbehave(self, run, journal):
        tries = (
            f"\n{journal.read_text()}".count(f"\n{run} ")
            if run in (self.settings.hangs_in, self.settings.down_in)
            else 0
        )
        hangs = run == self.settings.hangs_in and not tries
        with journal.open("a") as file:
            file.write(f"{run} {os.getpid()}\n")
        if run == self.settings.dies_in:
            os.kill(os.getpid(), signal.SIGKILL)
        if run == self.settings.down_in and tries < 2:
            raise Unavailable("the simulator is down")
        while run == self.settings.slow_run and f"\n{run + 5} " not in journal.read_text():
            time.sleep(0.01)
        time.sleep(1000 if hangs else self.settings.pause)
