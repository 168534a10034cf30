"""The Euro NCAP scenes against the OpenSCENARIO files that they follow, from which every expected figure comes."""

import csv
import gzip
import json
import re
from functools import cache
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from support.esmini import needs_esmini, play
from support.ncap import frames_of, grid_of
from support.paths import DATA, needs_data

from closecall.scene.actors import HEIGHT, LENGTH, VX, VY, WIDTH, YAW, X, Y
from closecall.scene.clock import TICK

pytestmark = needs_data

SUITE = DATA / "openscenario/ncap/OpenSCENARIO/NCAP"
TRACES = DATA / "openscenario/traces/ncap"
SCENES = {"cpna": "CPNA", "cpfa": "CPFA", "cpnco": "CPNCO", "cpla": "CPLA", "cpla_fast": "CPLA_FCW"}

parsed = cache(ElementTree.parse)


def choices(distribution):
    """The assignments that one distribution of a variation file offers."""
    if sets := distribution.findall(".//ParameterValueSet"):
        return [{each.get("parameterRef"): each.get("value") for each in assignments} for assignments in sets]
    values = [each.get("value") for each in distribution.iter("Element")]
    for steps in distribution.iter("DistributionRange"):
        low, high = (int(steps.find("Range").get(limit)) for limit in ("lowerLimit", "upperLimit"))
        values += map(str, range(low, high + 1, int(steps.get("stepWidth"))))
    return [{distribution.get("parameterName"): value} for value in values]


def variations(name):
    """The scenario file and its parameters, for each point of the standard and the extended range by day."""
    for folder in "StandardRange", "ExtendedRange":
        file = SUITE / f"CA-FC_2026/Variations/{folder}/{SCENES[name]}.xosc"
        scenario = (file.parent / parsed(file).find(".//ScenarioFile").get("filepath")).resolve()
        for parts in product(*map(choices, parsed(file).find(".//Deterministic"))):
            assigned = {key: value for part in parts for key, value in part.items()}
            if assigned["LightingConditions"] == "Sunny":
                yield Source(scenario, assigned)


class Source:
    """One scenario file with its parameters assigned."""

    def __init__(self, file, assigned):
        self.file, self.assigned, self.tree, self.parameters = file, assigned, parsed(file), {}
        for each in self.tree.findall("ParameterDeclarations/*"):
            value = self.resolve(assigned.get(each.get("name"), each.get("value")))
            self.parameters[each.get("name")] = value if each.get("parameterType") == "string" else float(value)
        speed, location = self.parameters["_Ego_speed"], self.parameters["ImpactLocation"]
        self.inputs = {"car_speed": speed, "impact_location": location}

    def resolve(self, text):
        if not text.startswith("$"):
            return text
        expression = text.removeprefix("${").removesuffix("}")
        assert re.fullmatch(r"(\$\w+|[\d.+\-*/() ])+", expression)  # only parameters and arithmetic are evaluated
        return eval(expression.replace("$", ""), {}, self.parameters)

    def number(self, path, attribute):
        return float(self.resolve(self.tree.find(path).get(attribute)))

    def boxes(self):
        """By entity: the length, width and height, and how far the box's centre is ahead of the entity's origin."""
        boxes = {}
        for entity in self.tree.findall("Entities/*"):
            catalog, entry = (self.resolve(entity[0].get(name)) for name in ("catalogName", "entryName"))
            box = parsed(SUITE / f"Catalogs/{catalog}/{catalog}.xosc").find(f".//*[@name='{entry}']/BoundingBox")
            size = [float(box.find("Dimensions").get(name)) for name in ("length", "width", "height")]
            boxes[entity.get("name")] = (*size, float(box.find("Center").get("x")))
        return boxes

    def start(self, entity):
        """Its origin along the road, and from the centre of the ego's lane."""
        position = self.tree.find(f".//Private[@entityRef='{entity}']//TeleportAction/Position/*")
        if position is None:  # a crossing dummy starts where its trajectory does
            side = self.parameters["VRU_trajectoryOrientation"]
            return self.parameters["VRU_initS"], -side * self.parameters["VRU_initLatDist"]
        s, ds, offset = (float(self.resolve(position.get(name, "0"))) for name in ("s", "ds", "offset"))
        return (self.start(position.get("entityRef"))[0] + ds if ds else s), offset

    def walk(self):
        """The dummy's heading and full speed, the metres in which it reaches that speed, and the time when it does."""
        car_speed, (car, dummy, *_) = self.inputs["car_speed"], self.boxes().values()
        if self.tree.find(".//SynchronizeAction") is None:
            gap = self.start("Target")[0] + dummy[3] - dummy[0] / 2 - (self.start("Ego")[0] + car[3] + car[0] / 2)
            sets_off = (gap - self.number(".//RelativeDistanceCondition", "value")) / car_speed
            speed = self.number(".//Story//AbsoluteTargetSpeed", "value")
            duration = self.number(".//Story//SpeedActionDynamics", "value")
            return 0, speed, speed * duration / 2, sets_off + duration
        meets = (self.number(".//TargetPositionMaster/*", "s") - self.start("Ego")[0]) / car_speed
        speed, steady = self.number(".//FinalSpeed/*", "value"), self.number(".//TargetDistanceSteadyState", "distance")
        heading = self.parameters["VRU_trajectoryOrientation"] * np.pi / 2
        return heading, speed, self.number(".//TargetPosition/*", "s") - steady, meets - steady / speed


@pytest.mark.parametrize("name", SCENES)
def test_the_grid_is_that_of_the_variation_files(name):
    theirs = sorted(tuple(source.inputs.values()) for source in variations(name))
    assert np.array(sorted(tuple(inputs.values()) for inputs in grid_of(name))) == pytest.approx(np.array(theirs))


@pytest.mark.parametrize("name", SCENES)
def test_at_every_point_the_bodies_start_and_move_as_the_files_say(name):
    for source in variations(name):
        actors, _ = frames_of(name, source.inputs)
        boxes = source.boxes()
        centres = np.array([np.add(source.start(entity), (box[3], 0)) for entity, box in boxes.items()])
        centres -= centres[0]
        assert actors[0][:, [LENGTH, WIDTH, HEIGHT]] == pytest.approx(np.array(list(boxes.values()))[:, :3])
        assert actors[0][:, [X, Y]] == pytest.approx(centres, abs=0.003)

        # A steady acceleration over the run-up, and then full speed.
        heading, speed, run_up, at_full_speed = source.walk()
        since = np.arange(len(actors)) * TICK - at_full_speed
        share = np.clip(1 + since * speed / (2 * run_up), 0, 1)
        walked = run_up * share**2 + speed * np.maximum(since, 0)
        dummy = actors[:, 1]
        assert dummy[:, YAW] == pytest.approx(heading)
        assert np.hypot(dummy[:, VX], dummy[:, VY]) == pytest.approx(speed * share, abs=1e-6)
        assert dummy[:, [X, Y]] == pytest.approx(centres[1] + np.outer(walked, [np.cos(heading), np.sin(heading)]))


def worst_error(name, inputs, tracks):
    """Metres between our bodies and a player's, whose tracks are rows of the time and the centre's x and y."""
    actors, _ = frames_of(name, inputs)
    times, origin, errors = np.arange(len(actors)) * TICK, tracks[0][0, 1:3], []
    for track, actor in zip(tracks, actors.swapaxes(0, 1), strict=True):
        shared = track[track[:, 0] <= times[-1]]
        assert shared[-1, 0] > 4.5
        ours = np.column_stack([np.interp(shared[:, 0], times, actor[:, axis]) for axis in (X, Y)])
        errors.append(np.hypot(*(shared[:, 1:3] - origin - ours).T).max())
    return max(errors)


@pytest.mark.parametrize(
    ("name", "trace"),
    [("cpna", "CPNA__0"), ("cpfa", "CPNA__1"), ("cpnco", "CPNCO__0"), ("cpnco", "CPNCO__1"), ("cpla", "CBLA__1")],
)
def test_the_motion_is_that_of_esminis_recorded_traces(name, trace):
    index = csv.DictReader((TRACES / "index.csv").read_text().splitlines())
    [entry] = [row for row in index if row["trace"] == f"{trace}.csv.gz"]
    source = Source(SUITE.parents[1] / entry["file"], json.loads(entry["parameters"]))
    tracks = {}
    for row in csv.DictReader(gzip.decompress((TRACES / entry["trace"]).read_bytes()).decode().splitlines()):
        centre = float(row["x"]) + float(row["center_x"]), float(row["y"])  # only cars, which head along x, are offset
        tracks.setdefault(row["entity"], []).append([float(row["time"]), *centre])
    assert worst_error(name, source.inputs, [np.array(track) for track in tracks.values()]) < 0.03


@needs_esmini
@pytest.mark.parametrize("name", SCENES)
def test_at_every_point_the_motion_is_what_esmini_makes_of_the_files(tmp_path, name):
    errors = []
    for source in variations(name):
        tree = ElementTree.parse(source.file)
        for each in tree.findall("ParameterDeclarations/*"):
            each.set("value", source.assigned.get(each.get("name"), each.get("value")))
        for each in tree.findall("CatalogLocations/*/Directory"):
            each.set("path", str(source.file.parent / each.get("path")))
        tree.write(tmp_path / "point.xosc")
        tracks = play(tmp_path / "point.xosc", tmp_path, "--path", source.file.parent, step=0.01)
        errors.append(worst_error(name, source.inputs, list(tracks.values())))
    assert max(errors) < 0.03
