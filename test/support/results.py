"""Results folders, made in this process on the local engine."""

from closecall.campaign.file import load_campaign
from closecall.conduct import conduct, set_up
from closecall.engines.choice import open_engine
from closecall.gate.rerun import set_up_rerun
from closecall.gate.selection import Selection
from support.paths import CONFIG

AEB = CONFIG / "aeb.yaml"

PLUGINS = """
import random

class Phantom:
    "Always sees somebody just ahead, so the car always brakes."
    def detect(self, observation):
        return [(6.0, 0.0, 0.0, 0.0)]

class Brittle:
    "Sees nobody, and breaks at speed."
    def __init__(self, above=20, words="too fast"):
        self.above, self.words = above, words
    def detect(self, observation):
        if observation.speed > self.above:
            raise RuntimeError(self.words)
        return []

class Noisy:
    "Believes the camera, but misses frames and is blind in whole runs, by a chance that no run's seed fixes."
    chances = {}
    def __init__(self, stream=0, misses=0.0, blind=0.0, reach=40.0, blind_below=0.0):
        self.chance = self.chances.setdefault(stream, random.Random(stream))
        self.misses, self.reach, self.blind_below = misses, reach, blind_below
        self.is_blind = self.chance.random() < blind
    def detect(self, seen):
        if seen.time == 0:
            self.is_blind |= seen.speed < self.blind_below
        if self.is_blind or self.chance.random() < self.misses:
            return []
        return [(it.x, it.y) for it in seen.camera if it.is_pedestrian and it.x <= self.reach]
"""


def conducted(plan, folder, stop=lambda: False):
    return conduct(plan, folder, open_engine(plan.campaign, plan.scene, folder, stop), lambda _: None, stop)


def campaign(folder, *sets, file=AEB, stop=lambda: False):
    settings = load_campaign(file, ["engine.name=local", *sets])
    return conducted(*set_up(settings, folder, "test", resume=False), stop)


def resumed(folder, *sets):
    return conducted(*set_up(load_campaign(AEB, ["engine.name=local", *sets]), folder, "test", resume=True))


def random_campaign(folder, runs, *sets, **options):
    return campaign(folder, "method.name=random", f"budget.runs={runs}", *sets, **options)


def rerun(earlier, folder, *sets, repeats=1, near_miss=2.0, passes=50, resume=False, stop=lambda: False):
    selection = Selection(near_miss, passes)
    options = {"repeats": repeats, "impact_tolerance": 0.1, "campaign": None, "overrides": sets}
    ready = set_up_rerun(earlier, selection, out=folder, resume=resume, **options)
    return conducted(*ready, stop)


def plugged(folder, name):
    """The overrides that make one of PLUGINS the detector."""
    (folder / "plugins.py").write_text(PLUGINS)
    return "detector.name=python", f"detector.class={folder}/plugins.py:{name}"


def crossings(folder, count=30):
    """The override for a table in which each pedestrian would be hit with no stack. Speeds rise from 8 to 22 m/s."""
    speeds = [8 + 14 * n / (count - 1) for n in range(count)]
    (folder / "crossings.csv").write_text("\n".join(f"{2.5 * it + 2:.2f},-3.5,90,1.4,{it:.2f}" for it in speeds))
    return f"method={{name: table, file: '{folder}/crossings.csv'}}"
