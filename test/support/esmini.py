"""Plays an OpenSCENARIO file in esmini, with no window."""

import shutil
import subprocess
from collections import defaultdict

import numpy as np
import pytest

needs_esmini = pytest.mark.skipif(not shutil.which("esmini"), reason="needs a program that no registry has: esmini")

COLUMNS = "World_Position_X", "World_Position_Y", "World_Heading_Angle", "bb_x"


def play(file, folder, *options, step=0.05):
    """By entity, rows of the time, and of its box's centre's x and y and its heading, for as long as it exists."""
    log = folder / "esmini.csv"
    command = ["esmini", "--osc", file, "--headless", "--fixed_timestep", step, "--csv_logger", log, "--disable_log"]
    done = subprocess.run([*map(str, command), *options], cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout
    lines = log.read_text().splitlines()
    header, *rows = (line.split(",") for line in lines[next(n for n, it in enumerate(lines) if "TimeStamp" in it) :])
    # After the index and the time, each entity has the same columns, such as "#1 bb_x [m]".
    names = [title.split()[1] for title in header if title.strip().startswith("#1 ")]
    tracks = defaultdict(list)
    for _, time, *cells in rows:
        for first in range(0, len(cells) - len(names) + 1, len(names)):
            entity = dict(zip(names, cells[first:], strict=False))
            x, y, heading, ahead = (float(entity[name]) for name in COLUMNS)
            centre = x + ahead * np.cos(heading), y + ahead * np.sin(heading)
            tracks[entity["Entity_Name"].strip()].append([float(time), *centre, heading])
    return {name: np.array(track) for name, track in tracks.items()}
