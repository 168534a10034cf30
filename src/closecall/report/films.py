"""What a run looked like from above: read from its bag, or run again where that gives the stored result."""

import math
from typing import Any

import numpy as np

from closecall.campaign.bags import bag_path
from closecall.campaign.provenance import changed_files
from closecall.campaign.results import Results
from closecall.campaign.runs import Runs
from closecall.errors import describe
from closecall.scene.actors import EGO, ID, KIND, LENGTH, VX, VY, WIDTH, YAW, X, Y
from closecall.scene.base import Scene, Trace
from closecall.scene.stepping import simulate

MOST_FRAMES = 400


class NoFilm(Exception):
    """Says why."""


class Projector:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._scene: Scene | None = None

    def film(self, runs: Runs, row: int) -> dict[str, Any]:
        """For the page's player: `frames` and their `source`, or else why they are `missing`."""
        try:
            bag = bag_path(self._results.folder, int(runs.run[row]))
            if (bag / "metadata.yaml").exists():  # the folder may hold nothing but a broken first try
                from closecall.bags.reader import read_trace

                return {"source": "From the run's bag.", "frames": _frames(read_trace(bag))}
            trace = self._run_again(runs, row)
            return {"source": "Run again from its seed, with the stored result.", "frames": _frames(trace)}
        except NoFilm as reason:
            return {"missing": f"No animation: this run has no bag, and {reason}."}
        except Exception as error:  # a user's scene may raise anything, and the report must still be written
            return {"missing": f"No animation: {describe(error)}"}

    def _run_again(self, runs: Runs, row: int) -> Trace:
        campaign, trace = self._results.campaign, Trace()
        if not self._results.has_only_built_in_parts:
            raise NoFilm("a report never runs your stack or another simulator. Its command, below, records one")
        if self._scene is None:
            table = str(getattr(campaign.method, "file", None))  # its rows are in the store
            if changed := [file for file in changed_files(self._results.summary["tested"]) if file != table]:
                raise NoFilm(f"{changed[0]} has changed or is gone")
            self._scene = campaign.build()
        again = simulate(self._scene, runs.scenario(row, self._scene), trace)
        stored = {name: value for name, value in runs.values_of(row).items() if name != "avoidable"}
        if not np.allclose([again.values[name] for name in stored], list(stored.values()), 0, 1e-6, equal_nan=True):
            raise NoFilm("it came out differently when it ran again")
        return trace


def _frames(trace: Trace) -> list[dict[str, Any]]:
    last = len(trace.frames) - 1
    frames = []
    for tick in [*range(0, last, math.ceil(len(trace.frames) / MOST_FRAMES)), last]:
        frame, detections = trace.frames[tick], trace.detections[tick]
        frames.append(
            {
                "time": round(frame.time, 3),
                "speed": round(math.hypot(frame.actors[EGO, VX], frame.actors[EGO, VY]), 2),
                "command": round(float(frame.commanded_acceleration), 2),
                "actors": frame.actors[:, [ID, KIND, X, Y, YAW, LENGTH, WIDTH]].round(2).tolist(),
                "detections": detections.objects[:, [X, Y]].round(2).tolist() if detections else [],
            }
        )
    return frames
