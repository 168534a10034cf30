"""Every key of the campaign file with what is expected of it, and the means to change one key alone.

A key stands in exactly one of the tables below. In its dotted name, `car_speed` stands for any input and 0 for any
member of a list.
"""

import copy
import itertools
import json
from fnmatch import fnmatch
from typing import get_args, get_origin

import yaml

from closecall.campaign.file import SCENES, campaign_model, load_campaign
from closecall.campaign.store import Store
from closecall.errors import BadInput
from closecall.settings import Settings
from support.paths import CONFIG, ROOT

STACKS = ROOT / "test/stacks"


def below(prefixes, **values):
    return {f"{prefix}.{key}": value for prefix in prefixes.split() for key, value in values.items()}


# The value that each key is changed to. It must change a result or be refused, and in some set-up it must act.
DISTRIBUTIONS = "inputs.car_speed.distribution inputs.car_speed.distribution.parts.0"
CHANGES = {
    **{"objectives": "published", "fail_on": "undetected", "warning_time": 0.1, "search_for": "avoidable", "seed": 2},
    **{"false_alarm_clearance": 0.9, "false_alarm_lead": 0.1, "false_alarm_limit": 0, "cases": "step01.json"},
    **below("simulator", profile="prosivic", sample_period=0.05),
    **below("sensors.radar sensors.camera sensors.lidar", frame="mine", x=9, y=3, z=1.1, yaw=60, rate=5, range=7),
    **below("sensors.radar sensors.camera sensors.lidar", field_of_view=8, range_noise=0.3),
    **below("sensors.radar sensors.camera", range_noise_share=0.01, bearing_noise=0.4, dropout=0.5, latency=0.3),
    **below("sensors.camera", image_width=640, image_height=480),
    **below("sensors.lidar", channels=9, lowest=-9, highest=4, resolution=0.5, layout="autoware"),
    **below("sensors", map_frame="world", base_frame="axle", base_x=-1.3),
    **below("car", length=5, width=2.4, height=2),
    **below("pedestrian", length=0.8, width=0.8, height=2.8),
    "parked_cars": [{"x": 11, "y": -2.2, "height": 3}],
    **below("parked_cars.0", x=50, y=-9, length=0.5, width=0.1, height=0.3),
    **below("detector", confirm_after=12, options={"reach": 5}, sensors=["lidar", "radar"], latency=0.4),
    **below("detector", labels=["cyclist"], min_score=0.95, velocity="relative"),
    "detector.class": f"{STACKS}/trusting.py:ShortSighted",
    **below("brakes driver", delay=0.5, jerk=5, max_deceleration=2, max_acceleration=1, latency=0.4),
    **below("brakes", lead_time=0.1, reserve=0, side_buffer=2, standstill=0.2),
    **below("driver", temperament="cautious", rss=True, stop_signs=False, which="separating"),
    **below("method", population_size=6, crossover_probability=0.2, crossover_eta=1, mutation_probability=1),
    **below("method", mutation_share=0.5, mutation_sigma={"car_speed": 5}, failures_first=False),
    **below("method", file="other.csv", frame="prescan", repeats=2, design="published", precision=0.9),
    **below("budget", runs=17, seconds=1e-9),
    **below("inputs.car_speed", min=9, max=16, distribution={"name": "normal", "mean": 18, "sd": 2}),
    **below(DISTRIBUTIONS, min=12, max=15, mean=18, sd=1, weight=9, file="fast.csv"),
    "inputs.car_speed.distribution.parts": ["uniform"],
}
# By design these change no verdict of a sound stack. Each is tried with this value.
CHANGE_NO_VERDICT = {
    "label": "mine",
    "method.max_probability": 0.5,
    "engine.name": "ros",
    **below("record", name="all", topics=["sensors/lidar/points"], for_rviz=True, max_megabytes=50),
    **below("engine", stop_after_errors=3, timeout=100, retries=0, remap={"odometry": "odom"}),
    **below("detector brakes driver", timeout=40, startup_timeout=70, warm_up=2, restart_each_run=True),
    **below("detector brakes driver", unused_inputs=["spare"], folder=str(STACKS)),
}
# These say where and how to find a stack, a simulator or a machine. Another value needs another of those, so no sweep
# can try one; the tests of the stacks, the relays and the engines use them.
CONNECT = [
    *below("detector brakes driver", **dict.fromkeys(("topic", "type", "command", "launch", "launch_arguments"))),
    *below("detector brakes driver", sync=None, rate=None),
    *below("engine", **dict.fromkeys(("domain", "discovery", "namespace", "address", "each", "workers*"))),
    *below("simulator", **dict.fromkeys(("timeout", "startup_timeout", "restart_command", "folder", "stand_in"))),
    *below("simulator", **dict.fromkeys(("town", "road.*", "car", "pedestrian", "parked_car", "full_braking"))),
    *below("simulator", **dict.fromkeys(("host", "port", "domain", "script", "start.*", "axle", "topics.*", "idl"))),
    "simulator.timestamps_per_second",
]
# These choose the set-up itself.
CHOOSE = ["scene", "simulator.name", "detector.name", "brakes.name", "driver.name", "method.name", "inputs.*.name"]


def decisions_on(key):
    """The names of the tables that hold the key."""
    tables = {"CHANGES": CHANGES, "CHANGE_NO_VERDICT": CHANGE_NO_VERDICT, "CONNECT": CONNECT, "CHOOSE": CHOOSE}
    return [name for name, table in tables.items() if any(fnmatch(key, pattern) for pattern in table)]


def declared_keys():
    """From the models of all scenes: each dotted key, paired with the name of each model that has it."""
    return {pair for scene in SCENES.values() for pair in _declared(campaign_model(scene), "")}


def _declared(model, prefix):
    for name, field in model.model_fields.items():
        key, parts = prefix + (field.alias or name), list(_parts_in(field.annotation, ""))
        if not parts or key in CHANGES:
            yield key, model.__name__
        for step, part in parts:
            yield from _declared(part, f"{key}{step}.")


def _parts_in(annotation, step):
    if get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, Settings):
        yield step, annotation
    for inner in get_args(annotation):
        yield from _parts_in(inner, step + {list: ".0", dict: ".car_speed"}.get(get_origin(annotation), ""))


def keys_in(settings, prefix=""):
    """Those pairs of `declared_keys` that a loaded campaign has."""
    for name, field in type(settings).model_fields.items():
        key, value = prefix + (field.alias or name), getattr(settings, name)
        yield key, type(settings).__name__
        if isinstance(value, list) and value:
            key, value = f"{key}.0", value[0]
        elif isinstance(value, dict):
            key, value = f"{key}.car_speed", value.get("car_speed")
        if isinstance(value, Settings):
            yield from keys_in(value, f"{key}.")


def with_changes(values, changes):
    values = copy.deepcopy(values)
    for key, value in changes.items():
        *parents, last = key.split(".")
        holder = values
        for step in parents:
            holder = holder[0] if step == "0" else holder.setdefault(step, {})
        holder[last] = value
    return values


PEDESTRIANS = [
    "22,-3.5,90,2,12",  # the car can stop
    "10,-2,90,4,18",  # comes too soon
    "12,-1.45,90,0,10",  # stands just beside the car's path
    "12,-2.6,90,0,10",  # stands well clear
    "25,-0.5,90,4,12",  # leaves the path in good time
]
HEADER = "ped_x,ped_y,ped_orient,ped_speed,car_speed\n"
FILES = {
    "cases.csv": HEADER + "\n".join(PEDESTRIANS),
    "other.csv": f"{HEADER}20,-3,90,2,12\n",
    "with_a_halt.csv": f"{HEADER}{PEDESTRIANS[0]}\n6,-2.6,90,0,2\n",  # stop_and_go.py halts the slow car, and drives on
    "slow.csv": "low,high,count\n5,15,3\n15,25,1\n",
    "fast.csv": "low,high,count\n5,15,1\n15,25,3\n",
    "step01.json": (CONFIG / "intersection_ladder/step01.json").read_text(),
}
# The range has room for the table in PreScan's frame.
TABLE = {"method": {"name": "table", "file": "cases.csv"}, "inputs": {"ped_y": [-60, 0]}}

LADDER = {"scene": "intersection", "cases": str(CONFIG / "intersection_ladder"), "inputs": {"step": [1, 2]}}
POSES, ACCELERATION = "geometry_msgs/msg/PoseArray", "geometry_msgs/msg/AccelStamped"


def is_sound(key, effect):
    """A refusal counts only if it is of the key's value: a misspelt key in these tables would be refused as well."""
    is_refused = f": {key.removesuffix('.profile')}: " in effect and "unknown key" not in effect
    return effect == "acts" or is_refused or (key == "method.file" and ".csv" in effect)


def external(type_name, *command):
    """A stack from test/stacks that is to answer on `seen`."""
    words = ["python", str(STACKS / command[0]), *command[1:], "--ros-args", "-p", "use_sim_time:=true"]
    return {"name": "external", "topic": "seen", "type": type_name, "latency": 0, "command": words}


class Sweep:
    """Runs variants of one campaign. `run` takes a campaign file and the results folder to fill."""

    def __init__(self, folder, values, run):
        for name, text in FILES.items():
            (folder / name).write_text(text)
        self._folder, self._values, self._run, self._numbers = folder, values, run, itertools.count()
        self.campaign = load_campaign(self.file({}))
        self.keys = set(keys_in(self.campaign)) & declared_keys()
        self.usual = self.results({})

    def file(self, changes):
        file = self._folder / f"variant{next(self._numbers)}.yaml"
        file.write_text(yaml.safe_dump(with_changes(self._values, changes)))
        return file

    def results(self, changes):
        return self.results_of(self.file(changes))

    def results_of(self, file):
        """What a user would quote: each run's inputs, values and verdict, and the campaign's own findings."""
        load_campaign(file)  # a refusal is raised here, also where `run` starts a process
        self.out = file.with_suffix("")
        self._run(file, self.out)
        with Store(self.out) as store:
            runs, findings = store.runs(), store.fact("findings")
        assert not runs.errored.any(), runs.reason
        too_many = json.loads((self.out / "summary.json").read_text()).get("too_many_false_alarms")
        rows = [(runs.inputs_of(row), runs.values_of(row), runs.verdicts[row]) for row in range(len(runs))]
        return repr((rows, findings, too_many))

    def managing(self):
        """The changes that are to change no verdict, but for that of the engine itself."""
        return {
            key: CHANGE_NO_VERDICT[key] for key, _ in self.keys if key in CHANGE_NO_VERDICT and key != "engine.name"
        }

    def effect_of(self, key):
        """`acts`, `nothing`, or the message with which the change is refused."""
        try:
            return "nothing" if self.results({key: CHANGES[key]}) == self.usual else "acts"
        except BadInput as error:
            return str(error)
