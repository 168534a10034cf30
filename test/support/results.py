"""Results folders, made in this process on the local engine."""

from closecall.campaign.file import load_campaign
from closecall.conduct import conduct, set_up
from closecall.engines.choice import open_engine
from closecall.gate.rerun import Selection, set_up_rerun
from support.paths import CONFIG

AEB = CONFIG / "aeb.yaml"

PLUGINS = """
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
    ready = set_up_rerun(earlier, selection, repeats=repeats, campaign=None, overrides=sets, out=folder, resume=resume)
    return conducted(*ready, stop)


def plugged(folder, name):
    """The overrides that make one of PLUGINS the detector."""
    (folder / "plugins.py").write_text(PLUGINS)
    return "detector.name=python", f"detector.class={folder}/plugins.py:{name}"
