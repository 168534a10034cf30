"""Changes each key of a campaign alone, on the node graph, with each kind of external stack.

PYTHONPATH=test python benchmarks/every_key.py [WORD ...]

WORDs pick set-ups. It prints what each change does, and exits 1 if one neither changes a result nor is refused. The
set-ups with vision_msgs and Autoware's messages need ../shared/data. Each change takes a graph of its own.
"""

import sys
import tempfile
from pathlib import Path

from support.command import closecall
from support.keys import ACCELERATION, CHANGES, LADDER, POSES, TABLE, Sweep, external, is_sound, with_changes
from support.paths import DATA, ROOT

from closecall.ros.messages import built

BRAKES = external(ACCELERATION, "stop_and_go.py") | {"topic": "command", "standstill": 1}
HALTING = with_changes(TABLE, {"method.file": "with_a_halt.csv"})
PLANNER = {"name": "external", "latency": 0, "command": ["python", str(ROOT / "examples/intersection/planner.py")]}


def detector(type_name):
    return external(type_name, "oracle.py", type_name)


# Each set-up's values, and how the keys begin that are swept in it.
SET_UPS = {
    "poses, reference brakes": (TABLE | {"detector": detector(POSES)}, ("detector", "brakes")),
    "poses, no brakes": (TABLE | {"detector": detector(POSES), "brakes": "none"}, ("detector", "warning", "false")),
    "boxes": (TABLE | {"detector": detector("vision_msgs/msg/Detection3DArray")}, "detector"),
    "derived objects": (TABLE | {"detector": detector("derived_object_msgs/msg/ObjectArray")}, "detector"),
    "autoware": (TABLE | {"detector": detector("autoware_perception_msgs/msg/TrackedObjects")}, "detector"),
    "brakes alone": (HALTING | {"brakes": BRAKES}, "brakes"),
    "reference detector, own brakes": (TABLE | {"detector": {"name": "reference"}, "brakes": BRAKES}, "detector"),
    "whole stack": (HALTING | {"detector": detector(POSES), "brakes": BRAKES}, ("detector", "brakes")),
    "planner": (LADDER | {"driver": PLANNER}, "driver"),
}


def sweep(name, folder):
    """Whether every key of this set-up is sound."""
    values, beginnings = SET_UPS[name]
    package = values.get("detector", {}).get("type", POSES).partition("/")[0]
    environment = None if package == "geometry_msgs" else built(DATA / "interfaces" / package)
    variants = Sweep(folder, values, lambda file, out: closecall("run", file, "--out", out, env=environment))
    all_sound = True
    for key in sorted(key for key, _ in variants.keys if key in CHANGES and key.startswith(beginnings)):
        effect = variants.effect_of(key)
        all_sound &= is_sound(key, effect)
        print(f"{name}: {key}: {effect.rpartition(f'{key}: ')[2]}", flush=True)
    return all_sound


if __name__ == "__main__":
    sound = []
    for name in SET_UPS:
        if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as folder:
                sound.append(sweep(name, Path(folder)))
    sys.exit(0 if all(sound) else 1)
