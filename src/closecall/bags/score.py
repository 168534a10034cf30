"""The objectives of the runs in a bag, from its messages alone."""

import csv
import math
import sys
import tempfile
from functools import cache
from pathlib import Path

import yaml

from closecall import wire
from closecall.bags.reader import Recording, read_bag
from closecall.campaign.file import SCENES, load_campaign
from closecall.errors import BadInput, RunError
from closecall.scene.base import Measured, Scene
from closecall.tables import as_text


def print_scores(bag: Path, campaign: Path | None) -> bool:
    """One CSV row for each run. Returns whether every run was whole."""
    table, recordings = csv.writer(sys.stdout, lineterminator="\n"), read_bag(bag)
    named = [it for it in recordings if it.request]
    if not (all_whole := len(named) == len(recordings)):
        print(f"closecall: {len(recordings) - len(named)} of the bag's runs lack their scenario", file=sys.stderr)
    given = campaign and load_campaign(campaign).build()
    for index, recording in enumerate(it for it in named if not it.request.perfect_perception):
        scene, inputs = given or _scene_in(recording.request.campaign), wire.named_values(recording.request.inputs)
        names = [name for name in scene.values if name != "avoidable"]  # that takes a second run
        if index == 0:
            table.writerow(map(as_text, ["run", *inputs, *names, "verdict", "reason"]))
        try:
            values, _, reason = _score(recording, scene)
        except RunError as error:
            values, reason = dict.fromkeys(names, math.nan), str(error)
        verdict = wire.verdict_of(values["margin"])
        numbers = ["" if math.isnan(values[name]) else values[name] for name in names]
        table.writerow([recording.request.run, *inputs.values(), *numbers, verdict, as_text(reason)])
        all_whole &= verdict != "error"
    return all_whole


def _score(recording: Recording, scene: Scene) -> Measured:
    """Raises RunError unless the bag holds the whole run."""
    trace, judge = recording.trace(), scene.measure(wire.scenario_of(recording.request))
    if not trace.frames or not trace.frames[-1].last:
        raise RunError(f"the bag lacks the ground truth of tick {len(trace.frames)}")
    for frame, detections in zip(trace.frames, trace.detections, strict=True):
        if detections is None and scene.settings.perception():
            raise RunError(f"the bag lacks the detections of tick {frame.tick}")
        judge.observe(frame, detections)
    return Measured(judge.values(), trace.frames[-1].time, judge.reason)


@cache
def _scene_in(campaign: str) -> Scene:
    """A bag may come from anyone, so it may not name code to run."""
    if (scene := yaml.safe_load(campaign)["scene"]) not in SCENES:
        raise BadInput(f"the bag is of the scene {scene}, which is not built in: name its campaign with --campaign")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".yaml") as file:
        file.write(campaign)
        file.flush()
        return load_campaign(Path(file.name), stored=True).build()
