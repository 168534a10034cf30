"""Python detectors, good and bad."""

import os
import time
from pathlib import Path


class Camera:
    def detect(self, seen):
        return [it for it in seen.camera if it.is_pedestrian]


class Lidar:
    def detect(self, seen):
        above = seen.lidar[seen.lidar[:, 2] > 0.3]
        return [above[:, :2].mean(axis=0)] if len(above) else []


class Blind:
    def detect(self, seen):
        return []


class Phantom:
    def detect(self, seen):
        return [(2.5, 0, 0, 0)]


class Raises:
    def detect(self, seen):
        return 1 / 0


class NotANumber:
    def detect(self, seen):
        return [(float("nan"), 0)]


class Exits:
    def detect(self, seen):
        raise SystemExit(0)


class Mute:
    def detect(self, seen):
        pass


class Counting(Camera):
    """Writes a line for each run that it is made for."""

    def __init__(self, file):
        with Path(file).open("a") as log:
            log.write("run\n")


class AtSpeed(Camera):
    """Dies or hangs in the middle of a run at one speed."""

    def __init__(self, speed, does):
        self.speed, self.does = speed, does

    def detect(self, seen):
        if seen.speed == self.speed and seen.time > 0.2:
            os._exit(1) if self.does == "die" else time.sleep(1000)
        return super().detect(seen)
