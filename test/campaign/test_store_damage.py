"""A damaged store reads exactly as it did, where the damage hit unused space, or not at all."""

import random
import shutil
from dataclasses import replace

import numpy as np
import pytest
from support.paths import ROOT
from support.results import random_campaign

from closecall.campaign.checksums import numbers_of
from closecall.campaign.store import NAME, Store
from closecall.errors import BadInput

FACTS = "campaign", "tested", "objectives", "stopped", "findings", "simulator", "wall_seconds"


def contents(folder):
    with Store(folder) as store:
        runs = store.runs()
        columns = runs.run, runs.seed, runs.retries, runs.reason, runs.first_error
        return [it.tolist() for it in columns], numbers_of(runs).tobytes(), [store.fact(name) for name in FACTS]


def zeroed(content, start, length):
    return content[:start] + bytes(len(content[start : start + length])) + content[start + length :]


def flipped(content, start, bit):
    return content[:start] + bytes([content[start] ^ 1 << bit]) + content[start + 1 :]


def refusals(folder, versions):
    sound, count = contents(folder), 0
    for content in versions:
        (folder / NAME).write_bytes(content)
        try:
            assert contents(folder) == sound
        except BadInput as error:
            assert "damaged" in str(error)
            count += 1
    return count


def test_no_flipped_bit_or_zeroed_stretch_reads_as_results(tmp_path):
    random_campaign(tmp_path, 60)
    content, draw = (tmp_path / NAME).read_bytes(), random.Random(1).randrange
    headers = [page + offset for page in range(0, len(content), 4096) for offset in range(12)]
    places = [*range(16, 64), *headers, *(draw(len(content)) for _ in range(150))]
    versions = [it for at in places for it in (flipped(content, at, draw(8)), zeroed(content, at, 2 ** draw(12)))]
    assert refusals(tmp_path, versions) > 200


def test_a_zeroed_stretch_of_a_store_of_release_0_1_is_refused(tmp_path):
    shutil.copy(ROOT / "test/released/0.1/estimate" / NAME, tmp_path)
    content = (tmp_path / NAME).read_bytes()
    assert refusals(tmp_path, (zeroed(content, at, 2048) for at in range(0, len(content), 509))) > 100


def test_the_sums_follow_runs_that_are_replaced_or_forgotten(tmp_path):
    random_campaign(tmp_path, 10)
    with Store(tmp_path, writable=True) as store:
        some = store.between(4, 9)[::2]
        store.add(replace(some, values=some.values * np.nan, reason=np.full(3, "broken", object)))
        store.forget_errors(6)
        store.check()
        assert store.runs().run.tolist() == [0, 1, 2, 3, 4, 5, 7, 9]
        store._db.execute("DELETE FROM runs WHERE run = 2")
        with pytest.raises(BadInput, match="runs are missing"):
            store.runs()
