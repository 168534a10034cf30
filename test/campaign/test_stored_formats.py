"""What a release stored opens, whole, in every later one. Never write these folders again: add one for a new format."""

import shutil
from pathlib import Path

from support.command import closecall, rows, summary

FORMAT_1 = Path(__file__).with_name("format_1")


def test_format_1_opens_with_every_value(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    (tmp_path / "runs.csv").unlink()
    closecall("report", tmp_path)
    stored = rows(FORMAT_1)
    assert [{name: row[name] for name in stored[0]} for row in rows(tmp_path)] == stored
    assert summary(tmp_path)["failures"] == sum(row["verdict"] == "fail" for row in stored) > 0
