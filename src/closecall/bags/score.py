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
from closecall.campaign.changes import differences
from closecall.campaign.file import SCENES, load_campaign
from closecall.errors import BadInput, RunError, describe
from closecall.scene.base import Frame, Measured, Scene
from closecall.scene.stepping import run_ticks
from closecall.scene.verdict import conclude, verdict_of
from closecall.tables import as_text

NOT_FOR_JUDGING = "scene", "label", "inputs", "method", "search_for", "budget", "engine", "record", "seed"


def print_scores(bag: Path, campaign: Path | None) -> bool:
    """One CSV row for each run. Returns whether every run was whole."""
    table, recordings = csv.writer(sys.stdout, lineterminator="\n"), read_bag(bag)
    named = [it for it in recordings if it.request]
    if not (all_whole := len(named) == len(recordings)):
        print(f"closecall: {len(recordings) - len(named)} of the bag's runs lack their scenario", file=sys.stderr)
    given = _given_scene(campaign, named) if campaign else None
    for index, recording in enumerate(it for it in named if not it.request.perfect_perception):
        scene, inputs = given or _scene_in(recording.request.campaign), wire.named_values(recording.request.inputs)
        names = [name for name in scene.values if name != "avoidable"]  # that takes a second run
        if index == 0:
            table.writerow(map(as_text, ["run", *inputs, *names, "verdict", "reason"]))
        try:
            values, _, reason = _score(recording, scene)
        except BadInput:
            raise
        except (Exception, SystemExit) as error:  # a user's judge may raise anything, as in a campaign
            values, reason = dict.fromkeys(names, math.nan), describe(error)
        verdict = verdict_of(values)
        numbers = ["" if math.isnan(values[name]) else values[name] for name in names]
        table.writerow([recording.request.run, *inputs.values(), *numbers, verdict, as_text(reason)])
        all_whole &= verdict != "error"
    return all_whole


def _given_scene(file: Path, recordings: list[Recording]) -> Scene:
    """It may judge otherwise than the campaign did, as when that ran with overrides, so the differences are named."""
    campaign = load_campaign(file)
    now = campaign.resolved() | dict.fromkeys(NOT_FOR_JUDGING)
    for recording in {it.request.campaign: it for it in recordings}.values():
        if missing := campaign.input_specs().keys() - wire.named_values(recording.request.inputs).keys():
            raise BadInput(f"{file} is of another scene than the bag, whose runs have no input {min(missing)}")
        recorded = yaml.safe_load(recording.request.campaign) | dict.fromkeys(NOT_FOR_JUDGING)
        for key, old, new in differences(recorded, now):
            print(f"closecall: judged with {key} {new}, though the campaign ran with {old}", file=sys.stderr)
    return campaign.build()


def _score(recording: Recording, scene: Scene) -> Measured:
    """Raises RunError unless the bag holds the whole run."""
    trace, judge = recording.trace(), scene.measure(wire.scenario_of(recording.request))
    frames = iter(trace.frames)

    def next_frame(_acceleration: float = 0.0) -> Frame:
        if (frame := next(frames, None)) is None:
            raise RunError(f"the bag lacks the ground truth of tick {len(trace.frames)}")
        return frame

    def observe(frame: Frame) -> float:
        if (detections := trace.detections[frame.tick]) is None and scene.settings.perception():
            raise RunError(f"the bag lacks the detections of tick {frame.tick}")
        judge.observe(frame, detections)
        return 0.0  # the bag already holds what the car did next

    return conclude(scene, judge, run_ticks(scene, next_frame(), lambda frame: frame.last, observe, next_frame).time)


@cache
def _scene_in(campaign: str) -> Scene:
    """A bag may come from anyone, so it may not name code to run."""
    if (scene := yaml.safe_load(campaign)["scene"]) not in SCENES:
        advice = "give --campaign the campaign.yaml of its results folder"
        raise BadInput(f"the bag is of the scene {scene}, which is not built in: {advice}")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".yaml") as file:
        file.write(campaign)
        file.flush()
        return load_campaign(Path(file.name), stored=True).build()
